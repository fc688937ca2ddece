"""The adapter contract, the recipe interpreter, the generic adapter and the registry."""

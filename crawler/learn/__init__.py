"""Captures in, recipes out. Nothing here does I/O."""

"""All persistence: SQL, files, the frontier, search and exports."""

"""Full-text search. Words are cut in Python, so SQLite and PostgreSQL find the same records."""

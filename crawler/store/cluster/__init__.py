"""What workers coordinate through, in PostgreSQL. It lasts no longer than a run, so no migration covers it."""

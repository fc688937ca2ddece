"""A file's bytes in, facts about it out. No network."""

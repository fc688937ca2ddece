"""Fixtures: a Fetcher that records, one that replays, what is hidden in between, and the comparison."""

"""Captured pages in, fields out. No network."""

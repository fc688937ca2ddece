"""Exports. Each streams, and replaces its target only when it is complete."""

from crawler.store.export.targets import replacing, slug

__all__ = ["replacing", "slug"]

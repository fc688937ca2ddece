"""A small JavaScript site, served on loopback, so that the first crawl needs no network."""

from crawler.demo.server import serve

__all__ = ["serve"]

"""The data that sites send, in whatever wrapping, as plain JSON."""

from crawler.extract.payloads.body import decode_body
from crawler.extract.payloads.embedded import embedded_exchanges

__all__ = ["decode_body", "embedded_exchanges"]

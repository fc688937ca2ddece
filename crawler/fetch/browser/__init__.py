"""The browser lane. Python decides and guards; the scripts in `scripts/` watch and act inside each page."""

from crawler.fetch.browser.lane import Browser

__all__ = ["Browser"]

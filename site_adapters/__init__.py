"""The adapters that ship with crawl, one file for each site or platform."""

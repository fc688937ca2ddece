"""All network I/O: browser, HTTP, pacing and robots.txt."""

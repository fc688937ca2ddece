"""The dashboard and the daily report. Pages are plain HTML with no script, so crawled text has nothing to run in."""

"""What `crawl.toml` asks to have done day after day: sources, their schedules, and what follows each run."""

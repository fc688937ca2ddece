"""Collecting favicons: reading the list, finding each site's icon, and the run that joins them."""

"""Running a crawl on several machines. The submitter deals out the frontier in batches; workers handle them."""

from importlib.util import find_spec

from crawler.errors import SetupError

if not all(map(find_spec, ("procrastinate", "psycopg"))):
    raise SetupError("Workers need Procrastinate and PostgreSQL's driver: pip install 'crawl[cluster]'")

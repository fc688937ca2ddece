from tests.cluster import cluster, postgres_server, s3  # noqa: F401
from tests.fetch.conftest import cleanup, start_stub, stub  # noqa: F401

from tests.cluster import postgres_server  # noqa: F401
from tests.stocked import stocked  # noqa: F401

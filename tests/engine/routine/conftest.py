from tests.routine import planned, server  # noqa: F401

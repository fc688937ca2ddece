from tests.fetch.conftest import cleanup, closed_port, start_stub, stub  # noqa: F401

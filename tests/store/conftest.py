from tests.stocked import postgres, stocked  # noqa: F401

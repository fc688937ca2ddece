from tests.routine import mailbox, planned, server  # noqa: F401
from tests.stocked import postgres, stocked  # noqa: F401

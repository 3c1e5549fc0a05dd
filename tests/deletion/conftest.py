from archive.conftest import by_hand, on_redis, server  # noqa: F401
from support.databases import db, opened  # noqa: F401

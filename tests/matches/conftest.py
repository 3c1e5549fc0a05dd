from support.databases import db, opened, server  # noqa: F401

from support.databases import db, server  # noqa: F401

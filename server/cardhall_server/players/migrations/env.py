"""Alembic runs this file, inside the transaction of the connection that it was given."""

from importlib import import_module

from alembic import context

from cardhall_server.players.migrations import FOLDER, VERSION_TABLE
from cardhall_server.players.schema import metadata

for file in FOLDER.parent.glob("*/tables.py"):
    import_module(f"cardhall_server.players.{file.parent.name}.tables")

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=VERSION_TABLE,
    transactional_ddl=True,
    # SQLite can change a column only by copying its table.
    render_as_batch=True,
)
context.run_migrations()

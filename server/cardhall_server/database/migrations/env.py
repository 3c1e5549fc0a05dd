"""Alembic runs this file, inside the transaction of the connection that it was given."""

from alembic import context

from cardhall_server.database.migrations import VERSION_TABLE
from cardhall_server.database.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    version_table=VERSION_TABLE,
    transactional_ddl=True,
    # SQLite can change a column only by copying its table.
    render_as_batch=True,
)
context.run_migrations()

"""Players, their matches and their rounds."""

from alembic import op

from cardhall_server.players.schema import metadata

revision = "0001"
down_revision = None


def upgrade() -> None:
    metadata.create_all(op.get_bind())

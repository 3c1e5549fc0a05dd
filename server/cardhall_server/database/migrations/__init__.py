"""The schema's versions. `scripts/migration` writes the next one into `versions`."""

from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection, column, inspect, select, table

if TYPE_CHECKING:
    from alembic.config import Config

# Not Alembic's usual name, which a studio's own tables may be using.
VERSION_TABLE = "cardhall_version"
FOLDER = Path(__file__).parent
# Read from the files' names, since Alembic is slow to import and is seldom needed.
VERSIONS = sorted(file.name[:4] for file in FOLDER.glob("versions/[0-9]*.py"))


def version_of(db: Connection) -> str | None:
    if not inspect(db).has_table(VERSION_TABLE):
        return None
    version: str | None = db.scalar(select(table(VERSION_TABLE, column("version_num"))))
    return version


def alembic_config(db: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return config


def upgrade(db: Connection) -> None:
    from alembic import command

    command.upgrade(alembic_config(db), "head")

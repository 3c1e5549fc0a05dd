"""Takes back the rights that a PostgreSQL host gives away on each new table.

Supabase, for one, grants them to the roles of its web API, with ALTER DEFAULT PRIVILEGES. These
tables hold the signing keys and hidden cards. A grant to any other role was made on purpose.
"""

from sqlalchemy import Connection, text

from cardhall_server.database import migrations
from cardhall_server.database.tables import metadata
from cardhall_server.telemetry.logs import log

# Only an owner can revoke. The names come quoted.
_DEFAULT_GRANTS = text("""
    WITH tables AS (SELECT to_regclass(name)::oid FROM unnest(CAST(:names AS text[])) AS name)
    SELECT DISTINCT relation.oid::regclass::text,
        CASE held.grantee WHEN 0 THEN 'PUBLIC' ELSE held.grantee::regrole::text END
    FROM pg_class AS relation, aclexplode(relacl) AS held,
        pg_default_acl, aclexplode(defaclacl) AS given
    WHERE (relation.oid IN (TABLE tables) OR relkind = 'S' AND relation.oid IN (
            SELECT objid FROM pg_depend WHERE refobjid IN (TABLE tables)))
        AND pg_has_role(relowner, 'USAGE')
        AND defaclrole = relowner AND defaclnamespace IN (0, relnamespace)
        AND defaclobjtype IN ('r', 'S')
        AND held.grantee = given.grantee AND held.grantee <> relowner
""")


def default_grants(db: Connection) -> list[tuple[str, str]]:
    """Each table or sequence, with each role that has rights on it by default."""
    if db.dialect.name != "postgresql":
        return []
    names = [migrations.VERSION_TABLE, *metadata.tables]
    return [(table, role) for table, role in db.execute(_DEFAULT_GRANTS, {"names": names})]


def revoke_default_grants(db: Connection) -> None:
    grants = default_grants(db)
    for table, role in grants:
        revoking = f"REVOKE ALL ON {table} FROM {role} CASCADE"
        db.exec_driver_sql(revoking, execution_options={"no_parameters": True})
    if grants:
        log.warning("default_grants_revoked", extra={"roles": sorted({role for _, role in grants})})

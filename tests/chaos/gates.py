"""Holding a node's transaction at a chosen point, so that the node can be killed just there.

A gate is a trigger that waits for an advisory lock. If a node dies at a deferred trigger, it never
hears of its commit, but the database goes on and commits.
"""

from contextlib import asynccontextmanager

from psycopg import AsyncConnection

from support.waiting import until_async

_GATES = {
    ("matches", "before"): 101,
    ("matches", "at"): 102,
    ("rounds", "before"): 103,
    ("rounds", "at"): 104,
}
TRIGGERS = """
CREATE FUNCTION pass_gate() RETURNS trigger LANGUAGE plpgsql AS
$$ BEGIN PERFORM pg_advisory_xact_lock_shared(TG_ARGV[0]::bigint); RETURN NULL; END $$;
""" + "".join(
    f"""CREATE CONSTRAINT TRIGGER gate_{lock} AFTER INSERT ON {table}
    DEFERRABLE INITIALLY {"DEFERRED" if when == "at" else "IMMEDIATE"}
    FOR EACH ROW EXECUTE FUNCTION pass_gate({lock});"""
    for (table, when), lock in _GATES.items()
)
_WAITER = """
SELECT application_name, backend_xid::text FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND objid::bigint = %s AND NOT granted AND backend_xid IS NOT NULL
"""
_OUTCOME = "SELECT * FROM pg_xact_status(%s::text::xid8) AS status WHERE status <> 'in progress'"


@asynccontextmanager
async def held(url, table, when, outcomes):
    """Gives the `application_name` of a node that waits "before" or "at" its commit of a new row.

    Afterwards `outcomes` counts whether that transaction was "committed" or "aborted".
    """
    lock = _GATES[table, when]
    async with await AsyncConnection.connect(url, autocommit=True) as database:

        async def row(query, value):
            return await (await database.execute(query, [value])).fetchone()

        await row("SELECT pg_advisory_lock(%s)", lock)
        name, transaction = await until_async(lambda: row(_WAITER, lock))
        yield name
        await row("SELECT pg_advisory_unlock(%s)", lock)
        (outcome,) = await until_async(lambda: row(_OUTCOME, transaction))
        outcomes[outcome] += 1

"""The part of migration 0003 that takes email addresses out of stored ids and names."""

from collections.abc import Callable, Iterator
from typing import Any

import sqlalchemy as sa
from msgspec import msgpack
from zstandard import ZstdCompressor, decompress

from cardhall_server.database.keys import name_key
from cardhall_server.database.round_parts import Part
from cardhall_server.player_ids import has_address, public_id
from cardhall_server.runtime.deletion_cache import digest_of

_NAME = "Player"
_ID_COLUMNS = (
    *((table, "player") for table in ("profiles", "ratings", "sanctions", "report_chat")),
    *(("reports", column) for column in ("player", "reporter")),
)
_NAME_COLUMNS = ("reports", "name"), ("reports", "reporter_name"), ("report_chat", "name")
_DIGEST_TABLES = "match_players", "room_players", "deletions", "unfinished_deletions"
# A name was cut to this length by default, which may have taken off the end of its address.
_CUT_LENGTH = 40

Row = sa.Row[*tuple[Any, ...]]


def remove_addresses(db: sa.Connection) -> None:
    """Matches and rounds are unpacked only if some profile shows that sign-ins had addresses."""
    schema, ids = sa.MetaData(), set[str]()
    schema.reflect(db, only=[*dict(_ID_COLUMNS), *_DIGEST_TABLES, "matches", "rooms", "rounds"])
    tables = schema.tables
    profiles = tables["profiles"]
    found = db.execute(sa.select(profiles).where(profiles.c.name.contains("@"))).all()
    named = [row.player for row in found if _is_address(row.name)]
    for player in named:
        name = public_id(player)[:_CUT_LENGTH]
        values = {"name": name, "name_key": name_key(name)}
        db.execute(profiles.update().filter_by(player=player).values(values))
    for table, column in _ID_COLUMNS:
        ids |= _replace(db, tables[table].c[column], public_id)
    for table, column in _NAME_COLUMNS:
        _replace(db, tables[table].c[column], _public_name)
    if named or ids:
        _rewrite_packed(db, schema, ids)
    pairs = [{"old": digest_of(id), "new": digest_of(public_id(id))} for id in ids]
    for each in map(tables.__getitem__, _DIGEST_TABLES) if pairs else ():
        query = each.update().where(each.c.digest == sa.bindparam("old"))
        db.execute(query.values(digest=sa.bindparam("new")), pairs)


def _is_address(name: str) -> bool:
    return has_address(name) or ("@" in name and len(name) == _CUT_LENGTH)


def _public_name(name: str) -> str:
    return _NAME if _is_address(name) else name


def _replace(db: sa.Connection, column: sa.Column[str], new_of: Callable[[str], str]) -> set[str]:
    """Gives the values that were replaced."""
    found = db.scalars(sa.select(column).where(column.contains("@")).distinct()).all()
    pairs = [{"old": old, "new": new} for old in found if (new := new_of(old)) != old]
    if pairs:
        query = column.table.update().where(column == sa.bindparam("old"))
        db.execute(query.values({column.name: sa.bindparam("new")}), pairs)
    return {pair["old"] for pair in pairs}


def _rewrite_packed(db: sa.Connection, schema: sa.MetaData, ids: set[str]) -> None:
    """Adds the ids that it replaces to `ids`."""
    compressor = ZstdCompressor()

    def new_id(id: str) -> str:
        if (new := public_id(id)) != id:
            ids.add(id)
        return new

    def rewritten(data: bytes, is_step: bool = False) -> bytes:
        value = _without_addresses(msgpack.decode(data), new_id)
        if is_step:
            value[3] = [*map(new_id, value[3])]
        return msgpack.encode(value)

    def match_row(row: Row) -> dict[str, Any]:
        return {"data": rewritten(row.data)}

    def room_row(row: Row) -> dict[str, Any]:
        return {"data": compressor.compress(rewritten(decompress(row.data)))}

    def round_row(row: Row) -> dict[str, Any]:
        entry, steps = (part := Part(**row._asdict())).unpack()
        steps = [rewritten(step, is_step=True) for step in steps]
        part.pack(entry and rewritten(entry), steps, compressor)
        return {"entry": part.entry, "steps": part.steps}

    for name, values_of in ("matches", match_row), ("rooms", room_row), ("rounds", round_row):
        table = schema.tables[name]
        for row in _all_rows(db, table):
            key = {column.name: getattr(row, column.name) for column in table.primary_key}
            if not (values := values_of(row)).items() <= row._asdict().items():
                db.execute(table.update().filter_by(**key).values(values))


def _without_addresses(value: Any, new_id: Callable[[str], str]) -> Any:
    """Every stored record has its ids and its names under the same few keys."""
    if isinstance(value, list):
        return [_without_addresses(each, new_id) for each in value]
    if not isinstance(value, dict):
        return value
    new = {key: _without_addresses(each, new_id) for key, each in value.items()}
    for key, new_of in ("player", new_id), ("name", _public_name):
        if isinstance(one := new.get(key), str):
            new[key] = new_of(one)
        if isinstance(many := new.get(f"{key}s"), list):
            new[f"{key}s"] = [new_of(each) if isinstance(each, str) else each for each in many]
    return new


def _all_rows(db: sa.Connection, table: sa.Table) -> Iterator[Row]:
    page = first = sa.select(table).order_by(*table.primary_key).limit(200)
    while rows := db.execute(page).all():
        yield from rows
        last = tuple(getattr(rows[-1], column.name) for column in table.primary_key)
        page = first.where(sa.tuple_(*table.primary_key) > last)

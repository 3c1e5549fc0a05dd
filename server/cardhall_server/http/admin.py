"""The routes behind the admin token. They show a room as a spectator sees it."""

from contextlib import suppress
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct, structs

from cardhall_engine.parsing import read_options
from cardhall_protocol.errors import Code, Refused, unavailable
from cardhall_protocol.messages import Snapshot
from cardhall_server.gateway.identity import AN_ID, player_id
from cardhall_server.http import api
from cardhall_server.http.caller import HttpCaller, retry
from cardhall_server.http.fields import Fields, bad
from cardhall_server.http.router import Access
from cardhall_server.players.database import no_database
from cardhall_server.room.codes import read_code
from cardhall_server.room.creation import RoomTemplate, game_named
from cardhall_server.room.views import blank_snapshot
from cardhall_server.runtime.calls import CloseRoom, Inspect, RemovePlayer, RoomReport
from cardhall_server.runtime.unreadable import UNREADABLE
from cardhall_server.store.base import ALL_ROOMS
from cardhall_server.telemetry.logs import log
from cardhall_server.telemetry.metrics import NodeReport

_LONGEST_REF = 128

# They go on the API's own router, with which they share /api/rooms.
router = api.router


class Reservation(Fields, kw_only=True):
    """A table to reserve, and who is to sit at it. A null among `players` is a bot."""

    never_ignored: ClassVar[str] = ".*"

    game: str
    options: dict[str, Any] = {}
    players: Annotated[list[str | int | None], Meta(min_length=1, max_length=16)]
    ref: str
    rated: bool = False


class Paged(Fields, kw_only=True):
    """A page of a list."""

    after: str = ""
    limit: api.PageSize = 100


class OneRoom(Fields, kw_only=True):
    """Names a room."""

    room: str


class OnePlayer(OneRoom, kw_only=True):
    """Names a player in a room."""

    player: str


class OneNode(Fields, kw_only=True):
    """Names a node."""

    node: str


class Reserved(Struct):
    """A table that was reserved. A bot's place in `players` is empty."""

    room: str
    ref: str | None
    game: str
    options: dict[str, Any]
    players: tuple[str, ...]
    closed: bool


class AnyRoom(api.RoomEntry):
    """An open room, as the admin sees it."""

    private: bool
    players: tuple[str, ...]


class AllRooms(Struct):
    """A page of all open rooms."""

    rooms: list[AnyRoom]
    next: str | None


class RoomInDetail(Struct):
    """One room and its owner. `node` is null once the room has closed."""

    node: str | None
    ref: str | None
    reserved: tuple[str, ...]
    snapshot: Snapshot


class NodeEntry(Struct):
    """One node. The figures are null if it has a lease and does not answer."""

    node: str
    place: str
    status: str
    sockets: int | None = None
    rooms: int | None = None
    started_ms: int | None = None


class Nodes(Struct):
    """All the nodes."""

    nodes: list[NodeEntry]
    next: str | None


@router.route("POST", "/api/rooms", Access.ADMIN)
async def reserve_room(caller: HttpCaller, asked: Reservation) -> Reserved:
    """Reserve a private table for these players, in this order. A `ref` always gives one room."""
    players = tuple(player_id(player) or "" for player in asked.players)
    people = len(asked.players) - asked.players.count(None)
    if len({*players} - {""}) != people:
        raise bad(f"`players` names each player once, by {AN_ID}; or has null for a bot.")
    if not people:
        raise bad("`players` needs at least one player who is not a bot.")
    if len(asked.ref) > _LONGEST_REF:
        raise bad(f"`ref` has at most {_LONGEST_REF} characters.")
    given = {name: value for name, value in asked.options.items() if value is not None}
    game = game_named(asked.game)
    on_leave = None if game.match.has_end(game.options()) else "bot"
    options = {"seats": len(players), "on_leave": on_leave, **given}
    if asked.rated:
        if caller.node.database is None:
            raise no_database()
        with suppress(ValueError):  # the room refuses such options
            if not game.match.has_end(read_options(game, options)):
                options = {"match_rounds": 1, **options}
    template = RoomTemplate(
        game=asked.game,
        options=options,
        private=True,
        key=asked.ref,
        reserved=players,
        ref=asked.ref,
        rated="all" if asked.rated else "none",
    )
    try:
        code = await retry(lambda: caller.node.registry.create(template, player=""))
    except Refused as refusal:
        if "seats" in str(refusal) and "seats" not in given:
            advice = "There is a seat for each of `players`. Set `options.seats` to add bots."
            raise Refused(refusal.code, f"{refusal} {advice}") from None
        raise
    report = await caller.ask(Inspect(room=code))
    table = report.snapshot
    return Reserved(code, report.ref, table.game, table.options, report.reserved, table.closed)


@router.route("GET", "/api/admin/rooms", Access.ADMIN)
async def list_all_rooms(caller: HttpCaller, asked: Paged) -> AllRooms:
    """The open rooms of the whole cluster, private ones too."""
    listings, next = await api.read_index(caller, ALL_ROOMS, asked.after, asked.limit)
    rooms = [
        AnyRoom(**structs.asdict(api.room_entry(room)), private=room.private, players=room.players)
        for room in listings
    ]
    return AllRooms(rooms, next)


@router.route("GET", "/api/admin/rooms/{room}", Access.ADMIN)
async def show_room(caller: HttpCaller, asked: OneRoom) -> RoomInDetail:
    """A room as a spectator sees it, and its node."""
    return _in_detail(await caller.ask(Inspect(room=asked.room)))


@router.route("DELETE", "/api/admin/rooms/{room}", Access.ADMIN)
async def close_room(caller: HttpCaller, asked: OneRoom) -> RoomInDetail:
    """Close a room. A round that is running gets no result."""
    code = read_code(asked.room)
    try:
        closed = _in_detail(await caller.ask(CloseRoom(room=code)))
    except Refused as refusal:
        if refusal.reason != UNREADABLE:
            raise
        await retry(lambda: caller.node.registry.unreadable.remove(code))
        closed = RoomInDetail(None, None, (), blank_snapshot(code))
    log.info("admin_closed_room", extra={"room": code})
    return closed


@router.route("DELETE", "/api/admin/rooms/{room}/players/{player:path}", Access.ADMIN)
async def remove_player(caller: HttpCaller, asked: OnePlayer) -> RoomInDetail:
    """Take a player's seat away, as if that player had left."""
    code = read_code(asked.room)
    seats = (await caller.ask(Inspect(room=code))).snapshot.seats
    if not any(at and at.player == asked.player and not at.bot for at in seats):
        raise bad(f"Nobody with that id has a seat in {code}.", "not_found")
    report = await caller.ask(RemovePlayer(room=code, player=asked.player))
    log.info("admin_removed_player", extra={"room": code, "player": asked.player})
    return _in_detail(report)


@router.route("GET", "/api/admin/nodes", Access.ADMIN)
async def list_nodes(caller: HttpCaller, asked: Fields) -> Nodes:
    """Every node that has a lease."""
    lease = caller.node.lease
    names = sorted({*lease.alive, *lease.leaving})
    reports = await caller.node.reports.ask_all(names)
    return Nodes(list(map(_node_entry, names, reports)), None)


@router.route("POST", "/api/admin/nodes/{node}/drain", Access.ADMIN)
async def drain_node(caller: HttpCaller, asked: OneNode) -> NodeEntry:
    """Have a node hand its rooms over and send its sockets away, for good."""
    lease = caller.node.lease
    names = {_id_of(name): name for name in (*lease.alive, *lease.leaving)}
    name = names.get(asked.node.lower())
    if name is None:
        raise bad(f"There is no such node. There are: {', '.join(names)}.", "not_found")
    reports = caller.node.reports
    # The leases lag behind a drain that has only just begun, so the others are asked.
    others = await reports.ask_all(other for other in lease.alive if other != name)
    if not any(other and other.status == "ok" for other in others):
        raise Refused(Code.FORBIDDEN, "No other node is ready, so its rooms would have nowhere.")
    report = await reports.ask(name, drain=True)
    if report is None:
        raise unavailable()
    return _node_entry(name, report)


def _in_detail(report: RoomReport) -> RoomInDetail:
    node = None if report.snapshot.closed else _id_of(report.owner)
    return RoomInDetail(node, report.ref, report.reserved, report.snapshot)


def _id_of(name: str) -> str:
    return name.rpartition("/")[2]


def _node_entry(name: str, report: NodeReport | None) -> NodeEntry:
    place, _, id = name.rpartition("/")
    if report is None:
        return NodeEntry(id, place, "silent")
    return NodeEntry(id, place, report.status, report.sockets, report.rooms, report.started_ms)

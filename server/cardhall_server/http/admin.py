"""The routes behind the admin token. They show a room as a spectator sees it."""

from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct, structs

from cardhall_protocol.errors import Code, Refused, unavailable
from cardhall_protocol.messages import Snapshot
from cardhall_server.desk.studio import AN_ID, player_id
from cardhall_server.hall.codes import read_code
from cardhall_server.hall.errands import Close, Look, Remove, Report
from cardhall_server.http import api
from cardhall_server.http.fields import Fields, bad
from cardhall_server.http.front import Access
from cardhall_server.http.visit import Visit, insist
from cardhall_server.logs import log
from cardhall_server.meters import Figures
from cardhall_server.room.founding import Charter
from cardhall_server.store.base import ALL_ROOMS

_LONGEST_REF = 128

# They go on the API's own front, with which they share /api/rooms.
front = api.front


class Reservation(Fields, kw_only=True):
    never_ignored: ClassVar[str] = ".*"

    game: str
    options: dict[str, Any] = {}
    players: Annotated[list[str | int], Meta(min_length=1, max_length=16)]
    ref: str


class Paged(Fields, kw_only=True):
    after: str = ""
    limit: api.PageSize = 100


class OneRoom(Fields, kw_only=True):
    room: str


class OnePlayer(OneRoom, kw_only=True):
    player: str


class OneNode(Fields, kw_only=True):
    node: str


class Reserved(Struct):
    room: str
    ref: str | None
    game: str
    options: dict[str, Any]
    players: tuple[str, ...]
    closed: bool


class AnyRoom(api.RoomEntry):
    private: bool
    players: tuple[str, ...]


class AllRooms(Struct):
    rooms: list[AnyRoom]
    next: str | None


class RoomInDetail(Struct):
    """`node` is null once the room has closed."""

    node: str | None
    ref: str | None
    reserved: tuple[str, ...]
    snapshot: Snapshot


class NodeEntry(Struct):
    """The figures are null for a node that has a lease and does not answer."""

    node: str
    place: str
    status: str
    sockets: int | None = None
    rooms: int | None = None
    started_ms: int | None = None


class Nodes(Struct):
    nodes: list[NodeEntry]
    next: str | None


@front.route("POST", "/api/rooms", Access.ADMIN)
async def reserve_room(visit: Visit, asked: Reservation) -> Reserved:
    """Reserve a private table for these players, in this order. A `ref` always gives one room."""
    players = tuple(filter(None, map(player_id, asked.players)))
    if len(set(players)) != len(asked.players):
        raise bad(f"`players` names each player once, by {AN_ID}.")
    if len(asked.ref) > _LONGEST_REF:
        raise bad(f"`ref` has at most {_LONGEST_REF} characters.")
    given = {name: value for name, value in asked.options.items() if value is not None}
    charter = Charter(
        game=asked.game,
        options={"seats": len(players), "on_leave": "bot", **given},
        private=True,
        key=asked.ref,
        reserved=players,
        ref=asked.ref,
    )
    try:
        code = await insist(lambda: visit.node.hall.create(charter, player=""))
    except Refused as refusal:
        if "seats" in str(refusal) and "seats" not in given:
            advice = "There is a seat for each of `players`. Set `options.seats` to add bots."
            raise Refused(refusal.code, f"{refusal} {advice}") from None
        raise
    report = await visit.ask(code, Look())
    table = report.snapshot
    return Reserved(code, report.ref, table.game, table.options, report.reserved, table.closed)


@front.route("GET", "/api/admin/rooms", Access.ADMIN)
async def list_all_rooms(visit: Visit, asked: Paged) -> AllRooms:
    """The open rooms of the whole cluster, private ones too."""
    listings, next = await api.read_shelf(visit, ALL_ROOMS, asked.after, asked.limit)
    rooms = [
        AnyRoom(**structs.asdict(api.room_entry(room)), private=room.private, players=room.players)
        for room in listings
    ]
    return AllRooms(rooms, next)


@front.route("GET", "/api/admin/rooms/{room}", Access.ADMIN)
async def show_room(visit: Visit, asked: OneRoom) -> RoomInDetail:
    """A room as a spectator sees it, and its node."""
    return _in_detail(await visit.ask(read_code(asked.room), Look()))


@front.route("DELETE", "/api/admin/rooms/{room}", Access.ADMIN)
async def close_room(visit: Visit, asked: OneRoom) -> RoomInDetail:
    """Close a room. A round that is running gets no result."""
    report = await visit.ask(read_code(asked.room), Close())
    log.info("admin_closed_room", extra={"room": report.snapshot.room})
    return _in_detail(report)


@front.route("DELETE", "/api/admin/rooms/{room}/players/{player:path}", Access.ADMIN)
async def remove_player(visit: Visit, asked: OnePlayer) -> RoomInDetail:
    """Take a player's seat away, as if that player had left."""
    code = read_code(asked.room)
    seats = (await visit.ask(code, Look())).snapshot.seats
    if not any(at and at.player == asked.player and not at.bot for at in seats):
        raise bad(f"Nobody with that id has a seat in {code}.", "not_found")
    report = await visit.ask(code, Remove(player=asked.player))
    log.info("admin_removed_player", extra={"room": code, "player": asked.player})
    return _in_detail(report)


@front.route("GET", "/api/admin/nodes", Access.ADMIN)
async def list_nodes(visit: Visit, asked: Fields) -> Nodes:
    """Every node that has a lease."""
    lease = visit.node.hall.lease
    names = sorted({*lease.alive, *lease.leaving})
    figures = await visit.desk.relay.census.ask_all(names)
    return Nodes(list(map(_node_entry, names, figures)), None)


@front.route("POST", "/api/admin/nodes/{node}/drain", Access.ADMIN)
async def drain_node(visit: Visit, asked: OneNode) -> NodeEntry:
    """Have a node hand its rooms over and send its sockets away, for good."""
    lease = visit.node.hall.lease
    names = {_id_of(name): name for name in (*lease.alive, *lease.leaving)}
    name = names.get(asked.node.lower())
    if name is None:
        raise bad(f"There is no such node. There are: {', '.join(names)}.", "not_found")
    census = visit.desk.relay.census
    # The leases lag behind a drain that has only just begun, so the others are asked.
    others = await census.ask_all(other for other in lease.alive if other != name)
    if not any(other and other.status == "ok" for other in others):
        raise Refused(Code.FORBIDDEN, "No other node is ready, so its rooms would have nowhere.")
    figures = await census.ask(name, drain=True)
    if figures is None:
        raise unavailable()
    return _node_entry(name, figures)


def _in_detail(report: Report) -> RoomInDetail:
    node = None if report.snapshot.closed else _id_of(report.owner)
    return RoomInDetail(node, report.ref, report.reserved, report.snapshot)


def _id_of(name: str) -> str:
    return name.rpartition("/")[2]


def _node_entry(name: str, figures: Figures | None) -> NodeEntry:
    place, _, id = name.rpartition("/")
    if figures is None:
        return NodeEntry(id, place, "silent")
    return NodeEntry(id, place, figures.status, figures.sockets, figures.rooms, figures.started_ms)

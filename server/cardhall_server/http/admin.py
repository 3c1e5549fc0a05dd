"""The admin's routes for rooms and nodes. They show a room as a spectator sees it."""

from typing import Annotated

from msgspec import Meta, Struct, structs

from cardhall_protocol.errors import Code, Refused, unavailable
from cardhall_protocol.messages import Snapshot
from cardhall_server.database.keys import name_key
from cardhall_server.http import api
from cardhall_server.http.caller import HttpCaller, retry
from cardhall_server.http.fields import Fields, bad
from cardhall_server.http.router import Access
from cardhall_server.player_ids import public_id
from cardhall_server.room.codes import read_code
from cardhall_server.room.views import blank_snapshot
from cardhall_server.runtime.calls import CloseRoom, Inspect, RemovePlayer, RoomInfo
from cardhall_server.runtime.unreadable_rooms import UNREADABLE
from cardhall_server.store.base import ALL_ROOMS, Listing
from cardhall_server.telemetry.logs import log
from cardhall_server.telemetry.metrics import NodeStats

# So a page of a search may be short or empty, and still have a `next`.
_MOST_SEARCHED = 500

router = api.router


class Paged(Fields, kw_only=True):
    """A page of rooms. `q` is a game, a player's id, the start of a code, or part of a name."""

    q: Annotated[str, Meta(max_length=200)] = ""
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


class Figures(Struct):
    """A node's counts since its start, and the backlog of the database as that node sees it."""

    moves: int
    commits: int
    commit_ms: int
    cpu_seconds: float
    database_away: bool
    matches_waiting: int
    rooms_waiting_for_archive: int


class NodeEntry(Struct):
    """One node. The figures are null if it has a lease and does not answer."""

    node: str
    place: str
    status: str
    sockets: int | None = None
    rooms: int | None = None
    started_ms: int | None = None
    figures: Figures | None = None


class Nodes(Struct):
    """All the nodes."""

    nodes: list[NodeEntry]
    next: str | None


@router.route("GET", "/api/admin/rooms", Access.ADMIN)
async def list_all_rooms(caller: HttpCaller, asked: Paged) -> AllRooms:
    """The open rooms of the whole cluster, private ones too."""
    key = name_key(asked.q)
    count = _MOST_SEARCHED if key else asked.limit
    listings, next = await api.read_index(caller, ALL_ROOMS, asked.after, count)
    listings = [room for room in listings if asked.q in room.players or _has_key(room, key)]
    if len(listings) > asked.limit:
        listings, next = listings[: asked.limit], listings[asked.limit - 1].code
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
    asked.player = public_id(asked.player)
    seats = (await caller.ask(Inspect(room=code))).snapshot.seats
    if not any(at and at.player == asked.player and not at.bot for at in seats):
        raise bad(f"Nobody with that id has a seat in {code}.", "not_found")
    info = await caller.ask(RemovePlayer(room=code, player=asked.player))
    log.info("admin_removed_player", extra={"room": code, "player": asked.player})
    return _in_detail(info)


@router.route("GET", "/api/admin/nodes", Access.ADMIN)
async def list_nodes(caller: HttpCaller, asked: Fields) -> Nodes:
    """Every node that has a lease."""
    lease = caller.node.lease
    names = sorted({*lease.alive, *lease.leaving})
    all_stats = await caller.node.cluster_stats.ask_all(names)
    return Nodes(list(map(_node_entry, names, all_stats)), None)


@router.route("POST", "/api/admin/nodes/{node}/drain", Access.ADMIN)
async def drain_node(caller: HttpCaller, asked: OneNode) -> NodeEntry:
    """Have a node hand its rooms over and send its sockets away, for good."""
    lease = caller.node.lease
    names = {_id_of(name): name for name in (*lease.alive, *lease.leaving)}
    name = names.get(asked.node.lower())
    if name is None:
        raise bad(f"There is no such node. There are: {', '.join(names)}.", "not_found")
    cluster = caller.node.cluster_stats
    # The leases lag behind a drain that has only just begun, so the others are asked.
    others = await cluster.ask_all(other for other in lease.alive if other != name)
    if not any(other and other.status == "ok" for other in others):
        raise Refused(Code.FORBIDDEN, "No other node is ready, so its rooms would have nowhere.")
    stats = await cluster.ask(name, drain=True)
    if stats is None:
        raise unavailable()
    return _node_entry(name, stats)


def _has_key(room: Listing, key: str) -> bool:
    return (
        room.code.casefold().startswith(key)
        or key == room.game
        or any(key in name_key(name) for name in room.names if name)
    )


def _in_detail(info: RoomInfo) -> RoomInDetail:
    node = None if info.snapshot.closed else _id_of(info.owner)
    return RoomInDetail(node, info.ref, info.reserved, info.snapshot)


def _id_of(name: str) -> str:
    return name.rpartition("/")[2]


def _node_entry(name: str, stats: NodeStats | None) -> NodeEntry:
    place, _, id = name.rpartition("/")
    if stats is None:
        return NodeEntry(id, place, "silent")
    metrics = stats.metrics
    figures = Figures(
        moves=metrics.moves,
        commits=sum(metrics.commit.counts),
        commit_ms=metrics.commit.total_ms,
        cpu_seconds=stats.cpu_seconds,
        database_away=metrics.database_away,
        matches_waiting=metrics.matches_waiting,
        rooms_waiting_for_archive=metrics.rooms_waiting_for_archive,
    )
    return NodeEntry(id, place, stats.status, stats.sockets, stats.rooms, stats.started_ms, figures)

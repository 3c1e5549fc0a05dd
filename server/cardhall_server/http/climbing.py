"""The room and game routes of an older climbing game, in its words: cards as `suit_rank`."""

import re
from collections.abc import Iterable
from typing import Annotated, ClassVar

from msgspec import Meta, Struct, field

from cardhall_engine.cards import RANKS, Card
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused
from cardhall_server.hall.codes import read_code
from cardhall_server.hall.errands import Call, Draw, Report
from cardhall_server.http import bluff, tables
from cardhall_server.http.fields import Fields, bad
from cardhall_server.http.front import Access, Front
from cardhall_server.http.journal import read_round
from cardhall_server.http.visit import Visit
from cardhall_server.room.copies import round_for

_SPELLINGS = {
    rank + suit: f"{suit_number}_{rank_number}"
    for suit_number, suit in enumerate("SHCD", 1)
    for rank_number, rank in enumerate(RANKS, 1)
} | {"BJ": "5_1", "RJ": "5_2"}
_CARDS = {spelling: card for card, spelling in _SPELLINGS.items()}


class GameRefusal(Struct, rename="pascal"):
    error_code: str
    error_msg: str


def _refusal(refusal: Refused) -> GameRefusal:
    return GameRefusal(refusal.code, str(refusal))


front = Front("Room and game routes", _refusal, forms=True, old_prefix="/index.php")


class AtTable(Fields, kw_only=True):
    room: str = field(name="roomId", default="")
    token: str = ""

    def __post_init__(self) -> None:
        # A client whose ids were numbers says "none" so.
        self.room = "" if self.room.lower() in ("0", "null") else self.room


class Joining(AtTable, kw_only=True):
    name: str = ""
    game: str = "paodekuai"


class Preparing(AtTable, kw_only=True):
    entropy: str = ""


class Drawing(AtTable, kw_only=True, rename="camel"):
    pool_id: str = ""
    cards_count: Annotated[int, Meta(ge=0, le=1000)] | None = None


class Stepping(AtTable, kw_only=True):
    decisive: ClassVar[tuple[str, ...]] = ("cards",)

    cards: str | list[str] = ""
    prompt: commands.Integer | None = None


class Done(Struct, kw_only=True):
    error_code: int = field(name="ErrorCode", default=0)
    error_msg: str = field(name="ErrorMsg")


class Joined(Done, kw_only=True):
    room: str = field(name="Roomid")
    seat: int | None
    token: str


class Cardpool(Struct, rename="camel"):
    pool: str = field(name="Poolid")
    room: str = field(name="Roomid")
    round_count: int
    create_time: int
    cards: str


class Hand(Done, kw_only=True, rename="camel"):
    """What follows `myCards` is for players with no socket, and is of the table as it is now."""

    cardpool: Cardpool = field(name="Cardpool")
    my_cards: str
    turn: int | None
    counts: list[int]
    to_beat: str
    hints: list[str]


class Outcome(Done, kw_only=True):
    pool: str = field(name="Poolid")
    reason: str
    winners: tuple[int, ...]
    scores: tuple[int, ...]
    totals: tuple[int, ...]


@front.route("POST", "/room/join")
async def join_room(visit: Visit, asked: Joining) -> Joined:
    """Seat the caller: in `roomId`, or else by a quick match."""
    await tables.sign_in(visit, asked.name, asked.token)
    join = commands.Join(room=asked.room, game="" if asked.room else asked.game)
    at = (await tables.sit(visit, join)).snapshot
    return Joined(error_msg="Join Room Success", room=at.room, seat=at.seat, token=visit.token)


@front.route("POST", "/game/prepare", Access.PLAYER)
async def prepare(visit: Visit, asked: Preparing) -> Done:
    """Be ready. When the last is, the cards are shuffled and dealt."""
    snapshot = (await _seat(visit, asked.room)).snapshot
    if snapshot.status != "playing":
        ready = commands.Ready(room="", entropy=asked.entropy, round=snapshot.round + 1)
        await visit.ask(snapshot.room, Call(deed=ready))
    return Done(error_msg="Prepare Success")


@front.route("GET POST", "/game/getcards", Access.PLAYER)
async def get_cards(visit: Visit, asked: Drawing) -> Hand:
    """The caller's hand as it is now; or with `cardsCount`, dealt cards not given before."""
    room, number = _read_pool(asked.pool_id) if asked.pool_id else ("", 0)
    if room and asked.room and read_code(room) != read_code(asked.room):
        raise bad("`poolId` is a pool of another room than `roomId`.")
    table = await _seat(visit, asked.room or room)
    snapshot = table.snapshot
    if snapshot.round == 0:
        raise Refused(Code.FORBIDDEN, "No cards are dealt until all have called /game/prepare.")
    round = round_for(visit.player, await read_round(visit, table, number or snapshot.round))
    is_latest, view = round.round == snapshot.round, snapshot.view
    cards = view["hand"] if is_latest else round.hand
    if asked.cards_count is not None:
        if not is_latest:
            raise bad(f"`cardsCount` draws from the latest pool, which is not {round.pool}.")
        draw = Draw(asked.cards_count, key=visit.world.random.randbytes(8).hex())
        cards = (await visit.ask(snapshot.room, Call(deed=draw))).drawn
    pool = Cardpool(round.pool, round.room, round.round, round.started_ms, _write(round.cards))
    return Hand(
        error_msg="Get Cards Success",
        cardpool=pool,
        my_cards=_write(cards),
        turn=view["turn"],
        counts=view["counts"],
        to_beat=_write((view.get("to_beat") or {}).get("cards")),
        hints=[_write(hint) for hint in (snapshot.prompt or {}).get("hints", ())],
    )


@front.route("POST", "/game/stepcards", Access.PLAYER)
async def step_cards(visit: Visit, asked: Stepping) -> Done:
    """Play `cards`. None is a pass."""
    cards = _read(asked.cards if isinstance(asked.cards, str) else "|".join(asked.cards))
    move = {"t": "play", "cards": cards} if cards else {"t": "pass"}
    table = await _seat(visit, asked.room)
    await tables.answer(visit, table, asked.prompt, move, _SPELLINGS.__getitem__)
    return Done(error_msg="Step Cards Success")


@front.route("POST", "/game/roundover", Access.PLAYER)
async def round_over(visit: Visit, asked: AtTable) -> Outcome:
    """How the last round ended."""
    snapshot = (await _seat(visit, asked.room)).snapshot
    over = snapshot.last_round
    if snapshot.status == "playing" or over is None:
        message = "The round is not over." if snapshot.round else "No round has been played."
        raise Refused(Code.FORBIDDEN, message)
    return Outcome(
        error_msg="Round Over Success",
        pool=over.pool,
        reason=over.reason,
        winners=over.winners,
        scores=over.scores,
        totals=over.totals,
    )


@front.route("POST", "/room/leave", Access.PLAYER)
async def leave_room(visit: Visit, asked: AtTable) -> Done:
    """Give up the seat, if the caller has one."""
    if code := read_code(asked.room) if asked.room else await _table_to_leave(visit):
        await visit.ask(code, Call(deed=commands.Leave(room="")))
    return Done(error_msg="Leave Room Success")


async def _table_to_leave(visit: Visit) -> str | None:
    """A request that is sent twice must not leave two tables."""
    seats = [at.code for at in await visit.desk.seats_of(visit.player)]
    if not seats:
        return None
    latest = await tables.latest_table(visit) or tables.only_one(seats)
    if latest not in seats:
        raise bad(f"You are out of {latest}. To leave {' or '.join(seats)}, name it as `roomId`.")
    return latest


async def _seat(visit: Visit, room: str) -> Report:
    table = await tables.find_table(visit, room, lambda game: game != bluff.GAME)
    table = tables.seated(table, "POST /room/join")
    if table.snapshot.closed and table.snapshot.status == "playing":
        raise Refused(
            Code.NO_SUCH_ROOM, f"{table.snapshot.room} was closed before its round ended."
        )
    return table


def _read_pool(text: str) -> tuple[str, int]:
    room, _, number = text.rpartition("-")
    if not (room and number.isascii() and number.isdigit() and len(number) < 10 and int(number)):
        raise bad("`poolId` is a room's code and a round, like K7PQ2M-1.")
    return room, int(number)


def _read(text: str) -> list[Card]:
    spellings = re.findall(r"[^|,\s]+", re.sub(r"\s*_\s*", "_", text))
    if text.lower() == "null":
        return []
    for spelling in spellings:
        if spelling not in _CARDS:
            raise bad(
                f"In `cards`, {spelling[:20]!r} is not a card. Write suit_rank, with a suit from 1 "
                "to 4 and a rank from 1 to 13, and join cards by |."
            )
    return [_CARDS[spelling] for spelling in spellings]


def _write(cards: Iterable[Card] | None) -> str:
    return "|".join(_SPELLINGS[card] for card in cards or ())

"""The room and game routes of an older climbing game, in its words: cards as `suit_rank`."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, ClassVar

import regex
from msgspec import Meta, Struct, field

from cardhall_engine.cards import RANKS, Card
from cardhall_engine.parsing import moves_of
from cardhall_engine.registry import find_game
from cardhall_protocol import commands, history
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.events import MatchOver
from cardhall_protocol.messages import Snapshot
from cardhall_server.http.caller import HttpCaller
from cardhall_server.http.fields import Fields, bad
from cardhall_server.http.history import history_of_room
from cardhall_server.http.legacy import bluff, tables
from cardhall_server.http.router import Access, Router
from cardhall_server.room.views import round_for
from cardhall_server.runtime.calls import Draw, PlayerCall, RoomInfo

_SPELLINGS = {
    rank + suit: f"{suit_number}_{rank_number}"
    for suit_number, suit in enumerate("SHCD", 1)
    for rank_number, rank in enumerate(RANKS, 1)
} | {"BJ": "5_1", "RJ": "5_2"}
_CARDS = {spelling: card for card, spelling in _SPELLINGS.items()}


class GameRefusal(Struct, rename="pascal"):
    """Why a request was refused."""

    error_code: str
    error_msg: str


def _refusal(refusal: Refused) -> GameRefusal:
    return GameRefusal(refusal.code, str(refusal))


router = Router("Room and game routes", GameRefusal, _refusal, forms=True, legacy=True)


class AtTable(Fields, kw_only=True):
    """The table and the player, where the cookie doesn't say."""

    room: str = field(name="roomId", default="")
    token: str = ""

    def __post_init__(self) -> None:
        # A client whose ids were numbers says "none" so.
        self.room = "" if self.room.lower() in ("0", "null") else self.room


class Joining(AtTable, kw_only=True):
    """Who is to be seated, and at which game."""

    name: str = ""
    game: str = "paodekuai"


class Preparing(AtTable, kw_only=True):
    """What the player adds to the shuffle."""

    entropy: str = ""


class Drawing(AtTable, kw_only=True, rename="camel"):
    """Which deal's cards are wanted, and how many."""

    pool_id: str = ""
    cards_count: Annotated[int, Meta(ge=0, le=1000)] | None = None


class Stepping(AtTable, kw_only=True):
    """The cards to play."""

    decisive: ClassVar[tuple[str, ...]] = ("cards",)

    cards: str | list[str] = ""
    prompt: commands.Integer | None = None


class Done(Struct, kw_only=True):
    """What was done, in words."""

    error_code: int = field(name="ErrorCode", default=0)
    error_msg: str = field(name="ErrorMsg")


class Joined(Done, kw_only=True):
    """The player's token, table and seat."""

    room: str = field(name="Roomid")
    seat: int | None
    token: str


class Cardpool(Struct, rename="camel"):
    """One round's shuffled deck."""

    pool: str = field(name="Poolid")
    room: str = field(name="Roomid")
    round_count: int
    create_time: int
    cards: str


class Hand(Done, kw_only=True, rename="camel"):
    """The caller's cards.

    What follows `myCards` is for players with no socket, and is of the table as it is now.
    """

    cardpool: Cardpool = field(name="Cardpool")
    my_cards: str
    turn: int | None
    counts: list[int]
    to_beat: str
    hints: list[str]


class Outcome(Done, kw_only=True):
    """How a round ended, and its match if that is over too."""

    pool: str = field(name="Poolid")
    reason: str
    winners: tuple[int, ...]
    scores: tuple[int, ...]
    totals: tuple[int, ...]
    match_over: MatchOver | None = field(name="matchOver")


@router.route("POST", "/room/join")
async def join_room(caller: HttpCaller, asked: Joining) -> Joined:
    """Seat the caller: in `roomId`, or else by a quick match."""
    await tables.sign_in(caller, asked.name, asked.token)
    join = commands.Join(room=asked.room, game="" if asked.room else asked.game)
    at = (await tables.sit(caller, join)).snapshot
    return Joined(error_msg="Join Room Success", room=at.room, seat=at.seat, token=caller.token)


@router.route("POST", "/game/prepare", Access.PLAYER)
async def prepare(caller: HttpCaller, asked: Preparing) -> Done:
    """Be ready. When the last is, the cards are shuffled and dealt."""
    snapshot = (await _seat(caller, asked.room)).snapshot
    if snapshot.status != "playing":
        ready = commands.Ready(room="", entropy=asked.entropy, round=snapshot.round + 1)
        await caller.ask(PlayerCall(room=snapshot.room, action=ready))
    return Done(error_msg="Prepare Success")


@router.route("GET POST", "/game/getcards", Access.PLAYER)
async def get_cards(caller: HttpCaller, asked: Drawing) -> Hand:
    """The caller's hand as it is now; or with `cardsCount`, dealt cards not given before."""
    room, number = _read_pool(asked.pool_id) if asked.pool_id else ("", 0)
    meant = partial(tables.code_meant, caller)
    if room and asked.room and await meant(room) != await meant(asked.room):
        raise bad("`poolId` is a pool of another room than `roomId`.")
    table = await _seat(caller, asked.room or room)
    snapshot = table.snapshot
    if snapshot.round == 0:
        raise Refused(Code.FORBIDDEN, "No cards are dealt until all have called /game/prepare.")
    round = await _round(caller, table, number or snapshot.round)
    is_latest, view = round.round == snapshot.round, snapshot.view
    cards = view["hand"] if is_latest else round.hand
    if asked.cards_count is not None:
        if not is_latest:
            raise bad(f"`cardsCount` draws from the latest pool, which is not {round.pool}.")
        draw = Draw(asked.cards_count, key=caller.context.random.randbytes(8).hex())
        cards = (await caller.ask(PlayerCall(room=snapshot.room, action=draw))).drawn
    pool = Cardpool(round.pool, round.room, round.round, round.started_ms, _write(round.cards))
    return Hand(
        error_msg="Get Cards Success",
        cardpool=pool,
        my_cards=_write(cards),
        turn=view["turn"],
        counts=view["counts"],
        to_beat=_write((view.get("to_beat") or {}).get("cards")),
        hints=_hints(snapshot.prompt or {}),
    )


@router.route("POST", "/game/stepcards", Access.PLAYER)
async def step_cards(caller: HttpCaller, asked: Stepping) -> Done:
    """Play `cards`. None is a pass."""
    table = await _seat(caller, asked.room)
    text, deal = asked.cards, table.snapshot.started
    cards = _read(text if isinstance(text, str) else "|".join(text), bool(deal and deal.deck))
    await tables.answer(caller, table, asked.prompt, _move(table.snapshot, cards), _SPELLINGS)
    return Done(error_msg="Step Cards Success")


@router.route("POST", "/game/roundover", Access.PLAYER)
async def round_over(caller: HttpCaller, asked: AtTable) -> Outcome:
    """How the last round ended."""
    snapshot = (await _seat(caller, asked.room)).snapshot
    over = snapshot.last_round
    if snapshot.status == "playing" or over is None:
        message = "The round is not over." if snapshot.round else "No round has been played."
        raise Refused(Code.FORBIDDEN, message)
    match = snapshot.last_match
    return Outcome(
        error_msg="Round Over Success",
        pool=over.pool,
        reason=over.reason,
        winners=over.winners,
        scores=over.scores,
        totals=over.totals,
        match_over=match if match and match.last_round == over.round else None,
    )


@router.route("POST", "/room/leave", Access.PLAYER)
async def leave_room(caller: HttpCaller, asked: AtTable) -> Done:
    """Give up the seat, if the caller has one."""
    if code := await _table_to_leave(caller, asked.room):
        await caller.ask(PlayerCall(room=code, action=commands.Leave(room="")))
    return Done(error_msg="Leave Room Success")


async def _table_to_leave(caller: HttpCaller, room: str) -> str | None:
    """A request that is sent twice must not leave two tables."""
    if room:
        return await tables.code_meant(caller, room)
    seats = [at.code for at in await caller.dispatcher.seats_of(caller.player)]
    if not seats:
        return None
    latest = await tables.latest_table(caller) or tables.only_one(seats)
    if latest not in seats:
        raise bad(f"You are out of {latest}. To leave {' or '.join(seats)}, name it as `roomId`.")
    return latest


async def _seat(caller: HttpCaller, room: str) -> RoomInfo:
    table = await tables.find_table(caller, room, lambda game: game != bluff.GAME)
    table = tables.seated(table, "POST /room/join")
    if table.snapshot.closed and table.snapshot.status == "playing":
        raise Refused(
            Code.NO_SUCH_ROOM, f"{table.snapshot.room} was closed before its round ended."
        )
    return table


async def _round(caller: HttpCaller, table: RoomInfo, number: int) -> history.Round:
    if table.unfinished and table.unfinished.pool.round == number:
        return round_for(caller.player, table.unfinished)
    past = await history_of_room(caller, table.snapshot.room)
    # Play must not wait for the database, and the checkpoint has the latest deal.
    latest = past.summary.latest
    round = latest if latest and latest.pool.round == number else await past.round(number)
    return past.summary.round_for(caller.player, round)


def _move(snapshot: Snapshot, cards: list[Card]) -> dict[str, Any]:
    """The first of the prompt's moves that takes these cards and nothing else."""
    game = find_game(snapshot.game, snapshot.game_id)
    kinds = moves_of(game) if game and cards and snapshot.prompt else {}
    for t in snapshot.prompt["moves"] if kinds else ():
        fields = kinds[t].__struct_encode_fields__
        if fields == ("cards",):
            return {"t": t, "cards": cards}
        if fields == ("card",):
            if len(cards) > 1:
                raise Refused(Code.ILLEGAL_MOVE, "Play one card.", "wrong_move")
            return {"t": t, "card": cards[0]}
    return {"t": "play", "cards": cards} if cards else {"t": "pass"}


def _hints(prompt: dict[str, Any]) -> list[str]:
    playable = prompt.get("playable")
    singles = [[str(card)] for card in playable] if isinstance(playable, list) else []
    return [*map(_write, prompt.get("hints") or singles)]


def _read_pool(text: str) -> tuple[str, int]:
    pool = regex.fullmatch(r"(.+)\p{Dash}(\d{1,9})", text)
    if not (pool and int(pool[2])):
        raise bad("`poolId` is a room's code and a round, like K7PQ2M-1.")
    return pool[1], int(pool[2])


def _read(text: str, own_deck: bool) -> list[Card]:
    """A game's own cards go by their names, which it is for the game to check."""
    spellings = re.findall(r"[^|,\s]+", re.sub(r"\s*_\s*", "_", text))
    if text.lower() == "null":
        return []
    for spelling in spellings:
        if spelling not in _CARDS and not own_deck:
            raise bad(
                f"In `cards`, {spelling[:20]!r} is not a card. Write suit_rank, with a suit from 1 "
                "to 4 and a rank from 1 to 13, and join cards by |."
            )
    return [_CARDS.get(spelling, spelling) for spelling in spellings]


def _write(cards: Iterable[Card] | None) -> str:
    return "|".join(_SPELLINGS.get(card, card) for card in cards or ())

"""The nine routes of an older Bluff server, in its words: players from 1, cards by number."""

from functools import partial
from typing import Any, ClassVar, Literal

from msgspec import Struct, field

from cardhall_engine.cards import DECK, Card, rank_of, read_rank
from cardhall_engine.errors import IllegalMove
from cardhall_engine.games import bluff
from cardhall_protocol import commands
from cardhall_protocol.errors import Code, Refused
from cardhall_protocol.events import RoundOver
from cardhall_protocol.messages import Snapshot
from cardhall_server.http.caller import HttpCaller, retry
from cardhall_server.http.fields import Fields, bad
from cardhall_server.http.legacy import tables
from cardhall_server.http.router import Access, Router
from cardhall_server.room.creation import RoomTemplate
from cardhall_server.room.queues import BY_HAND
from cardhall_server.room.serialization import decode_steps
from cardhall_server.room.views import step_for
from cardhall_server.runtime.calls import PlayerCall, RoomInfo

GAME = bluff.GAME.name
# People type these requests by hand, so their tables have no clocks.
_BY_HAND = RoomTemplate(
    game=GAME,
    queue=GAME + BY_HAND,
    options={"turn_seconds": 0, "object_seconds": 0, "ready_seconds": 0, "rounds": 1},
)
_NEWEST = "newest-by-hand"
_CIDS = {card: cid for cid, card in enumerate(DECK, 1)}
_FIGURES = {"A": "1", "T": "10"}
_CLASSES = {"H": "heart", "D": "diamond", "C": "club", "S": "spade"}

Cid = int | str | None


class BluffRefusal(Struct):
    """Why a request was refused."""

    errormesg: str
    code: str


router = Router(
    "Bluff routes", BluffRefusal, lambda no: BluffRefusal(str(no), no.code), legacy=True
)


class AtBluff(Fields, kw_only=True):
    """The table and the player, where the cookie doesn't say."""

    room: str = ""
    token: str = ""


class NewPlayer(AtBluff, kw_only=True):
    """Who is to be seated."""

    name: str = ""


class Following(AtBluff, kw_only=True):
    """Up to four cards, by `Cid`, under the claim that stands."""

    decisive: ClassVar[tuple[str, ...]] = ("c1", "c2", "c3", "c4")
    never_ignored: ClassVar[str] = r"c(ard|id)?s?\d*"

    c1: Cid = None
    c2: Cid = None
    c3: Cid = None
    c4: Cid = None
    s: str = ""
    prompt: commands.Integer | None = None


class MasterPlay(Following, kw_only=True):
    """Up to four cards, and a new claim."""

    s: str


class Objection(AtBluff, kw_only=True):
    """Whether to object to the last play."""

    decisive: ClassVar[tuple[str, ...]] = ("DoIt",)

    do_it: Any = field(name="DoIt", default=None)
    prompt: commands.Integer | None = None


class Success(Struct, omit_defaults=True):
    """What was done, in words."""

    success: str


class PlayerAdded(Success):
    """The new player's token and table."""

    token: str
    room: str


class Verdict(Success):
    """How an objection came out."""

    bluff: Literal["TRUE", "FALSE"] | None
    winner: int | None = None


class HeldCard(Struct, rename="pascal"):
    """One card of a hand."""

    cid: int
    figure: str
    suit: str = field(name="Class")


class Claim(Struct):
    """The figure that is claimed, under two keys."""

    mesg: str | None
    mesh: str | None


class Username(Struct, rename="pascal"):
    """The name of one player."""

    username: str


class GameStatus(Struct, rename="pascal", omit_defaults=True):
    """How far the game is, and who won it."""

    status: Literal["Not active", "Waiting", "Playing", "Finished"]
    result: str | None = None


@router.route("POST", "/AddPlayer")
async def add_player(caller: HttpCaller, asked: NewPlayer) -> PlayerAdded:
    """Seat the caller, ready: in `room`, or else at the next table to fill."""
    await tables.sign_in(caller, asked.name, asked.token)
    room = asked.room
    table = await _find(caller, room)
    if table and not room and table.snapshot.seat is not None:
        if _status(table.snapshot).status in ("Waiting", "Playing"):
            room = table.snapshot.room
        else:
            await caller.ask(PlayerCall(room=table.snapshot.room, action=commands.Leave(room="")))
    join = commands.Join(room=room, game="" if room else GAME, ready=True)
    snapshot = (await tables.sit(caller, join, _BY_HAND)).snapshot
    if not room and snapshot.seat == 0:
        await tables.bookmark(caller, _NEWEST, snapshot.room)
    return PlayerAdded("Player added", caller.token, snapshot.room)


@router.route("POST", "/Play", Access.PLAYER)
async def play(caller: HttpCaller, asked: MasterPlay) -> Success:
    """A master play: up to four cards, and the claim `s`."""
    await _play(caller, asked, master=True)
    return Success("Cards played")


@router.route("POST", "/PlaySameRound", Access.PLAYER)
async def play_same_round(caller: HttpCaller, asked: Following) -> Success:
    """Follow the claim. No cards is a pass."""
    return Success("Cards played" if await _play(caller, asked, master=False) else "Passed")


@router.route("POST", "/Objection", Access.PLAYER)
async def objection(caller: HttpCaller, asked: Objection) -> Verdict:
    """Object to the last play with a `DoIt` of 1. Anything else accepts it."""
    objects = asked.do_it == 1 or str(asked.do_it).lower() in ("1", "true")
    move = {"t": "object" if objects else "accept"}
    table = await _seat(caller, asked.room)
    info = await tables.answer(caller, table, asked.prompt, move, _CIDS)
    names = [seated.name if seated else "" for seated in table.snapshot.seats]
    verdict = Verdict("You accepted the play.", bluff=None)
    code, seq = info.snapshot.room, info.move_seq
    stored = await retry(partial(caller.context.store.journal.read, code, seq, seq))
    for step in decode_steps(bluff.GAME, stored):
        for event in step_for(caller.player, step, code).events:
            if isinstance(event, bluff.Objected):
                truth = "was bluffing" if event.bluff else "told the truth"
                taken = f"{names[event.loser]} takes the pile of {event.count}"
                verdict.success = f"{names[event.against]} {truth}, so {taken}."
                verdict.bluff = "TRUE" if event.bluff else "FALSE"
            elif isinstance(event, RoundOver) and event.winners:
                verdict.success += f" {names[event.winners[0]]} wins."
                verdict.winner = event.winners[0] + 1
    return verdict


@router.route("GET", "/GetPlayersHand", Access.PLAYER)
async def get_players_hand(caller: HttpCaller, asked: AtBluff) -> list[HeldCard]:
    """The caller's cards, by `Cid`."""
    view = (await _seat(caller, asked.room)).snapshot.view
    hand = sorted((view and view["hand"]) or (), key=DECK.index)
    return [HeldCard(_CIDS[card], _figure(rank_of(card)), _CLASSES[card[1]]) for card in hand]


@router.route("GET", "/HeSaidWhat")
async def he_said_what(caller: HttpCaller, asked: AtBluff) -> Claim:
    """The claim that stands, under both keys."""
    snapshot = await _watch(caller, asked)
    claim = snapshot.view["claim"] if snapshot and snapshot.view else None
    figure = claim and _figure(claim)
    return Claim(figure, figure)


@router.route("GET", "/WhoPlaysNext")
async def who_plays_next(caller: HttpCaller, asked: AtBluff) -> int:
    """While objections are open, who follows if all accept. Between rounds, who opens."""
    snapshot = await _watch(caller, asked)
    if snapshot and snapshot.status == "playing":
        return int(snapshot.view["turn"]) + 1
    winners = snapshot.last_round.winners if snapshot and snapshot.last_round else ()
    return winners[0] + 1 if winners else 1


@router.route("GET", "/ShowUsernames")
async def show_usernames(caller: HttpCaller, asked: AtBluff) -> list[Username]:
    """In seat order."""
    snapshot = await _watch(caller, asked)
    return [Username(seated.name) for seated in (snapshot.seats if snapshot else ()) if seated]


@router.route("GET", "/ShowGamesStatus")
async def show_games_status(caller: HttpCaller, asked: AtBluff) -> list[GameStatus]:
    """A list of one."""
    snapshot = await _watch(caller, asked)
    return [_status(snapshot) if snapshot else GameStatus("Not active")]


async def _find(caller: HttpCaller, room: str) -> RoomInfo | None:
    table = await tables.find_table(caller, room, lambda game: game == GAME)
    if table is None or table.snapshot.game == GAME:
        return table
    if room:
        raise bad(f"That `room` is a table of {table.snapshot.game}, not of Bluff.")
    return None


async def _seat(caller: HttpCaller, room: str) -> RoomInfo:
    return tables.seated(await _find(caller, room), "POST /AddPlayer")


async def _watch(caller: HttpCaller, asked: AtBluff) -> Snapshot | None:
    """The caller's table, or else the newest that /AddPlayer opened."""
    table = await _find(caller, asked.room) if caller.identify(asked.token) or asked.room else None
    if table is None:
        newest = await caller.context.store.metadata.bookmarked(_NEWEST)
        table = await tables.call_if_there(caller, newest)
    return table.snapshot if table else None


async def _play(caller: HttpCaller, asked: Following, master: bool) -> list[Card]:
    cards = [card for name in asked.decisive if (card := _card(name, getattr(asked, name)))]
    try:
        claim = read_rank(asked.s) if asked.s else None
    except IllegalMove:
        raise bad("`s` is a figure: 1 to 10, J, Q or K.") from None
    table = await _seat(caller, asked.room)
    prompt = table.snapshot.prompt
    is_to_play = prompt and "play" in prompt["moves"] and asked.prompt in (None, prompt["prompt"])
    if is_to_play and master != (prompt["claim"] is None):
        advice = "Follow the claim with /PlaySameRound." if master else "You lead, with /Play."
        raise Refused(Code.ILLEGAL_MOVE, advice, "wrong_move")
    move = {"t": "play", "cards": cards, "claim": claim} if cards or master else {"t": "pass"}
    await tables.answer(caller, table, asked.prompt, move, _CIDS)
    return cards


def _status(snapshot: Snapshot) -> GameStatus:
    over = snapshot.last_round
    own = None if snapshot.seat is None else snapshot.seats[snapshot.seat]
    if snapshot.status == "playing":
        return GameStatus("Not active" if snapshot.closed else "Playing")
    if over and (snapshot.closed or not (own and own.ready)):
        return GameStatus("Finished", f"P{over.winners[0] + 1}" if over.winners else None)
    return GameStatus("Not active" if snapshot.closed else "Waiting")


def _card(name: str, cid: Cid) -> Card | None:
    text = str(cid or 0).lower().lstrip("0")
    if text in ("", "null"):
        return None
    if text not in map(str, range(1, len(DECK) + 1)):
        raise bad(f"`{name}` is a Cid from 1 to {len(DECK)}, or null.")
    return DECK[int(text) - 1]


def _figure(rank: str) -> str:
    return _FIGURES.get(rank, rank)

"""From a `create` command to the state of a room with no step yet."""

from random import Random

from cardhall_engine.errors import IllegalMove
from cardhall_engine.game import Game
from cardhall_engine.parsing import read_deal, read_options
from cardhall_engine.registry import GAMES
from cardhall_protocol.commands import Create
from cardhall_protocol.errors import Code, Refused
from cardhall_server.room.joining import bot_joining
from cardhall_server.room.state import RoomState, State


class RoomTemplate(Create, kw_only=True):
    """A `create` that the server makes itself, with what no client may ask for."""

    queue: str = ""
    reserved: tuple[str, ...] = ()
    ref: str | None = None


def game_named(name: str) -> Game:
    game = GAMES.get(name.lower())
    if game is None:
        message = f"There is no game {name[:40]!r}. Choose one of: {', '.join(GAMES)}."
        raise Refused(Code.UNKNOWN_GAME, message)
    return game


def new_secret(random: Random) -> str:
    return random.randbytes(32).hex()


def new_state(code: str, create: Create, creator: str, random: Random, now_ms: int) -> RoomState:
    game = game_named(create.game)
    try:
        options = read_options(game, create.options)
        stacked = None if create.deal is None else read_deal(options, create.deal)
    except (ValueError, IllegalMove) as error:
        raise Refused(Code.BAD_OPTIONS, f"{str(error).rstrip('.')}.") from None
    template = create if isinstance(create, RoomTemplate) else RoomTemplate(game=game.name)
    usual = options == game.options() and not (stacked or create.private)
    state: RoomState = State(
        code=code,
        game_name=game.name,
        options=options,
        creator=creator,
        private=create.private,
        stacked=stacked,
        queue=template.queue or (game.name if usual else ""),
        reserved=template.reserved,
        ref=template.ref,
        participants=template.reserved or (creator,),
        secret=new_secret(random),
        seats=[None] * options.seats,
        totals=(0,) * options.seats,
        at_ms=now_ms,
        paused_ms=now_ms,
    )
    if len(state.reserved) > options.seats:
        raise Refused(Code.BAD_OPTIONS, f"There are more `players` than {options.seats} `seats`.")
    for seat in range(len(state.reserved) or options.seats, options.seats):
        state.apply(bot_joining(state, seat), now_ms)
    return state

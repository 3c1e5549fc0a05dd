"""From a `create` command to the state of a room with no step yet."""

from random import Random

from cardhall_engine.game import Game
from cardhall_engine.reading import read_deal, read_options
from cardhall_engine.refusal import IllegalMove
from cardhall_engine.registry import GAMES
from cardhall_protocol.commands import Create
from cardhall_protocol.errors import Code, Refused
from cardhall_server.room.state import RoomState, State


def game_named(name: str) -> Game:
    game = GAMES.get(name.lower())
    if game is None:
        message = f"There is no game {name[:40]!r}. Choose one of: {', '.join(GAMES)}."
        raise Refused(Code.UNKNOWN_GAME, message)
    return game


def new_secret(random: Random) -> str:
    return random.randbytes(32).hex()


def found(code: str, create: Create, creator: str, random: Random, now_ms: int) -> RoomState:
    game = game_named(create.game)
    try:
        options = read_options(game, create.options)
        stacked = None if create.deal is None else read_deal(options, create.deal)
    except (ValueError, IllegalMove) as error:
        raise Refused(Code.BAD_OPTIONS, f"{str(error).rstrip('.')}.") from None
    return State(
        code=code,
        game_name=game.name,
        options=options,
        creator=creator,
        private=create.private,
        stacked=stacked,
        secret=new_secret(random),
        seats=[None] * options.seats,
        totals=(0,) * options.seats,
        at_ms=now_ms,
        paused_ms=now_ms,
    )

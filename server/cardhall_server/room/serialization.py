"""Steps and checkpoints as bytes, and a room's state from those bytes."""

from collections.abc import Iterable
from functools import cache
from typing import Any, Union

from msgspec import msgpack

from cardhall_engine.game import Game
from cardhall_engine.registry import GAMES
from cardhall_server.room.records import Record, RoomRecord, Round, Step
from cardhall_server.room.state import RoomState, State

encode = msgpack.Encoder().encode
decode_round = msgpack.Decoder(Round).decode


class MissingGame(Exception):
    """A stored room is of a game that this server doesn't have. The message is its name."""


def decode_steps(game: Game, steps: Iterable[bytes]) -> list[Step[Record]]:
    return list(map(_step_decoder(game).decode, steps))


def restore(checkpoint: bytes, steps: Iterable[bytes]) -> RoomState:
    """The state that a checkpoint and the steps after it fold to."""
    name = msgpack.decode(checkpoint)["game_name"]
    if not (game := GAMES.get(name)):
        raise MissingGame(name)
    state: RoomState = _state_decoder(game).decode(checkpoint)
    for step in decode_steps(game, steps):
        if step.seq != state.seq + 1:
            raise ValueError("the journal has a gap")
        state.fold(step)
    return state


# Which records a journal may hold depends on its game, so these types are made at run time.
@cache
def _step_decoder(game: Game) -> msgpack.Decoder[Any]:
    record = Union[RoomRecord, *game.events, *game.prompts]  # type: ignore[valid-type,name-defined]
    return msgpack.Decoder(Step[record])


@cache
def _state_decoder(game: Game) -> msgpack.Decoder[Any]:
    prompt = Union[*game.prompts]  # type: ignore[valid-type,name-defined]
    return msgpack.Decoder(State[game.options, game.table, prompt])  # type: ignore[name-defined]

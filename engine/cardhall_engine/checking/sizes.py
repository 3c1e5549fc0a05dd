"""Checks that a room could store each step and checkpoint of a round."""

from msgspec import msgpack

from cardhall_engine.checking.fault import Fault
from cardhall_engine.driver import Driver
from cardhall_engine.limits import MOST_CHECKPOINT_BYTES, MOST_STEP_BYTES
from cardhall_engine.messages import Event

# The rest of each limit is left for what the room itself stores.
_GAMES_SHARE = 3 / 4

# What can't be encoded is for another check to report.
_encode = msgpack.Encoder(enc_hook=repr).encode


def check_sizes(driver: Driver, events: list[Event]) -> None:
    table = driver.table
    step: list[object] = [events, driver.prompts]
    if not driver.game.known_to_clients:
        step += table.view, table.hands, [*map(table.private_view_fields, driver.match.seats)]
    _check("A step's events, prompts and views", step, MOST_STEP_BYTES)
    _check("The table and the match", [table, driver.match], MOST_CHECKPOINT_BYTES)


def _check(what: str, stored: object, limit: int) -> None:
    size, most = len(_encode(stored)), int(limit * _GAMES_SHARE)
    if size > most:
        raise Fault("too_large", f"{what} take {size:,} bytes. Keep them under {most:,}.")

"""A step that is read without its game shows each member what that member was sent."""

from dataclasses import replace
from typing import Annotated

import pytest
from msgspec import Struct, field, msgpack

from cardhall_engine import Event, SeenBy, YourTurn
from cardhall_engine.registry import GAMES
from cardhall_protocol.events import MatchOver, StartClock
from cardhall_server.room.manifest import Manifest, manifest_of
from cardhall_server.room.records import Step
from cardhall_server.room.serialization import decode_step_without_game, encode
from cardhall_server.room.views import events_for
from support.rooms import on_the_wire

PLAYERS = "ann", "bob", "cy"
VIEWERS = *PLAYERS, "", None
OVER = MatchOver(1, "id", "won", PLAYERS, (0,), (1, 2, 2), (1, 0, 0), (), (), 1, 1)


class Bid(Struct, frozen=True):
    points: int = 0


class Shared(Event, tag="shared"):
    seats: tuple[int, ...] = (0, 1)
    cards: Annotated[tuple[str, ...], SeenBy("seats")] = field(default=(), name="the-cards")


class Lost(Event, tag="lost"):
    loser: int | None
    card: Annotated[str, SeenBy("loser")] = ""


class Told(Event, tag="told"):
    seats: list[int]
    card: Annotated[str, SeenBy("seats")] = ""


class Sealed(Event, tag="sealed", omit_defaults=False, rename="camel"):
    by_seat: int = 0
    own_bid: Annotated[Bid, SeenBy("by_seat")] = Bid()
    cards: Annotated[tuple[str, ...], SeenBy()] = ("XX",)


class Ask(YourTurn, tag="ask", kw_only=True, rename="camel"):
    top_card: str


class OwnClock(Event, tag="start_clock"):
    deadline_ms: Annotated[int, SeenBy()] = 0


class OwnEnd(Event, tag="match_over"):
    seat: int
    card: Annotated[str, SeenBy("seat")] = ""


def stored_manifest(*events):
    game = replace(GAMES["bluff"], events=events, prompts=(Ask,))
    return msgpack.decode(encode(manifest_of(game)), type=Manifest)


def replayed(viewer, records, manifest, *sixth):
    step = decode_step_without_game(encode([1, 1, 0, PLAYERS, records, *sixth]), manifest)
    return on_the_wire(events_for(viewer, step))


@pytest.mark.parametrize(
    ("event", "secret", "seen_by"),
    [
        (Shared(cards=("QS",)), "QS", ["ann", "bob"]),
        (Shared((2,), ("QS",)), "QS", ["cy"]),
        (Lost(1, "QS"), "QS", ["bob"]),
        (Lost(None, "QS"), "QS", []),
        (Told([0, 2], "QS"), "QS", ["ann", "cy"]),
        (Sealed(own_bid=Bid(77)), "77", ["ann"]),
        (Sealed(cards=("QS",)), "QS", []),
        (Ask(to=(1,), moves=("pass",), default=None, top_card="QS"), "QS", ["bob"]),
    ],
)
def test_a_stored_event_is_shown_as_the_live_one(event, secret, seen_by):
    manifest = stored_manifest(Shared, Lost, Told, Sealed)
    step = Step(1, 1, 0, PLAYERS, [event])

    shown = {viewer: replayed(viewer, [event], manifest) for viewer in VIEWERS}

    assert shown == {viewer: on_the_wire(events_for(viewer, step)) for viewer in VIEWERS}
    assert [viewer for viewer in VIEWERS if secret in str(shown[viewer])] == seen_by


def test_an_event_that_the_game_has_dropped_is_left_out():
    records = [Lost(0, "QS"), OwnEnd(0, "QS"), StartClock(5)]

    assert replayed("ann", records, stored_manifest(Shared)) == on_the_wire([StartClock(5)])


def test_a_games_secret_under_a_tag_of_the_rooms_stays_secret():
    records, manifest = [OwnClock(77), OwnEnd(0, "QS")], stored_manifest(OwnClock, OwnEnd)

    assert replayed(None, records, None) == []
    assert replayed(None, records, manifest, (2, OVER)) == on_the_wire(
        [OwnClock(), OwnEnd(0), OVER]
    )


def test_a_match_over_that_was_stored_after_the_records_is_read_in_its_place():
    shown = replayed(None, [Shared(), StartClock(5)], stored_manifest(Shared), (1, OVER))

    assert shown == on_the_wire([Shared(), OVER, StartClock(5)])

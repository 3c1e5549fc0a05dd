"""What a studio's game may do that the built-in games don't."""

import pytest

from cardhall_client.decoding import UnknownEvent, read_event
from cardhall_engine.registry import GAMES
from cardhall_server.room.summary import summary_of
from support.eights import eights
from support.rooms import Bench, on_the_wire


@pytest.fixture
def table_of(monkeypatch):
    def begin(*changes):
        monkeypatch.setitem(GAMES, "eights", eights(*changes))
        return Bench("eights").begin()

    return begin


def test_events_that_come_from_an_iterator_are_journalled(table_of):
    room = table_of("[Drew(seat, self.stock[:1])]", "iter([Drew(seat, self.stock[:1])])")

    room.move(room.state.round.table.view.turn)

    assert len(room.seen("drew")) == 1
    assert room.restored().round.table == room.state.round.table


def test_seats_that_are_asked_again_are_in_the_same_order_after_a_restart(table_of):
    room = table_of("to=(seat,)", "to=(0, 1, 2)")

    room.move(0)

    assert list(room.state.round.prompts) == list(room.restored().round.prompts) == [0, 1, 2]


def test_the_client_reads_a_game_that_was_loaded_after_it_first_met_it(monkeypatch):
    drew = {"t": "drew", "seat": 0}
    assert isinstance(read_event("eights", drew), UnknownEvent)

    monkeypatch.setitem(GAMES, "eights", eights())

    assert type(read_event("eights", drew)).__name__ == "Drew"


def test_history_hides_a_secret_that_was_stored_under_an_earlier_name(table_of, monkeypatch):
    room = table_of()
    room.move(room.state.round.table.view.turn)
    renamed = eights("    cards: Annotated[Cards, SeenBy", "    drawn: Annotated[Cards, SeenBy")
    monkeypatch.setitem(GAMES, "eights", renamed)

    summary = summary_of(room.first_checkpoint, [step.data for step in room.journal])

    assert on_the_wire(summary.step_for(None, room.journal[-1].data).events[0]) == {
        "t": "drew",
        "seat": 0,
    }

"""A room's state changes only by folding records, in play just as when it is loaded."""

from typing import get_args

import pytest
from msgspec import msgpack

from cardhall_server.room import records, serialization
from cardhall_server.room.room import Room
from cardhall_server.room.state.checkpoint import fields_of
from cardhall_server.room.state.fold import FOLDS, fold_step
from support import rooms
from support.lives import ALL_TABLES, load_examples, random_life
from support.rooms import Bench


def stored(state):
    """Each field as bytes, since a prompt's default comes back from the store without its class."""
    return {name: msgpack.encode(value) for name, value in fields_of(state).items()}


class FollowedRoom(Room):
    """Beside its state it keeps another, which is made of nothing but the stored bytes."""

    def __init__(self, state, *arguments):
        super().__init__(state, *arguments)
        self.follower = serialization.restore(serialization.encode_checkpoint(state), [])
        self.folded = stored(state)

    def emit(self, record):
        assert stored(self.state) == self.folded, "the state has changed with no record"
        super().emit(record)
        self.folded = stored(self.state)

    def seal(self, is_move=False):
        assert stored(self.state) == self.folded, "the state has changed with no record"
        before = len(self.sealed)
        super().seal(is_move)
        new = [sealed.data for sealed in self.sealed[before:]]
        for step in serialization.decode_steps(self.game, new):
            fold_step(self.follower, step)
        self.folded = stored(self.state)
        assert stored(self.follower) == self.folded


@pytest.mark.parametrize("table", ALL_TABLES)
@pytest.mark.parametrize("seed", range(2))
def test_after_every_step_the_journal_folds_to_the_live_state(table, seed, monkeypatch):
    monkeypatch.setattr(rooms, "Room", FollowedRoom)
    load_examples(monkeypatch)

    *_, room = random_life(table, seed)

    assert room.room.follower.seq == room.state.seq > 100


def test_a_rule_that_changes_the_state_itself_is_found_out(monkeypatch):
    monkeypatch.setattr(rooms, "Room", FollowedRoom)
    room = Bench().begin()

    room.state.seats.at(0).timeouts += 1

    with pytest.raises(AssertionError, match="no record"):
        room.move(0)


def test_every_record_of_a_room_has_a_fold_of_its_own():
    assert {*get_args(records.RoomRecord)} <= FOLDS.keys()


def test_no_two_parts_of_a_state_store_a_field_under_one_name():
    state = Bench().begin().state
    parts = state.seats, state.match, state.round, state.clocks

    fields = sum(len(each.__struct_fields__) for each in (state, *parts)) - len(parts)

    assert len(fields_of(state)) == fields

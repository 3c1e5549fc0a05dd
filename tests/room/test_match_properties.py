"""What must hold after every step of a match, whoever comes, goes, sits out or dawdles."""

import json
import re

import pytest
from msgspec import convert

from cardhall_client import mirror
from cardhall_client.decoding import read_event
from cardhall_engine.registry import GAMES
from cardhall_engine.visibility import view_for
from cardhall_protocol.messages import Snapshot
from cardhall_server.room import serialization
from cardhall_server.room.rules import clocks
from cardhall_server.room.summary import summary_of
from support.lives import TABLES, load_examples, random_life
from support.rooms import PLAYERS, on_the_wire

every_table = pytest.mark.parametrize("table", TABLES)
seeds = pytest.mark.parametrize("seed", range(4))


@pytest.fixture(autouse=True)
def _examples(monkeypatch):
    load_examples(monkeypatch)


@every_table
@seeds
def test_the_journal_gives_the_live_state_and_the_table_never_stalls(table, seed):
    for number, room in enumerate(random_life(table, seed)):
        state = room.state
        if number % 40 == 0:
            steps = [step.data for step in room.journal]
            whole = serialization.restore(room.first_checkpoint, steps)
            # A prompt's default comes back from the store without its class.
            assert on_the_wire(whole) == on_the_wire(room.restored()) == on_the_wire(state)
        timed_match = state.seats_are_held and state.options.next_round_seconds
        if state.clocks.paused_ms is None and (state.round.playing or timed_match):
            assert clocks.due_ms(room.room) is not None


@every_table
@seeds
def test_without_the_game_the_journal_gives_the_live_states_summary(table, seed, monkeypatch):
    *_, room = random_life(table, seed, turns=250)
    latest = serialization.encode_checkpoint(room.state)
    monkeypatch.delitem(GAMES, room.state.game_name)

    folded = summary_of(room.first_checkpoint, [step.data for step in room.journal])

    assert folded == summary_of(latest, [])


@every_table
@seeds
def test_a_snapshot_equals_the_one_built_from_events(table, seed):
    built = {}
    for room in random_life(table, seed, turns=250):
        members = {None, *(occupant.player for _, occupant in room.state.seats.humans())}
        built = {viewer: state for viewer, state in built.items() if viewer in members}
        for viewer in members:
            fresh = room.snapshot(viewer)
            state = built.setdefault(viewer, mirror.typed(convert(fresh, Snapshot)))
            for step in room.steps(viewer, since=state.seq):
                state.seq, state.epoch = step["seq"], step["epoch"]
                for event in step["events"]:
                    mirror.fold(state, read_event(state.game, event, state.game_id))

            built_snapshot = on_the_wire(state)
            if state.offer:
                built_snapshot["offer"] = state.offer.fields
            assert built_snapshot == fresh


@every_table
@seeds
def test_a_match_has_its_rounds_in_order_and_their_scores_as_its_totals(table, seed):
    *_, room = random_life(table, seed)
    number, rounds = 1, []
    finished = [sealed.finished for sealed in room.journal if sealed.finished]
    for event in (event for step in room.steps() for event in step["events"]):
        if event["t"] == "round_over":
            rounds.append(event)
            assert (event["match"], event["match_round"]) == (number, len(rounds))
        elif event["t"] == "match_over":
            assert (event["match"], event["totals"]) == (number, rounds[-1]["totals"])
            if room.state.has_end:
                scores = zip(*(each["scores"] for each in rounds), strict=True)
                assert event["totals"] == list(map(sum, scores))
                assert all(each["players"] == event["players"] for each in rounds)
            ranks = [rank for rank in event["ranks"] if rank]
            gave_up = next(each.over.left for each in finished if each.over.id == event["id"])
            assert all(event["ranks"][seat] == max(ranks) for seat in gave_up)
            for seat in {*event["left"]} - {*gave_up}:
                assert event["totals"][seat] == -room.state.options.stack
            number, rounds = number + 1, []
    assert room.seen("round_over")


@pytest.mark.parametrize("table", ["hearts", "spades", "holdem", "ring"])
@seeds
def test_nobody_is_told_a_card_that_the_rules_hide(table, seed):
    known, read = {}, 0
    for room in random_life(table, seed):
        for sealed in room.journal[read:]:
            read += 1
            for viewer in (*PLAYERS, "eve", None):
                cards = known.setdefault(viewer, set())
                before = cards.copy()
                learn(cards, sealed.step, viewer, room.state.game_name)
                assert cards_in(room.steps(viewer, since=read - 1)[0]) <= cards | before
        if room.state.round.pool:
            for viewer, cards in known.items():
                seat = room.state.seats.seat_of(viewer)
                if seat is not None and room.state.round.pool.players[seat] == viewer:
                    # One who comes back is shown what the bot did with the hand meanwhile.
                    cards |= cards_in(view_for(room.state.round.table, seat))
                assert cards_in(room.snapshot(viewer) | {"last_round": None}) <= cards


def learn(cards, step, viewer, game):
    """From the journal's own records, not from what was sent."""
    for record in step.records:
        match record.__struct_config__.tag:
            case ".pool":
                cards.clear()
                if viewer in record.players:
                    cards.update(record.deal.hands[record.players.index(viewer)])
            case "cards_received" if step.players[record.seat] == viewer:
                cards.update(record.cards)
            case "played" | "dealt" | "showed":
                cards |= cards_in(record)
            case "round_over" if game != "holdem":
                cards |= cards_in(record)


def cards_in(message):
    return set(re.findall(r'"([A2-9TJQK][SHDC])"', json.dumps(on_the_wire(message))))

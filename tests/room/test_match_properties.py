"""What must hold after every step of a match, whoever comes, goes, sits out or dawdles."""

import json
import re
from contextlib import suppress
from random import Random

import pytest
from msgspec import convert

import colours
import gin_rummy
from cardhall_client import mirror
from cardhall_client.decoding import read_event
from cardhall_engine.registry import GAMES
from cardhall_engine.visibility import view_for
from cardhall_protocol.errors import Refused
from cardhall_protocol.messages import Snapshot
from cardhall_server.room import serialization
from cardhall_server.room.rules import clocks, seating
from support.rooms import PLAYERS, Bench, on_the_wire

BLINDS = {"stack": 40, "small_blind": 5, "big_blind": 10}
TABLES = {
    "hearts": ("hearts", {"target": 10}),
    "spades": ("spades", {"match_rounds": 2}),
    "holdem": ("holdem", {"seats": 4, "min_seats": 2, **BLINDS}),
    "ring": ("holdem", {"seats": 4, "min_seats": 2, "ring": True, **BLINDS}),
    "paodekuai": ("paodekuai", {"hand_size": 2, "match_rounds": 3}),
    "endless": ("paodekuai", {"hand_size": 2}),
    "colours": ("colours", {"match_rounds": 2}),
    "gin_rummy": ("gin_rummy", {"target": 10}),
}
every_table = pytest.mark.parametrize("table", TABLES)
seeds = pytest.mark.parametrize("seed", range(4))


@pytest.fixture(autouse=True)
def _examples(monkeypatch):
    for game in colours.GAME, gin_rummy.GAME:
        monkeypatch.setitem(GAMES, game.name, game)


def random_life(table, seed, turns=400):
    """Yields a room after each thing that happens to it."""
    random = Random(seed)
    game, options = TABLES[table]
    pace = {
        "on_leave": "forfeit" if seed % 2 and table != "ring" else "bot",
        "next_round_seconds": random.choice([0, 5]),
        "pause_seconds": random.choice([0, 1]),
    }
    room = Bench(game, seed=seed, bot_seconds=1, **options, **pace)
    for _ in range(turns):
        with suppress(Refused):
            do_something(room, random)
        yield room


def do_something(room, random):
    state, chance = room.state, random.random()
    here = [seat for seat, occupant in state.humans() if occupant.connected]
    asked = [each for each in (*state.prompts.items(), *state.offers.items()) if each[0] in here]
    if not here or chance < (0.03 if state.playing or all(state.seats) else 0.4):
        room.sit(random.choice([*PLAYERS, "eve"]), ready=random.random() < 0.5)
    elif not (state.playing or all(state.seats)) and chance < 0.45:
        room.add_bot()
    elif chance > 0.99:
        room.leave(random.choice(here))
    elif chance > 0.98:
        room.disconnect(random.choice(here))
    elif chance > 0.97:
        room.restart(random.uniform(0, 100), connected=random.sample(PLAYERS, 3))
    elif chance > 0.95:
        seating.sit_out(room.room, random.choice(here), out=random.random() < 0.4)
    elif not state.playing and chance < 0.85:
        room.ready(random.choice(here), entropy=random.randbytes(32).hex())
    elif chance > 0.92 or not asked:
        room.wait(random.uniform(0, 25 if asked else 4))
    else:
        seat, prompt = random.choice(asked)
        if move := room.room.bots.choose("normal", state.table, seat, prompt, random):
            room.move(seat, move, prompt.prompt)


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
        timed_match = state.match and state.has_end and state.options.next_round_seconds
        if state.paused_ms is None and (state.playing or timed_match):
            assert clocks.due_ms(room.room) is not None


@every_table
@seeds
def test_a_snapshot_equals_the_one_built_from_events(table, seed):
    built = {}
    for room in random_life(table, seed, turns=250):
        members = {None, *(occupant.player for _, occupant in room.state.humans())}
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
        if room.state.pool:
            for viewer, cards in known.items():
                seat = room.state.seat_of(viewer)
                if seat is not None and room.state.pool.players[seat] == viewer:
                    # One who comes back is shown what the bot did with the hand meanwhile.
                    cards |= cards_in(view_for(room.state.table, seat))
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

"""What must hold after every step of any game, whoever comes, goes, dawdles or errs."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import convert

from cardhall_client import mirror
from cardhall_client.decoding import read_event
from cardhall_engine.cards import RANKS, deck_of
from cardhall_engine.registry import GAMES
from cardhall_engine.visibility import view_for
from cardhall_protocol.errors import Refused
from cardhall_protocol.messages import Snapshot
from cardhall_server.room import serialization
from support.rooms import PLAYERS, Bench, on_the_wire

# The games with matches are in test_match_properties.py.
every_game = pytest.mark.parametrize("game", ["bluff", "paodekuai", "doudizhu"])
seeds = st.integers(0, 2**32)
few = settings(max_examples=12)


def random_life(game, seed, turns=400):
    """Yields a room after each thing that happens to it."""
    random = Random(seed)
    room = Bench(game, seed=seed, on_leave=random.choice(["end", "bot"]), bot_seconds=1)
    yield room
    for _ in range(turns):
        with suppress(Refused):
            do_something(room, random)
        yield room


def do_something(room, random):
    state, chance = room.state, random.random()
    here = [seat for seat, occupant in state.seats.humans() if occupant.connected]
    asked = [seat for seat in here if seat in state.round.prompts]
    if not here or (not all(state.seats.occupants) and chance < 0.8) or chance < 0.03:
        room.sit(random.choice([*PLAYERS, "eve"]), ready=random.random() < 0.5)
    elif not all(state.seats.occupants):
        room.add_bot()
    elif chance < 0.035:
        room.leave(random.choice(here))
    elif chance < 0.05:
        room.disconnect(random.choice(here))
    elif chance < 0.06:
        room.restart(random.uniform(0, 100), connected=random.sample(PLAYERS, 3))
    elif not state.round.playing and chance > 0.1:
        room.ready(random.choice(here), entropy=random.randbytes(32).hex())
    elif chance < 0.1 or not asked:
        room.wait(random.uniform(0, 12))
    else:
        seat = random.choice(asked)
        room.move(seat, random_move(room, seat, random))


def random_move(room, seat, random):
    state = room.state
    if random.random() < 0.8:
        return state.game.bots["normal"](
            view_for(state.round.table, seat), state.round.prompts[seat], random
        )
    cards = random.choices([*state.round.table.hands[seat], "AS"], k=random.randrange(4))
    t = random.choice(["play", "play", "pass", "object"])
    return {"t": t, "cards": cards, "claim": random.choice(RANKS)}


@every_game
@few
@given(seeds)
def test_every_card_is_in_exactly_one_place(game, seed):
    for room in random_life(game, seed):
        table = room.state.round.table
        if table is None:
            continue
        places = [
            *table.hands,
            table.kitty if game == "doudizhu" else room.state.round.pool.deal.kitty,
        ]
        if game == "bluff":
            broomed, pile = broomed_cards(room)
            places += [table.pile, broomed]
            assert (table.pile, table.view.broomed) == (pile, len(broomed))
        else:
            places += table.view.played

        assert sorted(sum(places, ())) == sorted(deck_of(room.state.options.deck_size))
        assert table.view.counts == tuple(map(len, table.hands))


def broomed_cards(room):
    """The table doesn't keep them, so they are worked out from the round's records."""
    broomed, pile = (), ()
    for record in (record for sealed in room.journal for record in sealed.step.records):
        match record.__struct_config__.tag:
            case ".pool":
                broomed, pile = (), ()
            case "played":
                pile += record.cards
            case "objected":
                pile = ()
            case "broomed":
                broomed, pile = broomed + pile, ()
    return broomed, pile


@every_game
@few
@given(seeds)
def test_folding_the_journal_gives_the_live_state(game, seed):
    for number, room in enumerate(random_life(game, seed, turns=700)):
        if number % 50 == 0:
            whole = serialization.restore(
                room.first_checkpoint, [step.data for step in room.journal]
            )
            assert whole == room.restored() == room.state


@every_game
@few
@given(seeds)
def test_a_snapshot_equals_the_one_built_from_events(game, seed):
    built = {}
    for room in random_life(game, seed):
        members = {None, *(occupant.player for _, occupant in room.state.seats.humans())}
        built = {viewer: state for viewer, state in built.items() if viewer in members}
        for viewer in members:
            fresh = room.snapshot(viewer)
            state = built.setdefault(viewer, mirror.typed(convert(fresh, Snapshot)))
            for step in room.steps(viewer, since=state.seq):
                state.seq, state.epoch = step["seq"], step["epoch"]
                for event in step["events"]:
                    mirror.fold(state, read_event(game, event))

            assert on_the_wire(state) == fresh


@every_game
@few
@given(seeds)
def test_what_a_seat_receives_does_not_depend_on_cards_hidden_from_it(game, seed):
    """Play a round, then again with the cards that one member never saw changing places."""
    random = Random(seed)
    options = GAMES[game].options()
    deck = random.sample(deck_of(options.deck_size), options.deck_size)
    viewer = random.choice([*PLAYERS[: options.seats], None])

    def deal(swap):
        cards = [swap.get(card, card) for card in deck]
        hands = [cards[n : options.cards_dealt : options.seats] for n in range(options.seats)]
        room = Bench(game, hands, kitty=cards[options.cards_dealt :], reveal=False, first=0)
        return room.begin()

    room, script, received = deal({}), [], []
    for _ in range(random.randrange(10, 80)):
        if room.state.round.playing:
            seat = random.choice(list(room.state.round.prompts))
            bot, prompt = room.state.game.bots["normal"], room.state.round.prompts[seat]
            script.append(
                (seat, on_the_wire(bot(view_for(room.state.round.table, seat), prompt, random)))
            )
            room.move(*script[-1])
            received.append(room.snapshot(viewer))

    # What the rules show is worked out from the journal's own records, not from what was sent.
    shown = set(shown_by_the_rules(room, viewer))
    hidden = [card for card in deck if card not in shown]
    swap = dict(zip(hidden, random.sample(hidden, len(hidden)), strict=True))
    other = deal(swap)
    for (seat, move), snapshot in zip(script, received, strict=True):
        other.move(
            seat, {**move, "cards": [swap.get(card, card) for card in move.get("cards", ())]}
        )
        assert other.snapshot(viewer) == snapshot
    assert other.steps(viewer) == room.steps(viewer)


def shown_by_the_rules(room, viewer):
    seat = PLAYERS.index(viewer) if viewer else None
    for record in (record for sealed in room.journal for record in sealed.step.records):
        match record.__struct_config__.tag:
            case ".pool" if viewer:
                yield from record.deal.hands[seat]
            case "played" if room.state.game_name != "bluff":
                yield from record.cards
            case "landlord":
                yield from record.kitty
            case "objected":
                yield from record.taken if record.loser == seat else record.cards

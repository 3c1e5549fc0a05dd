"""Rooms of many games to which anything may happen, as a seed says."""

from contextlib import suppress
from random import Random

import gin_rummy
from cardhall_engine.registry import GAMES
from cardhall_protocol.errors import Refused
from cardhall_server.room.rules import readiness
from support import colours
from support.rooms import PLAYERS, Bench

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
ALL_TABLES = TABLES | {"bluff": ("bluff", {}), "doudizhu": ("doudizhu", {})}


def load_examples(monkeypatch):
    for game in colours.GAME, gin_rummy.GAME:
        monkeypatch.setitem(GAMES, game.name, game)


def random_life(table, seed, turns=400):
    """Yields a room after each thing that happens to it."""
    random = Random(seed)
    game, options = ALL_TABLES[table]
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
    here = [seat for seat, occupant in state.seats.humans() if occupant.connected]
    round = state.round
    asked = [each for each in (*round.prompts.items(), *round.offers.items()) if each[0] in here]
    if not here or chance < (0.03 if round.playing or all(state.seats.occupants) else 0.4):
        room.sit(random.choice([*PLAYERS, "eve"]), ready=random.random() < 0.5)
    elif not (round.playing or all(state.seats.occupants)) and chance < 0.45:
        room.add_bot()
    elif chance > 0.99:
        room.leave(random.choice(here))
    elif chance > 0.98:
        room.disconnect(random.choice(here))
    elif chance > 0.97:
        room.restart(random.uniform(0, 100), connected=random.sample(PLAYERS, 3))
    elif chance > 0.95:
        readiness.sit_out(room.room, random.choice(here), out=random.random() < 0.4)
    elif not round.playing and chance < 0.85:
        room.ready(random.choice(here), entropy=random.randbytes(32).hex())
    elif chance > 0.92 or not asked:
        room.wait(random.uniform(0, 25 if asked else 4))
    else:
        seat, prompt = random.choice(asked)
        if move := room.room.bots.choose("normal", round.table, seat, prompt, random):
            room.move(seat, move, prompt.prompt)

"""Plays one round as a room would, and checks the game after every move."""

from collections import Counter
from functools import cache, reduce
from operator import or_
from random import Random
from typing import Any

from msgspec import ValidationError, json, msgpack, structs

from cardhall_engine import selfplay
from cardhall_engine.bots import Bots
from cardhall_engine.checking.fault import Fault
from cardhall_engine.checking.leaks import LeakDetector, list_cards
from cardhall_engine.errors import IllegalMove
from cardhall_engine.game import Game
from cardhall_engine.messages import Event, Move, Prompt, Seat
from cardhall_engine.move_search import find_move
from cardhall_engine.options import Options
from cardhall_engine.parsing import default_of, moves_of

_CHECKPOINT_MOVES = 8


class Playthrough:
    """One seeded round that `check` plays, which raises `Fault` at the first bug."""

    def __init__(self, game: Game, options: Options, seed: int, random: Random) -> None:
        self._game, self._options, self._seed, self._random = game, options, seed, random
        self._history: list[tuple[Seat, Move, list[Event]]] = []
        self._setup_lines: list[str] = [f"options: {_differing_fields(options, game.options())}"]
        self.seen_types: set[type] = set()
        self._bots = Bots(game)
        self._levels = [random.choice(game.levels), *game.levels[:1] * (options.seats - 1)]
        random.shuffle(self._levels)
        # A table of absent players must come to an end too.
        self._all_absent = seed % 10 == 1

    def run(self, most_moves: int) -> None:
        try:
            self._begin()
            while len(self._history) < most_moves and not self._move():
                pass
            if len(self._history) == selfplay.MOST_MOVES:
                who = "all echo the default" if self._all_absent else "bots play"
                raise Fault("endless", f"When {who}, a round goes on past {most_moves:,} moves.")
            self._leak_detector.compare_with_another_deal(self._history, self._random)
        except Fault as fault:
            raise self._with_story(fault) from None
        except Exception as error:
            raise self._with_story(Fault("crash", f"{type(error).__name__}: {error}")) from error

    def _begin(self) -> None:
        game, options, random = self._game, self._options, self._random
        winners = tuple(random.sample(range(options.seats), random.randint(0, 1)))
        deal = selfplay.deal(game, options, random, len(winners) + 1, winners)
        self._setup_lines += (
            f"seat {n} holds {' '.join(hand)}" for n, hand in enumerate(deal.hands)
        )
        self._table = game.table.begin(deal, options)
        # As another node would have it: made of nothing but what was stored.
        self._replica = game.table.begin(deal, options)
        self._dealt = Counter(sum(deal.hands, deal.kitty))
        # A game may have no use for the kitty. If it keeps a part, it has to keep it all.
        in_hands = Counter(sum(deal.hands, ()))
        keeps_kitty = (Counter(list_cards(self._table)) & self._dealt) - in_hands
        self._in_play = self._dealt if keeps_kitty else in_hands
        self._leak_detector = LeakDetector(game, deal, options, random)
        self._check_invariants([])

    def _move(self) -> bool:
        """Play one move, and return whether it ended the round."""
        table = self._table
        seat, prompt = selfplay.pick_responder(self._prompts, self._random)
        move = self._choose(seat, prompt)
        try:
            events = table.decide(seat, move)
        except IllegalMove as refusal:
            bot = f"The {self._levels[seat]} bot's move, {_format(move)},"
            raise Fault("crash", f"{bot} is refused: {refusal}") from None
        if not isinstance(events, list) or any(type(e) not in self._game.events for e in events):
            raise Fault("crash", f"`decide` must give a list of the game's `events`, not {events}.")
        self._history.append((seat, move, events))
        self.seen_types.update(map(type, (move, *events)))
        for event in events:
            table.evolve(event)
        self._bots.hear(events)
        return self._check_invariants(events)

    def _choose(self, seat: Seat, prompt: Prompt) -> Move:
        chance = self._random.random()
        if self._all_absent or chance < 0.1:
            return default_of(self._game, prompt)
        if chance < 0.25:
            # A client may name any card, and the game must be ready for that.
            hand = self._table.hands[seat] if chance < 0.22 else tuple(self._dealt)
            t = self._random.choice(prompt.moves)
            if move := find_move(self._game, self._table, seat, prompt, t, hand, self._random):
                return move
        return self._bots.choose(self._levels[seat], self._table, seat, prompt, self._random)

    def _check_invariants(self, events: list[Event]) -> bool:
        table = self._table
        result = table.result() if self._history else None
        self._prompts = [] if result else table.prompts()
        if not (result or any(prompt.to for prompt in self._prompts)):
            raise Fault("endless", "The round has no result, and nobody is asked to move.")
        if result and len(result.scores) != self._options.seats:
            raise ValueError("a result needs a score for each seat")
        self._check_defaults()
        self._check_cards()
        self._check_replay(events)
        self._leak_detector.check_step(table, events, self._prompts)
        return result is not None

    def _check_defaults(self) -> None:
        for prompt in self._prompts:
            if unknown := set(prompt.moves) - moves_of(self._game).keys():
                raise ValueError(
                    f"a prompt's `moves` is a tuple of tags, and {min(unknown)!r} is none"
                )
            if type(prompt) not in self._game.prompts:
                raise ValueError(f"{type(prompt).__name__} is not among the game's `prompts`")
            try:
                default = default_of(self._game, prompt)
                if default.__struct_config__.tag not in prompt.moves:
                    raise IllegalMove("wrong_move", "It is not among the prompt's `moves`.")
                for seat in prompt.to:
                    self._table.decide(seat, default)
            except (IllegalMove, ValidationError, AttributeError) as refusal:
                whose = f"Seat {prompt.to[0]}'s default, {_format(prompt.default)},"
                raise Fault("illegal_default", f"{whose} is refused: {refusal}") from None

    def _check_cards(self) -> None:
        table = self._table
        if lost := self._in_play - Counter(list_cards(table)):
            advice = "Keep cards that leave the game in a field of the table."
            raise Fault("lost_card", f"{' '.join(sorted(lost))} went nowhere. {advice}")
        held = [card for hand in table.hands for card in hand]
        if len(self._dealt.keys() & held) < len(held) and (extra := Counter(held) - self._dealt):
            raise Fault("lost_card", f"The hands hold more of {' '.join(extra)} than was dealt.")
        if (counts := tuple(map(len, table.hands))) != table.view.counts:
            shown = f"the view's `counts` are {table.view.counts}"
            raise Fault("lost_card", f"The hands have {counts} cards, but {shown}.")

    def _check_replay(self, events: list[Event]) -> None:
        try:
            for event in _journal_decoder(self._game).decode(
                msgpack.encode([*events, *self._prompts])
            ):
                if not isinstance(event, Prompt):
                    self._replica.evolve(event)
            if len(self._history) % _CHECKPOINT_MOVES == 0:
                self._replica = msgpack.decode(msgpack.encode(self._replica), type=self._game.table)
        except (ValidationError, TypeError) as error:
            raise Fault("journal", f"What was stored can't be read back: {error}.") from None
        if self._replica != self._table:
            name, value = next(iter(_differing_fields(self._table, self._replica).items()))
            stored = getattr(self._replica, name)
            both = f"`{name}` is {value!r:.200}, but from the store {stored!r:.200}"
            advice = "Change the table in `evolve` alone, and hold to its fields' types."
            raise Fault("journal", f"{both}. {advice}")

    def _with_story(self, fault: Fault) -> Fault:
        fault.seed, fault.moves = self._seed, fault.moves or len(self._history)
        fault.story = self._setup_lines + [
            f"seat {seat}: {_format(move)} -> {'; '.join(map(_format, events))}"
            for seat, move, events in self._history[: fault.moves]
        ]
        return fault


@cache
def _journal_decoder(game: Game) -> msgpack.Decoder[Any]:
    return msgpack.Decoder(list[reduce(or_, (*game.events, *game.prompts))])  # type: ignore[misc]


def _differing_fields(one: Any, other: Any) -> dict[str, Any]:
    return {
        name: value for name, value in structs.asdict(one).items() if value != getattr(other, name)
    }


def _format(message: Any) -> str:
    return json.format(json.encode(message, enc_hook=repr), indent=0).decode().replace('"', "")

"""The rules for tricks, which all climbing games share.

A seat leads any combination, the others beat it or pass, and the last to play leads again when all
others have passed.
"""

from itertools import islice

from cardhall_engine.cards import Cards, without
from cardhall_engine.errors import IllegalMove
from cardhall_engine.game import Table
from cardhall_engine.games.climbing.combos import combo_of
from cardhall_engine.games.climbing.hints import plays
from cardhall_engine.games.climbing.messages import Play, Played, TrickWon, YourTurn
from cardhall_engine.games.climbing.view import ClimbingView
from cardhall_engine.messages import Event, Move, Pass, Passed, Prompt, Seat

MOST_HINTS = 10
TRICKS = (
    "Ranks rise from 3 to king, then ace, then 2. Suits don't count.\n"
    "The leader plays a single, a pair, a trio (alone, or with a single or a pair), a straight of "
    "five or more, three or more pairs in a row, two or more trios in a row (alone, or with a "
    "single or a pair for each), or four alike with two singles or two pairs. A run ends at ace.\n"
    "In turn, play a higher one of the same kind and size, or pass. Four alike are a bomb, which "
    "beats any other kind.\n"
    "When all the others have passed, the last to play leads again."
)


class ClimbingTable(Table[ClimbingView], kw_only=True):
    """The base class for the table of a climbing game, with the rules for tricks.

    A game adds its deal, its opener and its scores.
    """

    def prompts(self) -> list[Prompt]:
        seat, standing = self.view.turn, self.view.to_beat
        assert seat is not None
        to_beat = None if standing is None else standing.cards
        combo = None if to_beat is None else combo_of(to_beat)
        hints = tuple(islice(plays(self.hands[seat], combo), MOST_HINTS))
        return [
            YourTurn(
                to=(seat,),
                moves=("play", "pass") if to_beat else ("play",),
                default=Pass() if to_beat else Play(hints[0]),
                to_beat=to_beat,
                hints=hints,
            )
        ]

    def decide(self, seat: Seat, move: Move) -> list[Event]:
        if type(move) is Play:
            return [self._play(seat, move.cards)]
        standing = self.view.to_beat
        if standing is None:
            raise IllegalMove("must_lead", "You lead this trick: play any combination.")
        if self.view.after(seat) == standing.seat:
            return [Passed(seat), TrickWon(standing.seat)]
        return [Passed(seat)]

    def _play(self, seat: Seat, cards: Cards) -> Played:
        without(self.hands[seat], cards)
        combo = combo_of(cards)
        if combo is None:
            raise IllegalMove(
                "not_a_combination",
                f"{' '.join(cards) or 'An empty play'} is not a combination. "
                "The prompt's `hints` are plays that you can make.",
            )
        standing = self.view.to_beat
        if standing and (to_beat := combo_of(standing.cards)) and not combo.beats(to_beat):
            answer = (
                "a higher bomb"
                if to_beat.shape.explosive
                else "a higher one of that size or a bomb"
            )
            raise IllegalMove(
                "too_low",
                f"Beat the {standing.combo} {' '.join(standing.cards)} with {answer}, or pass.",
            )
        return Played(seat, cards, combo.shape.name)

    def evolve(self, event: Event) -> None:
        self.view.apply(event)
        if type(event) is Played:
            self.hands[event.seat] = without(self.hands[event.seat], event.cards)

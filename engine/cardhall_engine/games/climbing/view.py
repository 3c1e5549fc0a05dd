"""What a member sees of a climbing game, and how play moves around the table."""

from msgspec import Struct

from cardhall_engine.cards import Cards
from cardhall_engine.game import View, with_item
from cardhall_engine.games.climbing.messages import Played, TrickWon
from cardhall_engine.messages import Event, Passed, Seat


class ToBeat(Struct, frozen=True):
    """The latest play of the trick, which the next play must beat."""

    seat: Seat
    cards: Cards
    combo: str


class ClimbingView(View, kw_only=True):
    """What one player or spectator sees of a round of a climbing game.

    `trick` has, for each seat, its last play in this trick: empty for a pass, None for none.
    """

    to_beat: ToBeat | None = None
    trick: tuple[Cards | None, ...] = ()
    played: tuple[Cards, ...] = ()

    def __post_init__(self) -> None:
        self.trick = self.trick or (None,) * len(self.counts)
        self.played = self.played or ((),) * len(self.counts)

    def apply(self, event: Event) -> None:
        if type(event) is Passed:
            self.trick = with_item(self.trick, event.seat, ())
            self.turn = self.after(event.seat)
        elif type(event) is Played:
            seat, cards = event.seat, event.cards
            self.put_down(seat, len(cards), cards)
            self.to_beat = ToBeat(seat, cards, event.combo)
            self.trick = with_item(self.trick, seat, cards)
            self.played = with_item(self.played, seat, self.played[seat] + cards)
            self.turn = self.after(seat)
        elif type(event) is TrickWon:
            self.to_beat, self.trick = None, (None,) * len(self.counts)
            self.turn = event.seat

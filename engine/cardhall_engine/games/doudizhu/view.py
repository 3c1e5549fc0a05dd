"""What a member sees of Dou Dizhu: the auction, and then the tricks."""

from cardhall_engine.cards import Cards
from cardhall_engine.game import with_item
from cardhall_engine.games.climbing import ClimbingView, Played
from cardhall_engine.games.climbing.combos import BOMB, ROCKET
from cardhall_engine.games.doudizhu.messages import BidMade, Landlord
from cardhall_engine.messages import Event, Passed, Seat


class DouDizhuView(ClimbingView, kw_only=True):
    """What one player or spectator sees of a round of Dou Dizhu.

    `bid` is the highest so far, and `calls` each seat's last: 0 for a pass, None for none yet.

    `kitty` is empty until the auction ends. `turns` has every turn since then, the landlord's
    first, and empty for a pass. `bombs` counts the rocket too.
    """

    phase: str = "auction"
    bid: int = 0
    calls: tuple[int | None, ...] = (None, None, None)
    landlord: Seat | None = None
    kitty: Cards = ()
    turns: tuple[Cards, ...] = ()
    bombs: int = 0

    def apply(self, event: Event) -> None:
        if self.landlord is None:
            self._follow_auction(event)
            return
        super().apply(event)
        if type(event) is Passed:
            self.turns += ((),)
        elif type(event) is Played:
            self.turns += (event.cards,)
            self.bombs += event.combo in (BOMB.name, ROCKET.name)

    def _follow_auction(self, event: Event) -> None:
        match event:
            case Passed():
                self._call(event.seat, 0)
            case BidMade():
                self.bid = event.points
                self._call(event.seat, event.points)
            case Landlord():
                self.phase, self.landlord, self.turn = "playing", event.seat, event.seat
                self.kitty = event.kitty
                self.pick_up(event.seat, len(event.kitty), event.kitty)

    def _call(self, seat: Seat, points: int) -> None:
        self.calls = with_item(self.calls, seat, points)
        self.turn = self.after(seat)

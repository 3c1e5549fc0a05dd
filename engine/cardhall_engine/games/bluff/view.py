"""What a member sees of a round of Bluff, and how play moves around the table."""

from msgspec import Struct

from cardhall_engine.cards import RANKS, Rank
from cardhall_engine.game import View
from cardhall_engine.games.bluff.messages import Accepted, Broomed, Objected, Played
from cardhall_engine.messages import Event, Passed, Seat


class LastPlay(Struct, frozen=True):
    """Who made the latest play on the pile, and with how many cards."""

    seat: Seat
    count: int


class BluffView(View, kw_only=True):
    """What one player or spectator sees of a round of Bluff.

    While objections are open, `turn` is the seat that follows if all accept.
    """

    decks: int = 1
    claims: str = "same"
    phase: str = "master"
    claim: Rank | None = None
    pile: int = 0
    broomed: int = 0
    plays: int = 0
    last_play: LastPlay | None = None
    accepted: tuple[Seat, ...] = ()
    passed: tuple[Seat, ...] = ()

    def __post_init__(self) -> None:
        if self.ascending and self.phase == "master":
            self.phase = "following"

    @property
    def ascending(self) -> bool:
        return self.claims == "ascending"

    @property
    def claim_due(self) -> Rank | None:
        """What the next play must claim, if it may not choose."""
        return RANKS[self.plays % len(RANKS)] if self.claims == "ascending" else self.claim

    def apply(self, event: Event) -> None:
        if type(event) is Accepted:
            self.accepted += (event.seat,)
            if len(self.accepted) == len(self.counts) - 1:
                self.phase = "following"
        elif type(event) is Played:
            self.put_down(event.seat, event.count, event.cards)
            self.phase, self.turn = "objections", self.after(event.seat)
            self.claim, self.pile = event.claim, event.pile
            self.last_play = LastPlay(event.seat, event.count)
            self.accepted = self.passed = ()
            self.plays += 1
        elif type(event) is Passed:
            self.passed += (event.seat,)
            self.turn = self.after(event.seat)
        elif type(event) is Objected:
            self.pick_up(event.loser, event.count, event.taken)
            if not self.ascending:
                self.turn = event.seat if event.bluff else event.against
            self._clear_pile()
        elif type(event) is Broomed:
            self.broomed += event.count
            self._clear_pile()

    def _clear_pile(self) -> None:
        self.phase = "following" if self.ascending else "master"
        self.claim, self.pile, self.last_play = None, 0, None
        self.accepted = self.passed = ()

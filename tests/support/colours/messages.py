"""The moves, prompt, events and view of Colours."""

from typing import Annotated

import cardhall_engine as hall
from cardhall_engine import Card, Cards, FaceUp, Seat, SeenBy
from support.colours.cards import Colour


class Play(hall.Move, tag="play"):
    """Play a card in turn. A wild one names a `colour`, and `call` calls a last card with it."""

    card: Card
    colour: Colour | None = None
    call: bool = False


class Draw(hall.MidTurnMove, tag="draw"):
    """Draw a card, and then play it or pass."""


class JumpIn(hall.Move, tag="jump_in"):
    """Play the twin of the top card, out of turn."""

    card: Card
    call: bool = False


class Call(hall.Move, tag="call"):
    """Call one's last card."""


class Catch(hall.Move, tag="catch"):
    """Catch the seat that has not called its last card."""


class YourTurn(hall.YourTurn, tag="your_turn", kw_only=True):
    """A seat's turn, with the cards that it may play."""

    playable: Cards


class Offer(hall.Offer, tag="offer", kw_only=True):
    """What a seat may do out of turn while `top` is the top card. The next card ends it."""

    top: Annotated[Card, FaceUp]


class Played(hall.Event, tag="played"):
    """A seat played a card, in turn or not. `colour` is now in play."""

    seat: Seat
    card: Annotated[Card, FaceUp]
    colour: Colour
    jumped_in: bool = False


class Drew(hall.Event, tag="drew"):
    """A seat drew a card in its turn."""

    seat: Seat
    cards: Annotated[Cards, SeenBy("seat")] = ()


class Penalised(hall.Event, tag="penalised"):
    """A seat was made to draw `count` cards."""

    seat: Seat
    count: int
    cards: Annotated[Cards, SeenBy("seat")] = ()


class Called(hall.Event, tag="called"):
    """A seat called its last card."""

    seat: Seat


class Caught(hall.Event, tag="caught"):
    """A seat was caught before it had called."""

    seat: Seat
    by: Seat


class View(hall.View, kw_only=True):
    """What everyone sees. `order` has the seats in the order of play.

    `uncalled` is the seat that can be caught.
    """

    top: Annotated[Card, FaceUp]
    colour: Annotated[Colour, FaceUp]
    stock: int
    order: tuple[Seat, ...]
    uncalled: Seat | None = None

    def after(self, seat: Seat) -> Seat:
        return self.order[(self.order.index(seat) + 1) % len(self.order)]

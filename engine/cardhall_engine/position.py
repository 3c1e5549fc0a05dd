"""A game with no room around it, for a studio's tests."""

from random import Random
from typing import Any

from cardhall_engine.cards import Cards
from cardhall_engine.errors import IllegalMove
from cardhall_engine.game import Deal, Game, Result
from cardhall_engine.match import hand_sizes, ranks_of
from cardhall_engine.messages import Event, Offer, Pause, Prompt, Seat, Shuffle, Shuffled, tag_of
from cardhall_engine.parsing import read_move, read_options
from cardhall_engine.visibility import view_for


class Position:
    """A match whose hands a test chooses: `Position(GAME, "4H", "3C 4C", kitty="9S", target=50)`.

    With no hands, the deal is shuffled by `seed`. Other keywords are the game's options. `match`
    has values for fields of the game's `Match`. Pauses take no time.
    """

    def __init__(
        self,
        game: Game,
        *hands: str,
        kitty: str = "",
        first: Seat | None = None,
        match: dict[str, Any] | None = None,
        seed: int = 0,
        **options: Any,
    ) -> None:
        self._game, self._random = game, Random(seed)
        self._options = read_options(game, {"seats": len(hands) or None, **options})
        seats = self._options.seats
        start: dict[str, Any] = {"totals": (0,) * seats, "seats": tuple(range(seats))}
        self.match: Any = game.match(**start | (match or {}))
        self.result: Result | None = None
        self._deal(hands, kitty, first)

    def next_round(self, *hands: str, kitty: str = "", first: Seat | None = None) -> None:
        assert self.result, "The round is not over."
        self.match.round += 1
        self._deal(hands, kitty, first)

    def move(self, seat: Seat, t: str, **fields: Any) -> list[Event]:
        """Play a move as a client would send it, and give all the events that follow from it."""
        if isinstance(fields.get("cards"), str):
            fields["cards"] = fields["cards"].split()
        asked = [t for prompt in self._prompts() if seat in prompt.to for t in prompt.moves]
        assert asked, f"Seat {seat} is not asked to move. These are: {self.to_move}."
        move = read_move(self._game, {"t": t, **fields})
        events = self.table.decide(seat, move)
        if tag_of(type(move)) not in asked:
            raise IllegalMove("wrong_move", f"This prompt takes {' or '.join(asked)}.")
        return self._play(events)

    def leave(self, seat: Seat) -> list[Event]:
        return self._play(self.table.events_on_leave(seat))

    def hand(self, seat: Seat) -> str:
        return " ".join(self.table.hands[seat])

    def view(self, seat: Seat | None = None) -> Any:
        """What that seat sees, or else a spectator."""
        return view_for(self.table, seat)

    def prompt(self, seat: Seat) -> Any:
        """What that seat is asked, or else offered; or None."""
        return next((prompt for prompt in self._prompts() if seat in prompt.to), None)

    @property
    def to_move(self) -> list[Seat]:
        """The seats that are waited for."""
        return [seat for each in self._prompts() if not isinstance(each, Offer) for seat in each.to]

    @property
    def ranks(self) -> tuple[int | None, ...] | None:
        """Each seat's, once the match is over."""
        last = self.match.round == self._options.match_rounds
        is_over = self.result and (last or self.match.is_over(self._options))
        return ranks_of(self.match) if is_over else None

    def _deal(self, hands: tuple[str, ...], kitty: str, first: Seat | None) -> None:
        game, options = self._game, self._options
        if hands:
            deal = Deal(tuple(tuple(hand.split()) for hand in hands), tuple(kitty.split()), first)
        else:
            cards = self._shuffled(game.deck_for(options))
            deal = Deal.of_sizes(cards, hand_sizes(self.match, options))
        deal = game.with_opener(deal, self.match, self.result.winners if self.result else ())
        self.table: Any = game.begin(deal, self.match, options)
        self.result = None
        if events := self._automatic_events():
            self._play(events)

    def _play(self, events: list[Event]) -> list[Event]:
        played: list[Event] = []
        while True:
            for event in events:
                self.table.evolve(event)
            played += events
            self.result = self.table.result()
            if self.result:
                self.match.totals = tuple(
                    map(sum, zip(self.match.totals, self.result.scores, strict=True))
                )
                self.match.carry_over(self.table)
            if not (events := self._automatic_events()):
                return played

    def _automatic_events(self) -> list[Event]:
        match self._prompts():
            case [Pause(then=events), *_]:
                return events
            case [Shuffle(cards=cards), *_]:
                return [Shuffled(len(cards), self._shuffled(cards))]
        return []

    def _prompts(self) -> list[Prompt]:
        return [] if self.result else self.table.prompts()

    def _shuffled(self, cards: Cards) -> Cards:
        return tuple(self._random.sample(cards, len(cards)))

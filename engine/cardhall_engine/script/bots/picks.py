"""A move in a form that another run of the same world can make, though its cards are its own."""

from typing import Any, NamedTuple

from msgspec.structs import asdict, replace

from cardhall_engine.messages import Move, Seat
from cardhall_engine.script.blanks import Blank, CardsBlank
from cardhall_engine.script.cards import Card
from cardhall_engine.script.questions import Question
from cardhall_engine.script.round import Wait


class Pick(NamedTuple):
    """The nth of a seat's choices. In `blanks`, a card is its index among those to pick from."""

    seat: Seat
    is_offer: bool
    nth: int
    blanks: dict[str, Any]

    def answer(self, wait: Wait) -> tuple[Seat, Move]:
        move = (wait.offers if self.is_offer else wait.questions)[self.seat].moves[self.nth]
        if self.blanks:
            values = {f: _as_cards(getattr(move, f), value) for f, value in self.blanks.items()}
            move = replace(move, **values)
        return self.seat, move


def pick_of(seat: Seat, question: Question, wait: Wait, move: Move) -> Pick:
    is_offer, given = question is wait.offers.get(seat), asdict(move)
    for nth, choice in enumerate(question.moves):
        if choice is move:
            return Pick(seat, is_offer, nth, {})
    for nth, choice in enumerate(question.moves):
        blanks = {f: value for f, value in asdict(choice).items() if isinstance(value, Blank)}
        if type(choice) is type(move) and replace(choice, **{f: given[f] for f in blanks}) == move:
            try:
                values = {
                    field: _as_numbers(blank, given[field]) for field, blank in blanks.items()
                }
            except ValueError:
                continue  # its cards are those of another choice
            return Pick(seat, is_offer, nth, values)
    raise LookupError("the move is not among the choices")


def _as_numbers(blank: Any, value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_as_numbers(blank, each) for each in value)
    return blank.among.index(value) if isinstance(value, Card) else value


def _as_cards(blank: Blank, value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_as_cards(blank, each) for each in value)
    return blank.among[value] if isinstance(blank, CardsBlank) else value

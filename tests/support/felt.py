"""A `Position` with the words of Bluff and the climbing games."""

from cardhall_engine import Position
from cardhall_engine.registry import GAMES


class Felt(Position):
    def __init__(self, name, *hands, **more):
        self.game = GAMES[name]
        super().__init__(self.game, *hands, **more)

    def play(self, seat, cards, **fields):
        return self.move(seat, "play", cards=cards, **fields)

    def object(self, seat):
        return self.move(seat, "object")[0]

    def all_accept(self):
        for seat in self.to_move:
            self.move(seat, "accept")

    def passes(self, *seats):
        return [self.move(seat, "pass") for seat in seats][-1]

    @property
    def asked(self):
        """The prompt of the seats that are waited for."""
        return self.prompt(self.to_move[0])

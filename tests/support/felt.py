"""A game with no room around it, for tests that read like a hand of cards."""

from cardhall_engine.game import Deal
from cardhall_engine.parsing import read_move, read_options
from cardhall_engine.registry import GAMES


class Felt:
    def __init__(self, name, *hands, kitty="", first=None, **options):
        self.game = GAMES[name]
        deal = Deal(tuple(tuple(hand.split()) for hand in hands))
        first = self.game.table.opener(deal, 1, ()) if first is None else first
        options = read_options(self.game, {"seats": len(hands), **options})
        self.table = self.game.table.begin(Deal(deal.hands, tuple(kitty.split()), first), options)
        self.view = self.table.view

    def move(self, seat, t, **fields):
        assert seat in self.to_move
        events = self.table.decide(seat, read_move(self.game, {"t": t, **fields}))
        for event in events:
            self.table.evolve(event)
        return events

    def play(self, seat, cards, **fields):
        return self.move(seat, "play", cards=cards.split(), **fields)

    def object(self, seat):
        return self.move(seat, "object")[0]

    def all_accept(self):
        for seat in self.to_move:
            self.move(seat, "accept")

    def passes(self, *seats):
        return [self.move(seat, "pass") for seat in seats][-1]

    def hand(self, seat):
        return " ".join(self.table.hands[seat])

    @property
    def prompt(self):
        return self.table.prompts()[0]

    @property
    def to_move(self):
        return [] if self.result else list(self.prompt.to)

    @property
    def result(self):
        return self.table.result()

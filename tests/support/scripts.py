"""The games that are written as scripts, and a table of one that plays at random."""

from random import Random

import blackjack
import bridge
import colours
import crazy_eights
import duel
import durak
import fireworks
import go_fish
import scopa
import script_hearts
from cardhall_engine.games import euchre
from cardhall_engine.selfplay import SelfPlay

SCRIPTS = {
    module.GAME.name: module.GAME
    for module in (
        euchre,
        crazy_eights,
        durak,
        bridge,
        blackjack,
        colours,
        fireworks,
        duel,
        go_fish,
        scopa,
        script_hearts,
    )
}


class RandomPlay(SelfPlay):
    """Every seat makes any legal move. `events` has those of the latest step."""

    def __init__(self, game, seed, **options):
        options = game.options(**options)
        super().__init__(game, options, ["normal"] * options.seats, Random(seed))
        self.bots.effort, self.events = 0, []

    def fold(self, events):
        super().fold(events)
        self.events += events

    def steps(self):
        """Plays a round, and stops after its deal and after each step."""
        self.begin(self.shuffled_deal())
        yield
        while not self.result:
            self.events = []
            self.play_step()
            yield

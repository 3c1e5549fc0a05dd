"""Bluff with three one-track players, each of whom is otherwise a normal one."""

from dataclasses import replace

from cardhall_engine.games import bluff
from cardhall_engine.games.bluff.normal import normal


def honest(view, prompt, random):
    if isinstance(prompt, bluff.ObjectNow):
        return normal(view, prompt, random)
    true = [card for card in view.hand if card[0] == prompt.claim]
    return bluff.Play(true[:4]) if true else prompt.default


def lying(view, prompt, random):
    """But for its last rank, with which no lie could win."""
    if isinstance(prompt, bluff.ObjectNow):
        return normal(view, prompt, random)
    claim = prompt.claim or random.choice(view.hand)[0]
    false = [card for card in view.hand if card[0] != claim]
    return bluff.Play((false[: random.randint(1, 2)] or view.hand)[:4], claim)


def objecting(view, prompt, random):
    return bluff.Object() if isinstance(prompt, bluff.ObjectNow) else normal(view, prompt, random)


STYLES = {"honest": honest, "lying": lying, "objecting": objecting}
GAME = replace(bluff.GAME, name="styles", bots={**bluff.GAME.bots, **STYLES})

"""The normal Bluff bot, which is mostly honest, counts cards, and lies more on a small pile."""

from random import Random

from cardhall_engine.cards import Cards, Rank, by_rank
from cardhall_engine.games.bluff.messages import (
    MOST_CARDS_IN_A_PLAY,
    SUITS,
    Accept,
    Object,
    ObjectNow,
    Play,
    YourTurn,
)
from cardhall_engine.games.bluff.view import BluffView
from cardhall_engine.messages import Move, Pass

_SMALL_PILE = 5


def normal(view: BluffView, prompt: YourTurn | ObjectNow, random: Random) -> Move:
    ranks = by_rank(view.hand or ())
    if isinstance(prompt, ObjectNow):
        held = len(ranks.get(prompt.claim, ()))
        return Object() if random.random() < _doubt(view, prompt, held) else Accept()
    if prompt.claim is None:
        return _lead(ranks, random)
    if prompt.claim in ranks:
        return Play(ranks[prompt.claim][:MOST_CARDS_IN_A_PLAY])
    if view.ascending:
        return Play(_stray(ranks))
    # Last cards are always objected to, so a lie can't win.
    if len(ranks) > 1 and view.pile <= _SMALL_PILE and random.random() < 0.5:
        return Play(_stray(ranks))
    return Pass()


def _doubt(view: BluffView, play: ObjectNow, held: int) -> float:
    """The chance of objecting, given how many cards of the claimed rank are in our own hand."""
    if view.counts[play.seat] == 0 or held + play.count > SUITS * view.decks:
        return 1.0
    if held + view.pile > SUITS * view.decks:
        return 0.2
    return 0.03


def _lead(ranks: dict[Rank, Cards], random: Random) -> Play:
    claim = max(ranks, key=lambda rank: len(ranks[rank]))
    cards = ranks.pop(claim)[:MOST_CARDS_IN_A_PLAY]
    if len(cards) < 3 and len(ranks) > 1 and random.random() < 0.3:
        cards += _stray(ranks)
    return Play(cards, claim)


def _stray(ranks: dict[Rank, Cards]) -> Cards:
    """The card that would be slowest to get rid of honestly."""
    return min(ranks.values(), key=len)[:1]

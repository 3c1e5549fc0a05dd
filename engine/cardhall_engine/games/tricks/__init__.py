"""What the trick-taking games share: following suit, taking a trick, and counting cards.

In a trick-taking game, such as Hearts or Spades, each seat plays one card and the best takes all.
"""

from cardhall_engine.games.tricks.messages import Play, Played, TrickWon, YourTurn
from cardhall_engine.games.tricks.view import TrickView

__all__ = ["Play", "Played", "TrickView", "TrickWon", "YourTurn"]

"""What the climbing games share: combinations, tricks, hints and bots.

In a climbing game, such as Pao De Kuai or Dou Dizhu, each play must beat the one before it.
"""

from cardhall_engine.games.climbing.messages import Play, Played, TrickWon, YourTurn
from cardhall_engine.games.climbing.view import ClimbingView
from cardhall_engine.messages import Pass, Passed

__all__ = ["ClimbingView", "Pass", "Passed", "Play", "Played", "TrickWon", "YourTurn"]

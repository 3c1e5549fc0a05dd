"""The games, by name."""

from cardhall_engine.game import Game
from cardhall_engine.games import bluff, doudizhu, paodekuai

GAMES: dict[str, Game] = {game.name: game for game in (bluff.GAME, paodekuai.GAME, doudizhu.GAME)}

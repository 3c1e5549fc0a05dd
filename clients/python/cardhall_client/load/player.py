"""Chooses a load test's moves: by the game's own bot if that is installed, or else by guessing."""

from random import Random
from typing import Any

from msgspec import convert, structs

from cardhall_client import Offer, Prompt, Snapshot
from cardhall_engine.game import DEFAULT_LEVEL
from cardhall_engine.messages import Move, tag_of
from cardhall_engine.parsing import default_of
from cardhall_engine.registry import find_game

AnyMove = Move | dict[str, Any]


class Player:
    """The mind of all the seats of one worker process, which keeps nothing of any table."""

    def __init__(self) -> None:
        self._random = Random()
        self._need_fields: set[str] = set()

    def choose(self, state: Snapshot, asked: Prompt | Offer) -> tuple[AnyMove | None, bool]:
        """A move, or None to let an offer go; and whether it is a guess, which may be refused."""
        game = find_game(state.game, state.game_id)
        bot = game.bots.get(DEFAULT_LEVEL) if game else None
        if game is None or bot is None:
            return self._guess(asked)
        if isinstance(bot, type):
            bot = bot()
            bot.begin(state.view)
        if isinstance(asked, Offer):
            kind = next(kind for kind in game.prompts if tag_of(kind) == asked.fields["t"])
            asked = convert(asked.fields, kind)
        else:
            asked = structs.replace(asked, default=default_of(game, asked))
        return bot(state.view, asked, self._random), False

    def note_malformed(self, guess: AnyMove) -> None:
        """A kind of move that needs fields which we can't guess is not tried again."""
        if isinstance(guess, dict):
            self._need_fields.add(guess["t"])

    def _guess(self, asked: Prompt | Offer) -> tuple[AnyMove | None, bool]:
        """Any of the prompt's kinds of move, with a card that it lists as `playable`."""
        default = None if isinstance(asked, Offer) else asked.default
        playable = getattr(asked, "fields", {}).get("playable", getattr(asked, "playable", None))
        kinds = [t for t in asked.moves if t not in self._need_fields]
        if not kinds:
            return default, False
        t = "play" if playable and "play" in kinds else self._random.choice(kinds)
        if playable and isinstance(playable, list | tuple):
            return {"t": t, "card": self._random.choice(playable)}, True
        return (default, False) if default and default["t"] == t else ({"t": t}, True)

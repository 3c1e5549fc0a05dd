"""Chooses a load test's moves: among a script's choices, by a game's own bot, or by guessing."""

from random import Random
from typing import Any

from msgspec import convert, structs

from cardhall_client import Offer, Prompt, Snapshot, script
from cardhall_engine.game import DEFAULT_LEVEL, Searcher
from cardhall_engine.messages import Move, tag_of
from cardhall_engine.parsing import default_of
from cardhall_engine.registry import find_game

AnyMove = Move | dict[str, Any]


class Player:
    """Chooses for all the seats of a worker process. `moves` is the JSON Schema of each kind."""

    def __init__(self, moves: dict[str, Any], random: Random | None = None) -> None:
        self._random = random or Random()
        self._moves = moves

    def choose(self, state: Snapshot, asked: Prompt | Offer) -> tuple[AnyMove | None, bool]:
        """A move, or None if it has none; and whether it is a guess, which may be refused."""
        if isinstance(asked, script.YourTurn | script.ObjectNow | script.Offer):
            return self._any_of([*asked.choices, *asked.forms])
        game = find_game(state.game, state.game_id)
        bot = game.bots.get(DEFAULT_LEVEL) if game else None
        # A searcher needs the table, which only the server has.
        if game is None or bot is None or isinstance(bot, Searcher):
            return self._guess(state, asked), True
        if isinstance(bot, type):
            bot = bot()
            bot.begin(state.view)
        if isinstance(asked, Offer):
            kind = next(kind for kind in game.prompts if tag_of(kind) == asked.fields["t"])
            asked = convert(asked.fields, kind)
        else:
            asked = structs.replace(asked, default=default_of(game, asked))
        return bot(state.view, asked, self._random), False

    def _any_of(self, choices: list[dict[str, Any] | script.Form]) -> tuple[AnyMove, bool]:
        """The rules may refuse what is filled into a form."""
        choice = self._random.choice(choices)
        if isinstance(choice, dict):
            return choice, False
        values = {field: blank.sample(self._random) for field, blank in choice.blanks.items()}
        return choice.move | values, True

    def _guess(self, state: Snapshot, asked: Prompt | Offer) -> AnyMove | None:
        """Any kind of move that can be filled in; one with a card if some are `playable`."""
        playable = _field(asked, "playable")
        moves = [self._filled(t, playable or _field(state.view, "hand")) for t in asked.moves]
        guesses = [move for move in moves if move and ("card" in move or not playable)]
        return self._random.choice(guesses) if guesses else None

    def _filled(self, t: str, cards: Any) -> dict[str, Any] | None:
        """With a card, and one of each field's few values. None if it needs more than that."""
        if (schema := self._moves.get(t)) is None:
            return None
        move, required = {"t": t}, schema.get("required", ())
        for name, field in schema["properties"].items():
            values = cards if name == "card" else field.get("anyOf", [field])[0].get("enum")
            if values and (name in required or self._random.random() < 0.5):
                move[name] = self._random.choice(list(values))
        return move if move.keys() >= set(required) else None


def _field(part: Any, name: str) -> Any:
    """Of a prompt or a view, whether or not this client has its class."""
    fields = getattr(part, "fields", part)
    return fields.get(name) if isinstance(fields, dict) else getattr(part, name, None)

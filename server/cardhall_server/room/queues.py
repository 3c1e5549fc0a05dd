"""The names of the queues in which quick matches meet."""

from hashlib import sha256

from msgspec import json, structs

from cardhall_engine.game import Game
from cardhall_engine.options import Options
from cardhall_engine.registry import id_of

# Ends the name of the queue of the older Bluff routes.
BY_HAND = "/by-hand"


def queue_of(game: Game, options: Options) -> str:
    """One for each version and set of options. It goes into a key, so those are hashed."""
    name, usual = id_of(game).removesuffix("@1"), game.options()
    changed = {
        option: value + 0.0 if isinstance(value, float) else value  # -0.0 is 0.0
        for option, value in structs.asdict(options).items()
        if value != getattr(usual, option)
    }
    digest = sha256(json.encode(changed, order="sorted")).hexdigest()
    return f"{name}/{digest[:32]}" if changed else name

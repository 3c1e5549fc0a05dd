"""The registry of games by name, which also loads and validates games that are not built in."""

import re
from importlib.metadata import entry_points
from pkgutil import resolve_name
from traceback import extract_tb
from typing import Any, get_args, get_type_hints

from msgspec import NODEFAULT, Struct, structs

from cardhall_engine.cards import deck_of
from cardhall_engine.game import Game
from cardhall_engine.games import bluff, doudizhu, hearts, holdem, paodekuai, spades
from cardhall_engine.messages import SeenBy
from cardhall_engine.visibility import marks_of

_FIRST_GAMES = bluff.GAME, paodekuai.GAME, doudizhu.GAME
# A studio may have had a game of the same name before these were built in. It keeps the name.
_LATER_GAMES: tuple[Game, ...] = (hearts.GAME, spades.GAME, holdem.GAME)

# What a new room gets: the newest version of each.
GAMES: dict[str, Game] = {game.name: game for game in (*_FIRST_GAMES, *_LATER_GAMES)}
# Only for the rooms that began with them.
SUPERSEDED: list[Game] = []

_ENTRY_POINTS = "cardhall.games"
_RESERVED_EVENT_TAGS = re.compile(
    r"\..*|player_(joined|left|ready)|presence|ready_clock|round_(start|over)|view|waiting_for"
    r"|timed_out|chat|room_closed|your_turn|object_now|snapshot|ended|shuffle_checked"
)


class BadGame(Exception):
    """A game can't be found or loaded, or its definition is invalid.

    The message is one line, for the person who named the game.
    """


def id_of(game: Game) -> str:
    """What tells a game from its other versions, and a built-in one from a studio's of its name."""
    return f"{'cardhall:' if game in _LATER_GAMES else ''}{game.name}@{game.version}"


def find_game(name: str, id: str = "") -> Game | None:
    """The game that a room is played by. A room of the first release has no `id`."""
    games = filter(None, (GAMES.get(name), *SUPERSEDED))
    return next((game for game in games if id_of(game) == (id or f"{name}@1")), None)


def load_installed() -> None:
    for entry in entry_points(group=_ENTRY_POINTS):
        _load(entry.module, entry.attr or "GAME")


def game_from(text: str) -> Game:
    """The game of that name, or the one at `module:Name`, which is then loaded."""
    module, colon, name = (part.strip() for part in text.partition(":"))
    if colon:
        return _load(module.removesuffix(".py"), name)
    if GAMES.get(module.lower()) in (None, *_LATER_GAMES):
        load_installed()
    if module.lower() not in GAMES:
        names = ", ".join(GAMES)
        raise BadGame(f"There is no game {module!r}. Choose one of: {names}; or give module:Name.")
    return GAMES[module.lower()]


def _load(module: str, name: str) -> Game:
    try:
        game = resolve_name(f"{module}:{name}")
    except Exception as error:
        own = [at for at in extract_tb(error.__traceback__) if at.name == "<module>"][-1:]
        where = "".join(f" ({at.filename}, line {at.lineno})" for at in own)
        cause = f"{type(error).__name__}: {error}{where}"
        raise BadGame(f"Can't load {module}:{name}: {cause}") from error
    if not isinstance(game, Game):
        raise BadGame(f"{module}:{name} is not a cardhall_engine.Game.")
    _validate(game)
    twin, rival = find_game(game.name, id_of(game)), GAMES.get(game.name)
    if twin is game:
        return game
    if twin or rival in _FIRST_GAMES:
        advice = "" if rival in _FIRST_GAMES else " If it is a new version, give it a `version`."
        raise BadGame(f"{module}:{name} is named {game.name!r}, and so is another game.{advice}")
    older, GAMES[game.name] = rival, game
    if rival and rival not in _LATER_GAMES and rival.version > game.version:
        older, GAMES[game.name] = game, rival
    if older:
        SUPERSEDED.append(older)
    return game


def _validate(game: Game) -> None:
    """Reject mistakes that would otherwise show only during a round, or after a restart."""
    if not all(re.fullmatch("[a-z][a-z0-9_]{0,31}", name) for name in (game.name, *game.bots)):
        raise BadGame(f"In {game.name!r}, write the name and the bots' levels like crazy_eights.")
    for kinds in game.moves, game.events, game.prompts:
        if not isinstance(kinds, tuple | list):
            raise BadGame(f"{kinds.__name__} belongs in a tuple: ({kinds.__name__},).")
        tags = [str(kind.__struct_config__.tag) for kind in kinds]
        for kind, tag in zip(kinds, tags, strict=True):
            taken = _RESERVED_EVENT_TAGS.fullmatch(tag) if kinds is game.events else None
            if tags.count(tag) > 1 or tag != tag.lower() or taken:
                raise BadGame(f"Give {kind.__name__} a lower-case `tag` of its own, not {tag!r}.")
    if not game.deck and not 0 < (size := game.options().deck_size) == len(deck_of(size)):
        raise BadGame(f"A `deck_size` is a multiple of 52 or of 54, not {size}.")
    for kind in *game.events, *game.prompts, game.view:
        _validate_secrets(kind, may_have_them=kind in game.events)


def _validate_secrets(kind: type[Struct], may_have_them: bool) -> None:
    """Reject a misplaced `SeenBy` mark, whose secret the visibility filter would not hide."""
    hints = get_type_hints(kind, include_extras=True)
    for field in structs.fields(kind):
        if not _mentions_secret(hints[field.name]):
            continue
        where = f"{kind.__name__}.{field.name}"
        marks = [
            m for each, m in marks_of(kind) if each.name == field.name and isinstance(m, SeenBy)
        ]
        if not may_have_them:
            raise BadGame(f"{where} can't be `SeenBy`: only an event's field can.")
        if not marks or marks[0].seat_field not in ("", *kind.__struct_fields__):
            like = 'Annotated[its whole type, SeenBy("a field that holds a seat")]'
            raise BadGame(f"Write {where} as {like}.")
        if field.default is NODEFAULT:
            raise BadGame(f"{where} needs a default, such as (), which the other seats get.")


def _mentions_secret(hint: Any) -> bool:
    return SeenBy in (hint, type(hint)) or any(map(_mentions_secret, get_args(hint)))

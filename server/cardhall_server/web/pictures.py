"""The pictures of scripts' cards. A request names a card, and never a file."""

import re
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from cardhall_engine.registry import GAMES
from cardhall_engine.script.definition import ScriptGame

_TYPES = {
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".webp": "image/webp",
}
_HEADERS = {
    # An SVG that is opened by itself is a document, which could otherwise run script as our origin.
    "Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "max-age=300",
}
_SOURCE = re.compile(r"data:|https?://[a-z0-9.-]+(:\d+)?", re.I)


async def picture(request: Request) -> Response:
    game, name = GAMES.get(request.path_params["game"]), request.path_params["card"]
    if isinstance(game, ScriptGame):
        paths = (Path(game.folder, card.picture) for card in game.cards if card.name == name)
        for path in paths:
            if (kind := _TYPES.get(path.suffix.lower())) and path.is_file():
                return FileResponse(path, headers=_HEADERS, media_type=kind)
    raise HTTPException(404)


def picture_sources() -> list[str]:
    """The other origins that the page may load pictures from: those that cards name."""
    scripts = (game for game in GAMES.values() if isinstance(game, ScriptGame))
    found = (_SOURCE.match(card.picture) for game in scripts for card in game.cards)
    return sorted({source[0] for source in found if source})

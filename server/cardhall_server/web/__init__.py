"""The page and the admin's console, and the JavaScript SDK that they are built on."""

from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

import cardhall_js
from cardhall_server.web.pictures import picture, picture_sources

_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # Each module is checked at each load, so that an upgrade never mixes old ones with new.
    "Cache-Control": "no-cache",
}


def _headers() -> dict[str, str]:
    images = " ".join(["'self'", *picture_sources()])
    policy = (
        f"default-src 'none'; script-src 'self'; style-src 'self'; img-src {images}; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    )
    return {"Content-Security-Policy": policy, **_HEADERS}


class _Files(StaticFiles):
    """Static files, served with the page's security headers."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_headers())
        return response


def web_routes(has_admin: bool) -> list[BaseRoute]:
    page = _Files(directory=Path(__file__).with_name("page"))

    async def index(request: Request) -> Response:
        return await page.get_response("index.html", request.scope)

    async def console(request: Request) -> Response:
        if not has_admin:
            return PlainTextResponse("The console is off until there is an --admin-token.", 403)
        return FileResponse(Path(__file__).with_name("console.html"), headers=_headers())

    sdk = _Files(directory=Path(cardhall_js.__file__).parent)
    return [
        Route("/", index),
        Route("/admin", console),
        Route("/pictures/{game}/{card:path}", picture),
        Mount("/page", page),
        Mount("/cardhall_js", sdk),
    ]

"""All the HTTP routes of a node."""

from functools import cache, partial
from typing import Any

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from cardhall_server.desk.origins import origin_allowed
from cardhall_server.http import admin, api, bluff, climbing, metrics, openapi
from cardhall_server.http.fields import bad
from cardhall_server.http.front import PROMPT_HEADERS, Front, json_response
from cardhall_server.node import Node

FRONTS: list[Front[Any]] = [bluff.front, climbing.front, admin.front]


def routes_of(node: Node) -> list[Route]:
    document = cache(partial(openapi.document, FRONTS))

    async def healthz(request: Request) -> Response:
        return json_response(openapi.Health("ok"))

    async def readyz(request: Request) -> Response:
        return json_response(openapi.Health(node.status), 200 if node.status == "ok" else 503)

    async def scrape(request: Request) -> Response:
        return Response(await metrics.exposition(node), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    async def describe(request: Request) -> Response:
        return json_response(document())

    return [
        Route("/healthz", healthz),
        Route("/readyz", readyz),
        Route("/metrics", scrape),
        Route("/openapi.json", describe),
        *(route for front in FRONTS for route in front.routes(node)),
    ]


async def not_found(request: Request, error: Exception) -> Response:
    return api.front.refuse(bad("There is no such route. /openapi.json lists them.", "not_found"))


class Cors(CORSMiddleware):
    """For the same pages as may open a socket, and never with cookies."""

    def __init__(self, app: ASGIApp, origins: list[str]) -> None:
        super().__init__(
            app,
            allow_methods=("GET", "POST", "DELETE"),
            allow_headers=("*",),
            expose_headers=(*PROMPT_HEADERS, "Retry-After"),
        )
        self._origins = origins

    def is_allowed_origin(self, origin: str) -> bool:
        return origin_allowed(origin, "", self._origins)

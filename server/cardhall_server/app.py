"""The ASGI application."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from cardhall_server.node import Node, store_for
from cardhall_server.settings import Settings
from cardhall_server.sockets import tuned
from cardhall_server.sockets.plain import PlainLink
from cardhall_server.world import World

__all__ = ["Settings", "create_app"]


def create_app(settings: Settings | None = None) -> Starlette:
    """Cardhall for any ASGI server that runs the lifespan protocol."""
    settings = settings or Settings()
    return app_for(Node(World(settings, store_for(settings))))


def app_for(node: Node) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        await node.start()
        try:
            yield
        finally:
            await node.stop()

    async def socket(websocket: WebSocket) -> None:
        await websocket.accept()
        extension = websocket.scope.get("extensions", {}).get(tuned.EXTENSION)
        await node.serve(extension["link"] if extension else PlainLink(websocket))

    async def healthz(request: Request) -> JSONResponse:
        return JSONResponse({"status": "ok"})

    routes = [WebSocketRoute("/ws", socket), Route("/healthz", healthz)]
    return Starlette(routes=routes, lifespan=lifespan)

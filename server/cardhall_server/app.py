"""The ASGI application."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.websockets import WebSocket

from cardhall_server.node import Node
from cardhall_server.settings import Settings
from cardhall_server.sockets import tuned
from cardhall_server.sockets.origins import origin_allowed
from cardhall_server.sockets.plain import PlainLink
from cardhall_server.world import real_world

__all__ = ["Settings", "create_app"]


def create_app(settings: Settings | None = None) -> Starlette:
    """Cardhall for any ASGI server that runs the lifespan protocol."""
    return app_for(Node(real_world(settings or Settings())))


def app_for(node: Node) -> Starlette:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        await node.start(place=secrets.token_hex(4))
        try:
            yield
        finally:
            await node.stop()

    async def socket(websocket: WebSocket) -> None:
        headers, origins = websocket.headers, node.world.settings.origins
        if not origin_allowed(headers.get("origin"), headers.get("host", ""), origins):
            message = "Pages of this origin may not connect. The server's --origins lets them."
            return await websocket.send_denial_response(PlainTextResponse(message, 403))
        if node.draining:
            # A proxy that has not yet seen /readyz fail can try another node for this.
            message = "This server is stopping. Try again."
            return await websocket.send_denial_response(PlainTextResponse(message, 503))
        await websocket.accept()
        extension = websocket.scope.get("extensions", {}).get(tuned.EXTENSION)
        transport = extension["link"] if extension else PlainLink(websocket)
        return await node.serve(transport, websocket.client.host if websocket.client else "")

    async def healthz(request: Request) -> JSONResponse:
        return JSONResponse({"status": "ok"})

    async def readyz(request: Request) -> JSONResponse:
        if node.ready:
            return JSONResponse({"status": "ok"})
        return JSONResponse({"status": "draining" if node.draining else "no_store"}, 503)

    routes = [WebSocketRoute("/ws", socket), Route("/healthz", healthz), Route("/readyz", readyz)]
    return Starlette(routes=routes, lifespan=lifespan)

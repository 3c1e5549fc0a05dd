"""A node on uvicorn."""

import asyncio
import errno
import gc
import signal
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn

from cardhall_protocol.codec import MAX_FRAME_BYTES
from cardhall_server.app import app_for
from cardhall_server.node import Node, store_for
from cardhall_server.settings import Settings, Transport
from cardhall_server.sockets.link import CLOSE_PATIENCE_SECONDS
from cardhall_server.sockets.tuned import TunedLink
from cardhall_server.store.base import StoreError
from cardhall_server.world import World

_BACKLOG = 4096


class CannotServe(Exception):
    """Its message is one line, for whoever started the server."""


async def serve(settings: Settings) -> None:
    """Serve until SIGINT or SIGTERM."""
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    try:
        node = Node(World(settings, store_for(settings)))
        async with serving(node) as url:
            # What start-up made lives for ever, so the collector need never walk it again.
            gc.freeze()
            # Steps live until their commit. At the usual 700, every batch is walked and aged.
            gc.set_threshold(20_000)
            print(_start_up_line(node, url), flush=True)
            await stop.wait()
    except StoreError as error:
        raise CannotServe(f"Can't use Redis at {_where(settings.redis or '')}: {error}") from None


@asynccontextmanager
async def serving(node: Node) -> AsyncIterator[str]:
    """Run the node, and give its address."""
    settings = node.world.settings
    # The port comes first: a second server started by mistake must not claim the first's rooms.
    with _listen(settings.host.strip(), settings.port) as listener:
        host, port = listener.getsockname()[:2]
        await node.start()
        server = _Server(_config(node))
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield f"ws://{f'[{host}]' if ':' in host else host}:{port}/ws"
        finally:
            # uvicorn closes sockets without a word, so the node says `bye` before it is told.
            await node.stop()
            server.should_exit = True
            await running


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


def _config(node: Node) -> uvicorn.Config:
    tuned = node.world.settings.transport is Transport.TUNED
    return uvicorn.Config(
        app_for(node),
        ws=TunedLink if tuned else "websockets-sansio",
        # Plain ASGI can say `bye` only to a frame that reaches the application.
        ws_max_size=MAX_FRAME_BYTES if tuned else 64 * MAX_FRAME_BYTES,
        # Messages are small: compressing them costs far more than it saves.
        ws_per_message_deflate=False,
        backlog=_BACKLOG,
        lifespan="off",
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=CLOSE_PATIENCE_SECONDS,
    )


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = f"Port {port} is already in use on {host}. Choose another with --port."
        else:
            message = f"Can't listen on {host!r}, port {port}: {error}"
        raise CannotServe(message) from None


def _start_up_line(node: Node, url: str) -> str:
    settings = node.world.settings
    if settings.redis:
        rooms = len(node.hall.hosts)
        store = f"games are journalled in Redis at {_where(settings.redis)}; rooms loaded: {rooms}"
    else:
        store = "games are in memory, and a restart forgets them (keep them with --redis URL)"
    return f"Cardhall is at {url} - {store}{'; --dev is on' if settings.dev else ''}"


def _where(url: str) -> str:
    """A Redis URL without its password, which may be before an @ or in the query."""
    scheme, separator, rest = url.strip().rpartition("://")
    return scheme + separator + rest.rpartition("@")[2].partition("?")[0]

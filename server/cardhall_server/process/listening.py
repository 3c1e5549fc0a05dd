"""Listening sockets."""

import errno
import socket

from cardhall_server.settings import BadSetting, Settings

BACKLOG = 4096


def listen(settings: Settings) -> list[socket.socket]:
    """One for each worker. On Linux, the kernel spreads connections over them."""
    host = settings.host.strip("[]")  # as an IPv6 address is written in a URL
    try:
        family, *_, address = socket.getaddrinfo(host, settings.port, type=socket.SOCK_STREAM)[0]
        alone = socket.create_server(address, family=family, backlog=BACKLOG)
        if settings.workers == 1:
            return [alone]
        # Sockets that share a port would as gladly share it with another server's.
        with alone:
            address = alone.getsockname()
        return [
            socket.create_server(address, family=family, backlog=BACKLOG, reuse_port=True)
            for _ in range(settings.workers)
        ]
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            message = (
                f"Port {settings.port} is already in use on {host}. Choose another with --port."
            )
        else:
            message = f"Can't listen on --host {host!r}, --port {settings.port}: {error}"
        raise BadSetting(message) from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"

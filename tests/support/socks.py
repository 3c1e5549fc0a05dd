"""A SOCKS 5 proxy that gives a server on loopback a name, and lets a browser reach nothing else."""

import asyncio
from contextlib import asynccontextmanager, closing, suppress

NO_PASSWORD = b"\x05\x00"
GRANTED, REFUSED = (bytes([5, answer, 0, 1, 0, 0, 0, 0, 0, 0]) for answer in (0, 2))


async def _pour(reader, writer):
    with closing(writer), suppress(OSError):
        while data := await reader.read(65536):
            writer.write(data)


@asynccontextmanager
async def proxy_to(port, name):
    """Gives the proxy's address. Through it, port 80 of `name` is this port of 127.0.0.1."""
    wanted = b"\x05\x01\x00\x03" + bytes([len(name)]) + name.encode() + b"\x00\x50"
    tunnels = set()

    async def tunnel(reader, writer):
        with closing(writer), suppress(OSError, EOFError):
            _, methods = await reader.readexactly(2)
            await reader.readexactly(methods)
            writer.write(NO_PASSWORD)
            request = await reader.readexactly(5)
            if wanted.startswith(request):
                request += await reader.readexactly(len(wanted) - 5)
            if request != wanted:
                writer.write(REFUSED)
                return
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
            with closing(far_writer):
                writer.write(GRANTED)
                await asyncio.gather(_pour(reader, far_writer), _pour(far_reader, writer))

    def accept(reader, writer):
        tunnels.add(asyncio.create_task(tunnel(reader, writer)))

    with closing(await asyncio.start_server(accept, "127.0.0.1", 0)) as listener:
        try:
            yield f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        finally:
            for task in tunnels:
                task.cancel()
            await asyncio.gather(*tunnels, return_exceptions=True)

"""What is held back is written within the promised time."""

import asyncio
from contextlib import closing

from cardhall_server.transport.coalescer import WriteCoalescer
from support.virtual import VirtualLoop


class Socket:
    def __init__(self, coalescer):
        self.held_at, self.waits = asyncio.get_running_loop().time(), []
        self.due_with = coalescer.hold(self)

    def flush(self):
        self.waits.append(asyncio.get_running_loop().time() - self.held_at)


def test_a_socket_is_flushed_once_and_in_time_unless_it_has_written_meanwhile():
    async def story():
        coalescer, sockets = WriteCoalescer(0.06), []
        for pause in (0, 0.007, 0.011, 0.029, 0.5, 0.001):
            await asyncio.sleep(pause)
            sockets.append(Socket(coalescer))
        sockets[-1].due_with.discard(sockets[-1])
        await asyncio.sleep(1)
        return sockets

    with closing(VirtualLoop()) as loop:
        *held, written = loop.run_until_complete(story())

    assert [[0.044 < wait < 0.061 for wait in socket.waits] for socket in held] == [[True]] * 5
    assert written.waits == []

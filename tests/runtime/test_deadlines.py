"""Each request gets one reply, and gets it in time."""

import asyncio
from contextlib import closing

import msgpack

from cardhall_protocol.codec import MSGPACK
from cardhall_protocol.messages import Events, Ok
from cardhall_server.runtime.client import Client, Request
from cardhall_server.runtime.reply_deadlines import ReplyDeadlines
from support.virtual import VirtualLoop


def replies_to(story):
    """What a client is sent, and when, while the story runs in virtual time."""
    sent = []

    async def run():
        def send(frame, urgent):
            sent.append((round(loop.time(), 2), msgpack.unpackb(frame)))

        await story(Client(MSGPACK, False, send), ReplyDeadlines())
        await asyncio.sleep(10)

    with closing(VirtualLoop()) as loop:
        loop.run_until_complete(run())
    return sent


def test_each_unanswered_request_is_refused_at_its_own_deadline():
    async def story(client, deadlines):
        requests = [Request(client, id) for id in range(3)]
        for request in requests:
            deadlines.watch(request)
            await asyncio.sleep(0.5)
        requests[0].reply(MSGPACK.encode(Ok(id=0)))
        deadlines.watch(requests[1])

    assert [(at, reply["id"], reply.get("code")) for at, reply in replies_to(story)] == [
        (1.5, 0, None),
        (2.4, 1, "unavailable"),
        (2.9, 2, "unavailable"),
    ]


def test_a_request_that_is_made_as_another_times_out_has_a_deadline_too():
    async def story(client, deadlines):
        deadlines.watch(Request(client, 1, on_timeout=lambda: deadlines.watch(Request(client, 2))))

    assert [(at, reply["id"]) for at, reply in replies_to(story)] == [(1.9, 1), (3.8, 2)]


def test_a_fault_at_one_deadline_does_not_stop_the_others():
    async def story(client, deadlines):
        asyncio.get_running_loop().set_exception_handler(lambda loop, context: None)
        deadlines.watch(Request(client, 1, on_timeout=lambda: 1 / 0))
        await asyncio.sleep(1)
        deadlines.watch(Request(client, 2))

    assert [(at, reply["id"]) for at, reply in replies_to(story)] == [(2.9, 2)]


def test_a_late_reply_is_dropped_but_a_late_step_still_comes():
    async def story(client, deadlines):
        deadlines.watch(request := Request(client, 7))
        await asyncio.sleep(3)
        request.reply(MSGPACK.encode(Ok(id=7)))
        request.reply(MSGPACK.encode(Events(id=7, room="K7PQ2M", seq=4, epoch=1, events=[])))

    assert [(reply["t"], reply.get("id")) for _, reply in replies_to(story)] == [
        ("error", 7),
        ("events", None),
    ]

"""Arbitrary bytes and well-formed nonsense, thrown at a live server from a seat at a table."""

import json
import socket
from contextlib import ExitStack, suppress

import msgpack
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from cardhall_protocol.commands import COMMANDS
from support.processes import Processes
from support.waiting import PATIENCE_SECONDS

pytestmark = pytest.mark.slow

FIELDS = sorted({name for kind in COMMANDS.values() for name in kind.__struct_fields__} - {"id"})
INNER = ["t", "cards", "claim", "hands", "first", "kitty", "seats", "hand_size", "turn_seconds"]
WORDS = ["play", "pass", "object", "accept", "bluff", "paodekuai", "QS", "3C", "Q", "4", "true"]

leaves = (
    st.sampled_from([*WORDS, None, True, 0, 1, 2, 4, -1, 2**63, -(2**63)])
    | st.floats()
    | st.text(max_size=8)
)
values = st.recursive(
    leaves,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(INNER), inner),
    max_leaves=8,
)
nonsense = st.tuples(
    st.sampled_from(list(COMMANDS)), st.dictionaries(st.sampled_from(FIELDS), values, max_size=3)
)
fuzz = settings(max_examples=250, suppress_health_check=[HealthCheck.too_slow])


class Socket(ExitStack):
    def __init__(self, server):
        super().__init__()
        self.socket = self.enter_context(connect(server.url, proxy=None, max_queue=None))
        self.ids = iter(range(1, 10**6))
        self.ask("hello", name="Fuzz")

    def ask(self, t, text=False, **fields):
        message = {"t": t, "id": next(self.ids), **fields}
        self.socket.send(
            json.dumps(message).replace("NaN", "0") if text else msgpack.packb(message)
        )
        self.socket.send(msgpack.packb({"t": "ping", "id": 0}))
        replies = []
        while len(replies) < 2:
            reply = msgpack.unpackb(self.socket.recv(PATIENCE_SECONDS))
            assert reply.get("code") != "server_error"
            if "id" in reply or reply["t"] == "error":
                replies.append(reply)
        (reply,) = (reply for reply in replies if reply.get("id") != 0)
        assert reply.get("id") == message["id"] or reply["code"] == "bad_message"
        return reply


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("fuzz")) as processes:
        flags = ("--dev", "--commit-window-ms", 0, "--redis", processes.redis().url)
        nodes = processes.server(*flags), processes.server(*flags, "--transport", "plain")
        yield nodes
    assert [line for node in nodes for line in node.output.splitlines() if "ERROR" in line] == []


@fuzz
@given(st.lists(nonsense, min_size=1, max_size=6), st.booleans(), st.booleans())
def test_each_piece_of_nonsense_gets_one_reply_here_or_through_a_relay(nodes, commands, text, far):
    with Socket(nodes[0]) as maker, Socket(nodes[far]) as player:
        deal = {"hands": [["QS", "3C"], ["4C"]], "first": 0}
        room = maker.ask("create", game="paodekuai", options={"seats": 2}, deal=deal)["room"]
        player.ask("join", room=room, ready=True)
        prompt = player.ask("add_bot", room=room)["seq"]

        for t, fields in commands:
            usual = {"room": room, "prompt": prompt, "game": "bluff", "move": {"t": "pass"}}
            player.ask(t, text, **usual | {k: v for k, v in fields.items() if k != "text"})

        assert maker.ask("join", room=room, watch=True)["t"] == "snapshot"


@fuzz
@given(st.lists(st.binary(max_size=60) | st.text(max_size=60), max_size=5), st.booleans())
def test_arbitrary_frames_get_errors_and_leave_the_socket_open(nodes, frames, plain):
    with Socket(nodes[plain]) as player:
        for frame in frames:
            player.socket.send(frame)
            assert msgpack.unpackb(player.socket.recv(PATIENCE_SECONDS))["code"] == "bad_message"

        assert player.ask("ping")["t"] == "ok"


@fuzz
@given(st.binary(min_size=1, max_size=200))
def test_arbitrary_bytes_below_the_frames_cost_at_most_that_socket(nodes, data):
    with Socket(nodes[0]) as vandal, Socket(nodes[0]) as other:
        vandal.socket.socket.sendall(data)
        with suppress(OSError):  # the server may have closed it already
            vandal.socket.socket.shutdown(socket.SHUT_WR)
        with suppress(ConnectionClosed):
            for _ in range(1000):
                vandal.socket.recv(PATIENCE_SECONDS)

        assert other.ask("ping")["t"] == "ok"

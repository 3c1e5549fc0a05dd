"""The WebGL plug-in's JavaScript, against a real server."""

import asyncio
from pathlib import Path

import pytest

from support.waiting import PATIENCE_SECONDS


@pytest.mark.parametrize(
    ("scene", "settings"),
    [
        ("round", {}),
        ("bye", {"hello_seconds": 0.1}),
        ("refused", {}),
        ("backlog", {}),
        ("request", {}),
    ],
)
async def test_the_jslib(servers, scene, settings):
    server = await servers.start(**settings)
    script = Path(__file__).with_name("jslib.js")
    node = await asyncio.create_subprocess_exec("node", script, scene, server.url)

    try:
        assert await asyncio.wait_for(node.wait(), PATIENCE_SECONDS) == 0
    finally:
        if node.returncode is None:
            node.kill()

"""A server process of one installation, as its operator sees it."""

import json

import httpx

from support.waiting import PATIENCE_SECONDS

ADMIN_TOKEN = "the-admin-token-of-the-upgrade"
# The short hold keeps play fast for players who wait to hear every step before the next move.
FLAGS = ("--admin-token", ADMIN_TOKEN, "--unlimited-from", "127.0.0.1", "--hold-ms", 5)


class Node:
    """A running `cardhall serve`, with its HTTP routes and its log."""

    def __init__(self, processes, installation, *flags):
        self.name = installation.name
        self.server = processes.server(*FLAGS, *flags, program=[installation.cardhall])

    async def request(self, method, path, token=ADMIN_TOKEN, **more):
        async with httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{self.server.port}",
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=PATIENCE_SECONDS,
            trust_env=False,
            verify=False,
        ) as client:
            reply = await client.request(method, path, **more)
        assert reply.is_success, f"{self.name} refused {method} {path}: {reply.text}"
        return reply

    async def get(self, path, token=ADMIN_TOKEN, **query):
        return (await self.request("GET", path, token, params=query)).json()

    async def games(self):
        return [entry["game"] for entry in (await self.get("/api/games"))["games"]]

    def errors(self):
        return [line for line in self.server.output.splitlines() if _is_error(line)]


def _is_error(line):
    try:
        return json.loads(line)["level"] in ("ERROR", "CRITICAL")
    except ValueError:
        return line.startswith("Traceback")

"""An installation's public surface, found by running its own interpreter and server."""

import json
import subprocess
from contextlib import AsyncExitStack
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

from support.backend import SECRET, Backend
from support.waiting import PATIENCE_SECONDS, until_async
from upgrade.nodes import Node
from upgrade.schemas import normalized
from upgrade.tables import Table

INTROSPECT = Path(__file__).with_name("introspect.py")


async def surface_of(installation, processes):
    surface = _json_from(installation.python, "-I", INTROSPECT)
    surface["cardhall schema"] = normalized(_json_from(installation.cardhall, "schema"))
    with Backend() as backend:
        flags = "--webhook-url", backend.url, "--webhook-secret", SECRET
        node = Node(processes, installation, *flags)
        surface["/openapi.json"] = normalized(await node.get("/openapi.json"))
        surface["/metrics"] = await _metrics(node)
        node.server.kill()
    return surface


def _json_from(*command):
    return json.loads(subprocess.check_output(command, timeout=PATIENCE_SECONDS))


async def _metrics(node):
    """A counter shows its labels only once it has counted, so each is given a reason to."""
    async with AsyncExitStack() as stack:
        table = await Table("paodekuai", stack).open(node, seats=2, hand_size=1)
        await table.finish_round(deal_again=False)
        await table.people[0].refusal("create", game="no such game")
    await node.games()

    async def scrape():
        text = (await node.request("GET", "/metrics")).text
        found = {family.name: _described(family) for family in text_string_to_metric_families(text)}
        awaits_webhook = found.get("cardhall_webhooks", {}).get("samples") == {}
        return None if awaits_webhook else found

    return await until_async(scrape)


def _described(family):
    samples = {sample.name: dict.fromkeys(sample.labels, True) for sample in family.samples}
    return {"type": family.type, "samples": samples}

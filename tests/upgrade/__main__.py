"""The command line of scripts/upgrade, and its report."""

import asyncio
import os
import sys
import tempfile
import traceback
from pathlib import Path
from typing import Annotated

import typer
import uvloop

from support.processes import Processes
from upgrade.differences import differences
from upgrade.nodes import Node
from upgrade.recording import record
from upgrade.releases import LATEST, WORKING_TREE, UnknownRevision, install
from upgrade.rollout import Rollout
from upgrade.surface import surface_of

STUCK_SECONDS = 180


def main(
    release: Annotated[str, typer.Argument(help="A git revision.")] = LATEST,
    recording: Annotated[
        Path | None,
        typer.Option("--record", metavar="FILE", help="Only save what the release stores."),
    ] = None,
):
    """Try a rolling upgrade from a release to the working tree, and back.

    Also compare their public surfaces, in which nothing may be removed or changed. The exit status
    is 1 if anything fails.
    """
    for name in [name for name in os.environ if name.startswith("CARDHALL_")]:
        del os.environ[name]
    try:
        installed = install(release)
    except UnknownRevision as error:
        sys.exit(str(error))
    with tempfile.TemporaryDirectory() as folder, Processes(Path(folder)) as processes:
        if recording:
            size = recording.write_bytes(uvloop.run(record(installed, processes)))
            print(f"Recorded {release} in {recording}: {size} bytes")
            return
        passed = [run(check, installed, processes) for check in (check_surface, check_rollout)]
    raise typer.Exit(int(not all(passed)))


def run(check, release, processes):
    try:
        return uvloop.run(asyncio.wait_for(check(release, processes), STUCK_SECONDS))
    except Exception as error:
        traceback.print_exception(error)
        while isinstance(error, ExceptionGroup):
            error = error.exceptions[0]
        return report(check.__name__.removeprefix("check_"), [repr(error)])


async def check_surface(release, processes):
    old, new = [await surface_of(side, processes) for side in (release, WORKING_TREE)]
    return report(f"the public surface of {release.name} is kept", list(differences(old, new)))


async def check_rollout(release, processes):
    redis = processes.redis()
    nodes = [Node(processes, side, "--redis", redis.url) for side in (release, WORKING_TREE)]
    try:
        await Rollout(*nodes, report).run()
    finally:
        errors = [f"{node.name}: {line}" for node in nodes for line in node.errors()]
        passed = report("no errors are logged", errors)
    return passed


def report(claim, failures=()):
    print(f"{'FAILED' if failures else 'ok':8}{claim}", *failures, sep="\n          ", flush=True)
    return not failures


app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(main)
app(prog_name="scripts/upgrade")

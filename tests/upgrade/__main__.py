"""The command line of scripts/upgrade, and its report."""

import os
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer
import uvloop

from support.processes import Processes
from upgrade.differences import differences
from upgrade.recording import record
from upgrade.releases import ANNOUNCED, LATEST, WORKING_TREE, install
from upgrade.surface import surface_of


def main(
    release: Annotated[str, typer.Argument(help="A git revision.")] = LATEST,
    recording: Annotated[
        Path | None,
        typer.Option("--record", metavar="FILE", help="Only save what the release stores."),
    ] = None,
):
    """Compare the public surface of a release with that of the working tree.

    The exit status is 1 if anything was removed or changed. Additions are fine.
    """
    for name in [name for name in os.environ if name.startswith("CARDHALL_")]:
        del os.environ[name]
    installed = install(release)
    with tempfile.TemporaryDirectory() as folder, Processes(Path(folder)) as processes:
        if recording:
            size = recording.write_bytes(uvloop.run(record(installed, processes)))
            print(f"Recorded {release} in {recording}: {size} bytes")
            return
        old, new = [uvloop.run(surface_of(side, processes)) for side in (installed, WORKING_TREE)]
    if found := [line for line in differences(old, new) if line not in ANNOUNCED]:
        sys.exit("\n  ".join([f"The public surface of {release} has changed:", *found]))
    print(f"The public surface of {release} is kept.")


app = typer.Typer(add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
app.command()(main)
app(prog_name="scripts/upgrade")

import asyncio
import shutil
import subprocess
from pathlib import Path

import pytest

from support.processes import ROOT
from support.waiting import PATIENCE_SECONDS


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """A project that was empty until the packed SDK was installed in it."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    pack = ["npm", "pack", "--silent", ROOT / "clients/js"]
    subprocess.run(pack, cwd=folder, check=True, capture_output=True)
    # Offline, npm would still install `ws` if its cache has it. The pinned one is copied instead.
    install = ["npm", "install", "--offline", "--omit=optional", "--no-audit"]
    install += folder.glob("*.tgz")
    subprocess.run(install, cwd=folder, check=True, capture_output=True)
    for package in "node_modules/ws", "node_modules/@msgpack/msgpack":
        shutil.copytree(ROOT / package, folder / package)
    shutil.copytree(Path(__file__).with_name("programs"), folder, dirs_exist_ok=True)
    return folder


class Program:
    def __init__(self, process):
        self.process = process

    async def says(self, line):
        async with asyncio.timeout(PATIENCE_SECONDS):
            assert (await self.process.stdout.readline()).decode().strip() == line

    async def output(self):
        """It has to end by itself, and well."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            output, _ = await self.process.communicate()
        assert self.process.returncode == 0, output.decode()
        return output.decode()


@pytest.fixture
async def node(project):
    started = []

    async def start(*args):
        started.append(
            await asyncio.create_subprocess_exec(
                "node", *args, cwd=project, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            )
        )
        return Program(started[-1])

    yield start
    for process in started:
        if process.returncode is None:
            process.kill()
            await process.communicate()

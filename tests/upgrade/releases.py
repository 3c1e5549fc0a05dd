"""The installations that are compared: a release, and the working tree."""

import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from support.processes import ROOT

LATEST = "3ba690c"


class UnknownRevision(Exception):
    """This clone has no such commit."""


@dataclass(frozen=True)
class Installation:
    """Cardhall in a virtual environment."""

    name: str
    venv: Path

    @property
    def python(self):
        return self.venv / "bin/python"

    @property
    def cardhall(self):
        return self.venv / "bin/cardhall"


WORKING_TREE = Installation("the working tree", Path(sys.prefix))


def install(revision):
    """Install a git revision with its own pinned versions, unless that was done before."""
    commit = _commit_of(revision)
    release = Installation(revision, ROOT / ".tools/releases" / commit)
    stamp, wanted = release.venv / "installed", f"{release.venv} {sys.version}"
    if stamp.exists() and stamp.read_text() == wanted:
        return release

    print(f"Installing {revision} into {release.venv.relative_to(ROOT)}", file=sys.stderr)
    shutil.rmtree(release.venv, ignore_errors=True)
    with tempfile.TemporaryDirectory() as source:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
        _uv("venv", "--python", sys.executable, release.venv)
        flags = ["--compile-bytecode", "--constraint", Path(source, "constraints.txt")]
        _uv("pip", "install", "--python", release.python, *flags, source)
    stamp.write_text(wanted)
    return release


def _commit_of(revision):
    command = ["git", "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}"]
    found = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if found.returncode:
        raise UnknownRevision(
            f"Git knows no revision {revision} here. In a shallow clone, run "
            "`git fetch --unshallow` first."
        )
    return found.stdout.strip()


def _uv(*args):
    subprocess.run([WORKING_TREE.venv / "bin/uv", "--quiet", *args], check=True)

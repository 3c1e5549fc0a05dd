"""The checks that are written in C#, on a clock of their own, and the codec against another."""

import re
import subprocess
from pathlib import Path

import msgpack
import pytest

from support.waiting import PATIENCE_SECONDS
from vectors.drivers import csharp_driver

SOURCE = "".join(path.read_text() for path in sorted(Path(__file__).parent.glob("Driver/Checks*")))
CHECKS = re.findall(r"public static void (\w+)\(\)", SOURCE)
assert CHECKS


@pytest.mark.parametrize("name", CHECKS)
def test_in_csharp(name):
    command = [*csharp_driver(), "check", name]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)
    assert ran.returncode == 0, ran.stderr


async def test_messagepack_survives_being_read_and_written_at_each_boundary(drive):
    driver = await drive()
    powers = [2**bits + near for bits in (5, 7, 8, 15, 16, 31, 32, 53, 62) for near in (-1, 0, 1)]
    values = [None, True, False, 0, 0.1, -1e300, 2**63 - 1, -(2**63), "李🂡", [[{"a": [{}]}]]]
    values += [*powers, *(-power for power in powers)]
    for size in (0, 15, 16, 31, 32, 255, 256, 65_535, 65_536):
        values += ["x" * size, b"x" * size, [1] * size, {str(key): 0 for key in range(size)}]

    written = await driver.call("recode", hex=msgpack.packb(values).hex())

    assert msgpack.unpackb(bytes.fromhex(written)) == values

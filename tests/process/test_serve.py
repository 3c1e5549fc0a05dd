import os
import signal

import pytest

from support.processes import cardhall, free_port
from support.wire import Player


def one_line(result):
    assert result.returncode != 0
    (line,) = result.stderr.splitlines()
    return line


def test_the_start_up_line_says_where_and_what_a_restart_does(processes):
    server, in_memory = processes.server(), processes.server("--dev")

    assert server.url in server.output
    assert f"games are kept in {server.cwd}/cardhall.rooms.db;" in server.output
    assert f"players are kept in sqlite:///{server.cwd}/cardhall.db" in server.output
    assert "a restart forgets" in in_memory.output
    assert not [*in_memory.cwd.iterdir()]


def test_a_busy_port_gets_one_line(processes):
    port = processes.server().port

    assert f"Port {port} is already in use" in one_line(cardhall("serve", "--port", port))


def test_an_unreachable_redis_gets_one_line_without_its_password():
    address = f"127.0.0.1:{free_port()}"

    line = one_line(cardhall("serve", "--port", 0, "--redis", f"redis://:hunter2@{address}"))

    assert f"Can't use Redis at redis://{address}" in line
    assert "hunter2" not in line


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--port", "eighty"], "--port"),
        (["--idle-seconds", "nan"], "--idle-seconds"),
        (["--retention-hours", "-1"], "--retention-hours"),
        (["--transport", "fast"], "tuned"),
        (["--port", "0", "--redis", "localhost"], "redis://"),
        (["--prot", "1"], "--port"),
        (["--workers", "2"], "--redis"),
        (["--unlimited-from", "office"], "--unlimited-from"),
        (["--origins", "example.com"], "https://example.com"),
        (["--port", "0", "--workers", "2", "--redis", "redis+sentinel://localhost"], "MASTER"),
    ],
)
def test_a_bad_setting_gets_one_line_that_names_it(flags, named):
    assert named in one_line(cardhall("serve", *flags))


async def test_a_setting_may_be_a_variable_typed_loosely(processes, monkeypatch):
    for name, value in {
        "DEV": "Yes",
        "NAME_LENGTH": " 3 ",
        "TRANSPORT": "PLAIN",
        "REDIS": "",
    }.items():
        monkeypatch.setenv(f"CARDHALL_{name}", value)
    server = processes.server()
    player = await Player.open(server.url)

    assert "--dev is on" in server.output
    assert "1 to 3 characters" in (await player.ask("hello", name="Adam"))["message"]
    await player.close()


def test_a_bad_variable_gets_one_line():
    assert "--port" in one_line(cardhall("serve", env=os.environ | {"CARDHALL_PORT": "99999"}))


@pytest.mark.parametrize("transport", ["tuned", "plain"])
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
async def test_a_signal_says_bye_and_stops_cleanly(processes, transport, number):
    server = processes.server("--transport", transport, "--log-level", "warning")
    player = await Player.open(server.url)
    await player.hello("Ada")
    await player.do("join", game="bluff")

    server.signal(number)

    assert (await player.next("bye"))["retry"] is True
    await player.close()
    assert server.process.wait() == 0
    assert len(server.output.splitlines()) == 1

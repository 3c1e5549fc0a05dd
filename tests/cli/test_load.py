import json
import os
import resource
import subprocess

import pytest

from cardhall_client.load.tally import Latencies
from support.processes import CARDHALL, cardhall, free_port
from support.waiting import wait_until
from support.wire import Player


@pytest.mark.parametrize("game", ["bluff", "paodekuai"])
def test_it_starts_its_own_server_and_finishes_rounds(game):
    run = cardhall(
        "load", "--game", game, "--tables", 2, "--seconds", 4, "--processes", 2, "--json"
    )

    result = json.loads(run.stdout)
    assert (run.returncode, result["errors"], result["sockets"]) == (0, 0, 8)
    assert result["rounds"] > 0
    assert 0 < result["reply_ms"]["p50"] <= result["reply_ms"]["max"]
    assert 0 < result["prompt_ms"]["p50"] <= result["prompt_ms"]["max"]


async def test_its_rooms_are_private_and_left_afterwards(processes, redis):
    server = processes.server("--redis", redis.url)

    run = cardhall(
        "load", f"127.0.0.1:{server.port}", "--tables", 3, "--seconds", 1, "--think-ms", 50
    )

    assert "moves a second" in run.stdout
    assert "errors 0" in run.stdout
    codes = [
        code for key in redis.command("KEYS", "*:owners") for code in redis.command("HKEYS", key)
    ]
    player = await Player.open(server.url)
    await player.hello("Ada")
    rooms = [await player.do("join", room=code.decode(), watch=True) for code in codes]
    await player.close()
    assert [(room["private"], room["seats"]) for room in rooms] == [(True, [None] * 4)] * 3


def test_a_server_that_forgets_its_games_is_an_error(processes, redis):
    server = processes.server("--redis", redis.url)
    command = [*CARDHALL, "load", server.url, "--tables", "1", "--seconds", "8", "--json"]
    with subprocess.Popen([*command, "--think-ms", "20"], stdout=subprocess.PIPE) as run:
        wait_until(
            lambda: any(redis.command("XLEN", key) > 12 for key in redis.command("KEYS", "*:steps"))
        )

        server.kill()  # or it would write them back
        redis.command("FLUSHALL")
        server.start()

        assert json.loads(run.stdout.read())["errors"] > 0
    assert run.returncode == 1


@pytest.mark.parametrize(
    "flags", [[], ["--unlimited-from", "127.0.0.0/8"]], ids=["limited", "let in"]
)
def test_when_it_is_refused_it_names_the_flag_that_lets_it_in(processes, flags):
    server = processes.server("--sockets-per-address", 6, *flags)

    run = cardhall("load", server.url, "--tables", 2, "--seconds", 0.5, "--think-ms", 100)

    assert (run.returncode, "--unlimited-from" in run.stderr) == (
        (0, False) if flags else (1, True)
    )


def test_a_signal_ends_it_early_with_a_report_and_stops_its_server(redis):
    command = [*CARDHALL, "load", "--ramp-seconds", "9000", "--think-ms", "900000", "--json"]
    environment = os.environ | {"CARDHALL_REDIS": redis.url}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as run:
        wait_until(lambda: redis.command("KEYS", "*:steps"))

        run.terminate()

        assert json.loads(run.stdout.read())["errors"] == 0
    assert redis.command("ZCARD", "cardhall:nodes") == 0


def test_too_few_open_files_are_named_before_anything_starts():
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    run = cardhall("load", "--tables", 100, preexec_fn=limit)

    assert (run.returncode, "ulimit -n 464" in run.stderr) == (1, True)


def test_a_missing_server_or_game_gets_one_line():
    for args, named in [
        ([f"127.0.0.1:{free_port()}"], "Can't connect"),
        (["--game", "go"], "bluff"),
    ]:
        run = cardhall("load", *args)
        (line,) = run.stderr.splitlines()
        assert (run.returncode, named in line) == (1, True)


def test_percentiles_are_right_to_two_percent():
    times = Latencies()
    for ms in range(1, 1001):
        times.record(ms / 1000)

    expected = {"p50": 500, "p90": 900, "p99": 990, "max": 1000}
    assert times.percentiles_ms() == pytest.approx(expected, rel=0.02)

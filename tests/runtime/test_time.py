"""The node's clock, and the bots' share of the process, on clocks that the test moves."""

import asyncio
from itertools import pairwise

import pytest

from cardhall_server.gateway.addresses import Address
from cardhall_server.runtime.clock import Clock
from cardhall_server.runtime.reply_deadlines import REPLY_SECONDS
from cardhall_server.runtime.tick_queue import TickQueue
from cardhall_server.settings import Settings
from support.virtual import VirtualLoop


@pytest.mark.parametrize("jump", [-60, 60])
def test_when_the_wall_clock_jumps_time_goes_on_and_meets_it_again(jump):
    seconds, wall_ahead = 5000.0, 1_800_000_000
    clock = Clock(lambda: seconds, lambda: seconds + wall_ahead)
    readings = [clock.now_ms()]

    wall_ahead += jump
    for _ in range(6000):
        seconds += 0.25
        readings.append(clock.now_ms())

    assert all(237 <= later - earlier <= 263 for earlier, later in pairwise(readings))
    assert readings[-1] == pytest.approx((seconds + wall_ahead) * 1000, abs=1, rel=0)


def thinking_in_ten_seconds(**settings):
    """By room, for 20 whose bots think for 2 ms and are then due again; and one that comes late."""
    spent = dict.fromkeys(range(21), 0.0)

    async def run():
        loop = asyncio.get_running_loop()
        queue = TickQueue(Settings(**settings), cpu=lambda: sum(spent.values()))

        def think(room):
            spent[room] += 0.002
            loop.clock.now += 0.002
            loop.call_soon(queue.add, lambda: think(room))

        for room in spent:
            loop.call_later(9.5 if room == 20 else 0, queue.add, lambda room=room: think(room))
        await asyncio.sleep(10)

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        runner.run(run())
    return spent


def test_bots_take_their_share_of_the_time_in_turn():
    spent = thinking_in_ten_seconds(bot_percent=25)

    assert sum(spent.values()) == pytest.approx(2.5, rel=0.02)
    assert spent.pop(20) > 0
    assert max(spent.values()) - min(spent.values()) < 0.003


def test_dev_lifts_the_bots_share():
    assert sum(thinking_in_ten_seconds(dev=True).values()) > 9


def test_a_burst_from_one_address_is_spread_out_and_its_excess_refused():
    async def run():
        loop, address = asyncio.get_running_loop(), Address("a", False, Settings())
        await asyncio.sleep(1)
        began = loop.time()

        async def join():
            await address.wait_for_turn(began + REPLY_SECONDS)
            return loop.time() - began

        return await asyncio.gather(*(join() for _ in range(600)), return_exceptions=True)

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        waits = runner.run(run())

    assert waits[:8] == [0] * 8
    assert waits[108] == pytest.approx(0.2, abs=0.005)
    assert {refusal.reason for refusal in waits[470:]} == {"too_many_requests"}

"""A worker process of a load test, which plays its share of the tables.

It reports over a pipe, and is told over the same pipe when to measure and when to stop.
"""

import asyncio
import gc
import signal
from contextlib import suppress
from multiprocessing.connection import Connection
from time import perf_counter

import uvloop

from cardhall_client.load.plan import Lineup, Plan
from cardhall_client.load.table import BotTable, WorkerState

MEASURE, STOP = "measure", "stop"
_LAG_PROBE_SECONDS = 0.05
_REPORT_SECONDS = 0.2


def work(plan: Plan, lineup: Lineup, url: str, numbers: range, pipe: Connection) -> None:
    # Ctrl-C is the parent's, who then has every table leave.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A full collection over thousands of sockets would be measured as the server's latency.
    gc.set_threshold(20_000, 50, 1000)
    uvloop.run(_work(WorkerState(plan, lineup, url), numbers, pipe))


async def _work(worker: WorkerState, numbers: range, pipe: Connection) -> None:
    async def table(number: int) -> None:
        try:
            await asyncio.wait_for(
                worker.over.wait(), worker.plan.ramp * number / worker.plan.tables
            )
        except TimeoutError:
            await BotTable(worker, number).play()

    def on_command() -> None:
        try:
            worker.measuring = pipe.recv() == MEASURE
        except (EOFError, OSError):
            worker.measuring = False
        if not worker.measuring:
            asyncio.get_running_loop().remove_reader(pipe.fileno())
            worker.over.set()

    asyncio.get_running_loop().add_reader(pipe.fileno(), on_command)
    tables = asyncio.gather(*map(table, numbers))
    probe = asyncio.create_task(_probe_lag(worker))
    while not tables.done():
        await asyncio.wait([tables], timeout=_REPORT_SECONDS)
        with suppress(OSError):
            pipe.send(worker.tally)
        worker.tally.clear()
    probe.cancel()


async def _probe_lag(worker: WorkerState) -> None:
    while True:
        began = perf_counter()
        await asyncio.sleep(_LAG_PROBE_SECONDS)
        if worker.measuring:
            worker.tally.lag.record(perf_counter() - began - _LAG_PROBE_SECONDS)

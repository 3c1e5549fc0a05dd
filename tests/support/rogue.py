"""A Pao De Kuai whose option `vice` says how its code goes wrong, and `at` says where."""

import ctypes
import dataclasses
import os
import re
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from cardhall_engine import Match
from cardhall_engine.games import paodekuai

# From which another process can import this as `support.rogue`.
FOLDER = str(Path(__file__).parents[1])


def loop():
    while True:
        pass


def loop_and_catch():
    while True:
        with suppress(Exception):
            time.sleep(0.01)


def loop_and_catch_all():
    while True:
        try:  # noqa: SIM105
            time.sleep(600)
        except:  # noqa: E722
            pass


def recurse():
    recurse()


def run_out_of_memory():
    raise MemoryError


def hoard():
    """It ends as the kernel would end it, but has not touched that memory."""
    bytes(300 << 20)
    os._exit(137)


def deadlock():
    """It takes no CPU, and no signal ends it."""
    mutex = ctypes.create_string_buffer(64)
    for _ in range(2):
        ctypes.CDLL(None).pthread_mutex_lock(mutex)


VICES = {
    "none": lambda: None,
    "dawdle": lambda: time.sleep(0.2),
    "plod": lambda: time.sleep(0.03),
    "freeze": lambda: os.kill(os.getpid(), signal.SIGSTOP),
    "loop": loop,
    "catch": loop_and_catch,
    "catch_all": loop_and_catch_all,
    "sleep": lambda: time.sleep(600),
    "regex": lambda: re.match("(a+)+$", "a" * 64 + "b"),
    "recurse": recurse,
    "exit": lambda: sys.exit("QS"),
    "memory": run_out_of_memory,
    # These end or hang the process.
    "die": lambda: os._exit(1),
    "hoard": hoard,
    "hang": lambda: sum(iter(int, 1)),
    "deadlock": deadlock,
}


def misbehave(options, where):
    """With `ROGUE_FLAG`, only while that file is there."""
    flag = os.environ.get("ROGUE_FLAG")
    if options.at == where and (not flag or Path(flag).exists()):
        VICES[options.vice]()


class Options(paodekuai.GAME.options, kw_only=True):
    vice: str = "none"
    at: str = "decide"
    view_bytes: int = 0
    match_bytes: int = 0

    def __post_init__(self):
        super().__post_init__()
        misbehave(self, "options")


class View(paodekuai.GAME.view, kw_only=True):
    padding: str = ""


class Table(paodekuai.GAME.table, kw_only=True):
    view: View
    chosen: Options | None = None

    @classmethod
    def begin(cls, deal, options):
        misbehave(options, "begin")
        view = View(counts=deal.counts, turn=deal.first)
        return cls(view=view, hands=list(deal.hands), chosen=options)

    def prompts(self):
        if any(self.view.played):
            misbehave(self.chosen, "prompts")
        return super().prompts()

    def private_view_fields(self, seat):
        if any(self.view.played):
            misbehave(self.chosen, "view")
        return {"padding": "x" * self.chosen.view_bytes} if any(self.view.played) else {}

    def decide(self, seat, move):
        misbehave(self.chosen, "decide")
        return super().decide(seat, move)

    def evolve(self, event):
        misbehave(self.chosen, "evolve")
        super().evolve(event)

    def result(self):
        misbehave(self.chosen, "result")
        return super().result()


class Rounds(Match, kw_only=True):
    ballast: str = ""

    def carry_over(self, table):
        misbehave(table.chosen, "carry_over")
        self.ballast = "x" * table.chosen.match_bytes


def bot(view, prompt, random):
    VICES["loop"]()


GAME = dataclasses.replace(
    paodekuai.GAME,
    name="rogue",
    options=Options,
    table=Table,
    view=View,
    match=Rounds,
    bots={"normal": paodekuai.GAME.bots["normal"], "looping": bot},
    known_to_clients=False,
)

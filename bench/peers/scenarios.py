"""What is measured, and how the contenders take turns at it."""

import sys
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from peers.rig import Contender, Slice, seated

SEATS = 4
FEW_TABLES, MANY_TABLES = 250, 2500
# On a busier core, the generator would be timing its own queue.
CALM_PERCENT = 70


class Name(StrEnum):
    BUSY = "busy"
    PACED = "paced"
    CROWD = "crowd"
    RELAY = "relay"


class Entry(NamedTuple):
    contender: Contender
    tables: int = FEW_TABLES
    nodes: int = 1


@dataclass
class Scenario:
    title: str
    entries: dict[str, Entry]
    rate: int | None = None
    warm_up_rate: int | None = None


SCENARIOS = {
    Name.BUSY: Scenario("250 busy tables", {each: Entry(each) for each in Contender}),
    Name.PACED: Scenario(
        "250 tables at 1,000 moves a second", {each: Entry(each) for each in Contender}, rate=1000
    ),
    Name.CROWD: Scenario(
        "2,500 tables at a move a second, and 250 at ten",
        {
            "cardhall": Entry(Contender.CARDHALL, MANY_TABLES),
            "colyseus": Entry(Contender.COLYSEUS, MANY_TABLES),
            "cardhall 250": Entry(Contender.CARDHALL),
            "colyseus 250": Entry(Contender.COLYSEUS),
        },
        rate=MANY_TABLES,
        # A rush would grow the heaps that are being measured.
        warm_up_rate=MANY_TABLES,
    ),
    Name.RELAY: Scenario(
        "250 busy tables on one node, and on four with three seats in four relayed",
        {"local": Entry(Contender.CARDHALL), "relayed": Entry(Contender.CARDHALL, nodes=SEATS)},
    ),
}


class Length(NamedTuple):
    warm_up_seconds: float
    turns: int
    slice_seconds: float


QUICK, FULL = Length(4, 5, 1.2), Length(8, 15, 2)


@dataclass
class Record:
    """An entry's turns. Its nth slice was played next to the other entries' nth."""

    rate: int | None
    slices: list[Slice] = field(default_factory=list)
    calm: list[Slice] = field(default_factory=list)  # from the turns that were so for every entry
    memory_kib: list[int] = field(default_factory=list)
    stored_bytes: int = 0
    errors: Counter[str] = field(default_factory=Counter)


Records = dict[str, Record]


def measure(scenario: Scenario, contenders: list[Contender], length: Length) -> Records:
    entries = {name: e for name, e in scenario.entries.items() if e.contender in contenders}
    records = {name: Record(scenario.rate) for name in entries}
    with ExitStack() as stack:
        rigs = {name: stack.enter_context(seated(*entry)) for name, entry in entries.items()}
        for name, rig in rigs.items():
            pids = " ".join(str(server.pid) for server in rig.servers)
            print(f"  {name} is seated (pid {pids})", file=sys.stderr)
        for name, rig in rigs.items():
            warm_up = rig.play(length.warm_up_seconds, scenario.warm_up_rate)
            records[name].errors.update(warm_up.errors)
        stored = {name: rig.stored_bytes() for name, rig in rigs.items()}

        for _ in range(length.turns):
            for name, rig in rigs.items():
                record, played = records[name], rig.play(length.slice_seconds, scenario.rate)
                record.slices.append(played)
                record.errors.update(played.errors)
                record.memory_kib.append(rig.memory_kib())
            if all(each.slices[-1].other_core_percent < CALM_PERCENT for each in records.values()):
                for record in records.values():
                    record.calm.append(record.slices[-1])

        for name, rig in rigs.items():
            records[name].stored_bytes = rig.stored_bytes() - stored[name]
    return records

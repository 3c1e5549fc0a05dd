"""All that a run found, in the shape of its JSON."""

from typing import Self

from msgspec import Struct

from peers.figures import Figures, Spread, costs, kib_per_player, ratios
from peers.rig import Contender
from peers.scenarios import SCENARIOS, Name, Records
from peers.targets import Verdict, verdicts


class Results(Struct):
    cpu_us_per_move: dict[str, float]
    kib_per_player: dict[str, Spread]
    cpu_ratios: dict[Name, Spread]
    errors: int
    targets: list[Verdict]
    scenarios: dict[Name, dict[str, Figures]]
    checked: dict[Contender, dict[str, int]]

    @classmethod
    def of(cls, run: dict[Name, Records], checked: dict[Contender, dict[str, int]]) -> Self:
        scenarios = {
            name: {entry: Figures.of(record) for entry, record in records.items()}
            for name, records in run.items()
        }
        busy, crowd = scenarios.get(Name.BUSY, {}), run.get(Name.CROWD, {})
        return cls(
            cpu_us_per_move={entry: each.cpu_us_per_move.median for entry, each in busy.items()},
            kib_per_player={
                each: Spread.of(kib_per_player(crowd, each)) for each in Contender if each in crowd
            },
            cpu_ratios={
                name: ratios(*(costs(records[entry]) for entry in pair))
                for name, records in run.items()
                if (pair := SCENARIOS[name].ratio)
            },
            errors=sum(each.errors.total() for part in run.values() for each in part.values()),
            targets=list(verdicts(run)),
            scenarios=scenarios,
            checked=checked,
        )

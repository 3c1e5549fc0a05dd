"""Runs the measurements, and reports them as text or as JSON."""

import json
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from bots import playouts, thinking
from bots.duel import duel
from cardhall_engine.games import doudizhu

app = typer.Typer(add_completion=False, rich_markup_mode=None)


@app.command()
def bots(
    deals: Annotated[int, typer.Option(min=2, help="Each is played from both sides.")] = 1000,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """The hard Dou Dizhu bot and the engine against RLCard's, and how long hard bots think."""
    seeds = track(range(deals), "Playing RLCard", console=Console(stderr=True), transient=True)
    result, speeds = duel(doudizhu.bot.hard, seeds), playouts.speeds()
    figures = {
        "doudizhu_vs_rlcard": round(result.rate, 4),
        "interval": [round(bound, 3) for bound in result.interval],
        "as_landlord": round(result.as_landlord, 3),
        "as_peasants": round(result.as_peasants, 3),
        "deals": deals,
        "playout_steps_per_second": {name: round(n) for name, n in speeds._asdict().items()},
        "playout_ratio": round(speeds.cardhall / speeds.rlcard, 2),
        "think_ms": {name: thinking.think_ms(*table) for name, table in thinking.TABLES.items()},
    }
    print(json.dumps(figures, indent=2) if as_json else _as_text(**figures))


def _as_text(**figures: Any) -> str:
    text = (
        "The hard bot against RLCard's doudizhu-rule-v1, {deals:,} deals from both sides\n"
        "  doudizhu_vs_rlcard  {doudizhu_vs_rlcard:.3f}"
        "  (95% interval {interval[0]:.3f} to {interval[1]:.3f})\n"
        "  as landlord         {as_landlord:.3f}\n"
        "  as peasants         {as_peasants:.3f}\n\n"
        "Random Dou Dizhu playouts, steps a second\n"
        "  Cardhall            {playout_steps_per_second[cardhall]:,}\n"
        "  RLCard              {playout_steps_per_second[rlcard]:,}\n"
        "  ratio               {playout_ratio:.1f}\n\n"
        "A hard bot's decision, ms of CPU (max_work takes the quickest of three tries)"
    ).format(**figures)
    for name, times in figures["think_ms"].items():
        text += f"\n  {name:<20}" + "  ".join(f"{kind} {ms:.2f}" for kind, ms in times.items())
    return text


if __name__ == "__main__":
    app(prog_name="scripts/bench bots")

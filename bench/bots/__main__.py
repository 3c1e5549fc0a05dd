"""Runs the measurements, and reports them as text or as JSON."""

import json
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from bots import matches, playouts, scripts, thinking
from bots.duel import duel
from bots.duplicates import CONTESTS
from cardhall_engine.games import doudizhu

app = typer.Typer(add_completion=False, rich_markup_mode=None)

GAMES = ["bluff", "paodekuai", "doudizhu", *(contest.game for contest in CONTESTS)]
# A script's bots take minutes for a few deals, so they are measured only when it is named.
CHOICES = [*GAMES, *scripts.SCRIPTS]


@app.command()
def bots(
    games: Annotated[list[str] | None, typer.Argument(help=f"Of {', '.join(CHOICES)}.")] = None,
    deals: Annotated[int, typer.Option(min=2, help="Each is played from both sides.")] = 1000,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """The bots against each other and against outside agents, and how long hard bots think."""
    games = [game.strip().lower() for game in games or GAMES]
    if not set(games) <= set(CHOICES):
        raise typer.BadParameter(f"Choose among {', '.join(CHOICES)}.")
    figures = _against_rlcard(deals) if "doudizhu" in games else {}
    figures["margins"] = {name: each._asdict() for name, each in matches.margins(games, deals)}
    figures["think_ms"] = {
        name: thinking.think_ms(*table)
        for name, table in thinking.TABLES.items()
        if table[0].name in games
    }
    print(json.dumps(figures, indent=2) if as_json else _as_text(**figures))


def _against_rlcard(deals: int) -> dict[str, Any]:
    seeds = track(range(deals), "Playing RLCard", console=Console(stderr=True), transient=True)
    result, speeds = duel(doudizhu.bots.hard, seeds), playouts.speeds()
    return {
        "doudizhu_vs_rlcard": round(result.rate, 4),
        "interval": [round(bound, 3) for bound in result.interval],
        "as_landlord": round(result.as_landlord, 3),
        "as_peasants": round(result.as_peasants, 3),
        "deals": deals,
        "playout_steps_per_second": {name: round(n) for name, n in speeds._asdict().items()},
        "playout_ratio": round(speeds.cardhall / speeds.rlcard, 2),
    }


def _as_text(**figures: Any) -> str:
    against_rlcard = (
        "The hard bot against RLCard's doudizhu-rule-v1, {deals:,} deals from both sides\n"
        "  doudizhu_vs_rlcard  {doudizhu_vs_rlcard:.3f}"
        "  (95% interval {interval[0]:.3f} to {interval[1]:.3f})\n"
        "  as landlord         {as_landlord:.3f}\n"
        "  as peasants         {as_peasants:.3f}\n\n"
        "Random Dou Dizhu playouts, steps a second\n"
        "  Cardhall            {playout_steps_per_second[cardhall]:,}\n"
        "  RLCard              {playout_steps_per_second[rlcard]:,}\n"
        "  ratio               {playout_ratio:.1f}\n\n"
    )
    text = against_rlcard.format(**figures) if "doudizhu_vs_rlcard" in figures else ""
    if figures["margins"]:
        text += "Points a round by which one seat beats the other, on duplicate deals\n"
        line = "  {:<42}{points:7.2f}  (95%: {interval[0]} to {interval[1]}; {deals:,} deals)\n"
        text += (
            "".join(line.format(name, **each) for name, each in figures["margins"].items()) + "\n"
        )
    text += "A hard bot's decision, ms of CPU (max_work takes the quickest of three tries)"
    for name, times in figures["think_ms"].items():
        text += f"\n  {name:<20}" + "  ".join(f"{kind} {ms:.2f}" for kind, ms in times.items())
    return text


if __name__ == "__main__":
    app(prog_name="scripts/bench bots")

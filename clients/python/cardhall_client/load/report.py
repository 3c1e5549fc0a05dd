"""Formats a load test's result, as JSON data and as text for the terminal."""

from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.table import Table

from cardhall_client.load.plan import Lineup
from cardhall_client.load.tally import Tally

_BUSY_LAG_MS = 50
LIMITS = {"rate_limited", "too_many_sockets", "too_many_guests", "too_many_new_rooms"}
LIMITED = "The server limits this address. Start it with --unlimited-from CIDR to admit the bots."


def summarise(lineup: Lineup, tally: Tally, seconds: float) -> dict[str, Any]:
    counts = tally.counts
    return {
        "game": lineup.game,
        "tables": counts["seated"],
        "sockets": counts["seated"] * lineup.seats,
        "seconds": round(seconds, 2),
        "moves": counts["moves"],
        "moves_per_second": round(counts["moves"] / seconds, 1) if seconds else 0.0,
        "reply_ms": tally.reply.percentiles_ms(),
        "prompt_ms": tally.prompt.percentiles_ms(),
        "lag_ms": tally.lag.percentiles_ms(),
        "failed_connects": counts["failed_connects"],
        "reconnects": counts["reconnects"],
        "failed_reconnects": counts["failed_reconnects"],
        "unavailable": counts["unavailable"],
        "rate_limited": counts["rate_limited"],
        "rounds": counts["rounds"],
        "matches": counts["matches"],
        "wrong_guesses": counts["wrong_guesses"],
        "errors": tally.errors.total(),
        "errors_by_kind": dict(+tally.errors),
    }


def show(result: dict[str, Any], console: Console) -> None:
    console.print(
        "{tables:,} tables of {game} ({sockets:,} sockets) made {moves:,} moves in {seconds} s: "
        "[bold]{moves_per_second:,.0f} moves a second[/]".format(**result)
    )
    times = Table("ms", box=None)
    for name in result["reply_ms"]:
        times.add_column(name, justify="right")
    rows = {"reply_ms": "move to reply", "prompt_ms": "move to next prompt", "lag_ms": "own lag"}
    for key, label in rows.items():
        times.add_row(label, *("-" if ms is None else f"{ms:.1f}" for ms in result[key].values()))
    console.print("", times, "")
    console.print(
        "failed connects {failed_connects}, reconnects {reconnects} ({failed_reconnects} failed), "
        "resent: unavailable {unavailable}, rate_limited {rate_limited}".format(**result)
    )
    kinds = ", ".join(f"{kind} {count}" for kind, count in result["errors_by_kind"].items())
    colour = "red" if kinds else "green"
    errors = f"errors {result['errors']}{kinds and f' ({kinds})'}"
    played = "rounds {rounds:,}, matches {matches:,}".format(**result)
    console.print(f"{played}, [bold {colour}]{errors}[/]")


def advice(result: dict[str, Any]) -> Iterator[str]:
    if result["rate_limited"] or LIMITS & result["errors_by_kind"].keys():
        yield LIMITED
    if (result["lag_ms"]["p99"] or 0) > _BUSY_LAG_MS:
        yield "The bots were short of CPU, which adds to the times. See --processes."
    if result["tables"] and not result["moves"]:
        yield "No move was made while the test measured. Try more --seconds, or less --think-ms."

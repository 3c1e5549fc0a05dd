"""The results as a bar chart. It has no background, and its colours suit light and dark pages."""

from collections.abc import Iterator

from peers.results import Results
from peers.scenarios import Name

_NAMES = {"cardhall": "Cardhall", "colyseus": "Colyseus", "boardgame.io": "boardgame.io"}
_WIDTH, _BAR_LEFT, _LONGEST_BAR, _ROW, _GAP = 640, 104, 460, 24, 16
_INK, _OURS, _THEIRS = "#767f8a", "#1f9d68", "#8b949e"
_NOTE = "Shorter is better. Cardhall commits every move to Redis; the peers store nothing."


def svg(results: Results) -> str:
    shapes: list[str] = []
    y = 0
    for title, unit, values in _panels(results):
        shapes.append(f'<text y="{y + 16}" font-size="14" font-weight="600">{title}</text>')
        y += _ROW + 2
        for contender, value in values.items():
            length = max(value / max(values.values()) * _LONGEST_BAR, 1)
            shapes += _bar(y, contender, length, f"{value:,.{0 if value >= 100 else 1}f} {unit}")
            y += _ROW
        y += _GAP
    shapes.append(f'<text y="{y + 8}" font-size="12">{_NOTE}</text>')
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" viewBox="0 0 {_WIDTH} {y + 14}" '
        f'role="img" font-family="system-ui, sans-serif" font-size="13" fill="{_INK}">'
    )
    return "\n".join([opening, "<title>Cardhall and its peers</title>", *shapes, "</svg>\n"])


def _panels(results: Results) -> Iterator[tuple[str, str, dict[str, float]]]:
    paced = results.scenarios.get(Name.PACED, {})
    crowd = results.scenarios.get(Name.CROWD, {})
    paced_cost = {name: figures.cpu_us_per_move.median for name, figures in paced.items()}
    memory = {name: kib.median for name, kib in results.kib_per_player.items()}
    reply = {name: crowd[name].reply_ms.p99 for name in _NAMES if name in crowd}
    panels = [
        ("Server CPU per move, 250 busy tables", "µs", results.cpu_us_per_move),
        ("Server CPU per move, at 1,000 moves a second", "µs", paced_cost),
        ("Memory per seated player", "KiB", memory),
        ("From a move to its reply, p99, with 10,000 players", "ms", reply),
    ]
    return (panel for panel in panels if panel[2])


def _bar(y: int, contender: str, length: float, label: str) -> list[str]:
    ours = contender == "cardhall"
    ink = f' fill="{_OURS}" font-weight="600"' if ours else ""
    paint = f'fill="{_OURS}"' if ours else f'fill="{_THEIRS}" fill-opacity="0.55"'
    return [
        f'<text y="{y + 14}"{ink}>{_NAMES[contender]}</text>',
        f'<rect x="{_BAR_LEFT}" y="{y + 1}" width="{length:.1f}" height="17" rx="3" {paint}/>',
        f'<text x="{_BAR_LEFT + length + 8:.1f}" y="{y + 14}"{ink}>{label}</text>',
    ]

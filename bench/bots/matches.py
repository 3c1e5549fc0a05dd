"""How well the bots of Hearts, Spades, Hold'em and the scripts play."""

from collections.abc import Iterator

from bots import holdem_rival, openspiel, scripted_hearts, scripts
from bots.duplicates import CONTESTS, RANDOM, Margin, margin


def margins(games: list[str], deals: int) -> Iterator[tuple[str, Margin]]:
    for contest in (contest for contest in CONTESTS if contest.game in games):
        # A poker hand is short, and its score swings widely.
        many = 20 * deals if contest.game == "holdem" else deals
        for ours, theirs in ("hard", "normal"), ("normal", RANDOM):
            yield f"{contest.game}_{ours}_vs_{theirs}", margin(contest, ours, theirs, many)
        if contest.game in ("hearts", "spades"):
            # OpenSpiel is slow, and knows nothing of the bags of earlier rounds.
            short = contest._replace(rounds=1) if contest.game == "spades" else contest
            result = margin(short, "hard", openspiel.LEVEL, deals // 10, openspiel.Players)
            yield f"{contest.game}_hard_vs_openspiel", result
        else:
            result = margin(contest, "hard", holdem_rival.LEVEL, many, holdem_rival.Players)
            yield "holdem_hard_vs_rlcard", result
    yield from scripts.margins(games, deals // 10)  # a search is slow
    if "script_hearts" in games:
        yield from _scripted_hearts(deals // 10)


def _scripted_hearts(deals: int) -> Iterator[tuple[str, Margin]]:
    hearts = next(contest for contest in CONTESTS if contest.game == "hearts")
    for ours, theirs in ("normal", "normal"), ("hard", "normal"), ("hard", "hard"):
        result = margin(hearts, f"script_{ours}", theirs, deals, scripted_hearts.Players)
        yield f"script_hearts_{ours}_vs_built_in_{theirs}", result
    result = margin(hearts, "script_hard", openspiel.LEVEL, deals, scripted_hearts.WithOpenSpiel)
    yield "script_hearts_hard_vs_openspiel", result

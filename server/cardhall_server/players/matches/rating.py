"""What one match does to ratings: OpenSkill's Plackett-Luce model, with its defaults."""

from collections.abc import Mapping
from datetime import UTC, datetime

from openskill.models import PlackettLuce

from cardhall_protocol.players import Rating
from cardhall_server.room.finished import FinishedMatch

_MODEL = PlackettLuce()
NEW_RATING = Rating(_MODEL.mu, _MODEL.sigma, _MODEL.mu - 3 * _MODEL.sigma, matches=0, wins=0)


def season_of(at_ms: int) -> str:
    return f"{datetime.fromtimestamp(at_ms // 1000, UTC):%Y-%m}"


def teams_of(match: FinishedMatch) -> list[list[int]]:
    """The seats that took part, each once. One that the game puts in no team plays alone."""
    over = match.over
    free = [seat for seat, player in enumerate(over.players) if player and over.ranks[seat]]
    teams = []
    for named in (*match.teams, *((seat,) for seat in free)):
        if team := [seat for seat in free if seat in named]:
            teams.append(team)
            free = [seat for seat in free if seat not in team]
    return teams


def ratings_after(match: FinishedMatch, before: Mapping[str, Rating]) -> dict[str, Rating]:
    """Of those in `before`. The others count as new players. It takes two teams or more."""
    over, teams = match.over, teams_of(match)
    leavers = [[seat for seat in team if seat in over.left] for team in teams]
    # Those who left rank last, and take their partners with them.
    ranks: list[float] = [
        min(over.ranks[seat] or 0 for seat in left or team)
        for team, left in zip(teams, leavers, strict=True)
    ]
    old = [[before.get(over.players[seat], NEW_RATING) for seat in team] for team in teams]
    new = _MODEL.rate([[_MODEL.rating(r.mu, r.sigma) for r in team] for team in old], [*ranks])
    after = {}
    for team, left, rank, skills in zip(teams, leavers, ranks, new, strict=True):
        won = rank == min(ranks) and not left
        for seat, skill in zip(team, skills, strict=True):
            if was := before.get(player := over.players[seat]):
                rating = skill.mu - 3 * skill.sigma
                after[player] = Rating(
                    skill.mu, skill.sigma, rating, was.matches + 1, was.wins + won
                )
    return after


def season_after(season: Rating | None, before: Rating, after: Rating) -> Rating:
    """What a player has gained in a season, with one more match."""
    season = season or NEW_RATING
    return Rating(
        mu=after.mu,
        sigma=after.sigma,
        rating=season.rating + (after.rating - before.rating),
        matches=season.matches + 1,
        wins=season.wins + after.wins - before.wins,
    )

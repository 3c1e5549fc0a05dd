"""What one match does to ratings: OpenSkill's full Bradley-Terry model, with its defaults.

It compares each team with each other one. So among equals a better rank never gains less, whatever
the ties, which is not true of Plackett-Luce.
"""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from openskill.models import BradleyTerryFull

from cardhall_protocol.players import Rating
from cardhall_server.room.finished_match import FinishedMatch
from cardhall_server.room.rules.endings import FORFEIT

_MODEL = BradleyTerryFull()
NEW_RATING = Rating(_MODEL.mu, _MODEL.sigma, _MODEL.mu - 3 * _MODEL.sigma, matches=0, wins=0)

Team = tuple[int, ...]  # its seats


def season_of(at_ms: int) -> str:
    return f"{datetime.fromtimestamp(at_ms // 1000, UTC):%Y-%m}"


def teams_of(match: FinishedMatch) -> list[Team]:
    """The seats that took part, each once. One that the game puts in no team plays alone."""
    over = match.over
    free = [seat for seat, player in enumerate(over.players) if player and over.ranks[seat]]
    teams = []
    for named in (*match.teams, *((seat,) for seat in free)):
        if team := tuple(seat for seat in free if seat in named):
            teams.append(team)
            free = [seat for seat in free if seat not in team]
    return teams


def ratings_after(match: FinishedMatch, before: Mapping[str, Rating]) -> dict[str, Rating]:
    """Of those in `before`. The others count as new players. It takes two teams or more."""
    over, teams, forfeited = match.over, teams_of(match), _forfeited(match)
    last = len(over.players) + 1
    ranks = {
        team: last if forfeited.intersection(team) else min(over.ranks[seat] or 0 for seat in team)
        for team in teams
    }
    after, usual = {}, _rate(match, before, ranks)
    for team, rank in ranks.items():
        if rank == last:
            # Below the others who left too, or it would tie with them and lose less.
            met = dict.fromkeys(teams, 1) | {team: last}
        else:
            own_leavers = forfeited & _with_parties(match, team)
            met = {other: at for other, at in ranks.items() if own_leavers.isdisjoint(other)}
        won = rank == min(ranks.values()) < last and bool(over.winners)
        skills = (usual if met == ranks else _rate(match, before, met))[team]
        for seat, (mu, sigma) in zip(team, skills, strict=True):
            if was := before.get(player := over.players[seat]):
                after[player] = Rating(mu, sigma, mu - 3 * sigma, was.matches + 1, was.wins + won)
    return after


def _forfeited(match: FinishedMatch) -> set[int]:
    """The seats that gave the match up. If that ended it, their parties gave it up with them.

    Otherwise a party could end a match whenever one of it led.
    """
    over = match.over
    left = {*over.left}
    return _with_parties(match, left) if over.reason == FORFEIT else left


def _with_parties(match: FinishedMatch, seats: Iterable[int]) -> set[int]:
    own = {*seats}
    return own.union(*(party for party in match.parties if own.intersection(party)))


def _rate(
    match: FinishedMatch, before: Mapping[str, Rating], ranks: dict[Team, int]
) -> dict[Team, list[tuple[float, float]]]:
    """Each player's new mu and sigma, after a match of these teams alone."""
    old = [[before.get(match.over.players[seat], NEW_RATING) for seat in team] for team in ranks]
    skills = [[_MODEL.rating(rating.mu, rating.sigma) for rating in team] for team in old]
    if len(ranks) > 1:
        skills = _MODEL.rate(skills, [*ranks.values()])
    return {team: [(s.mu, s.sigma) for s in new] for team, new in zip(ranks, skills, strict=True)}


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

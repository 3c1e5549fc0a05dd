"""The database's matches and ratings, held against what the players saw and a replay."""

from collections import Counter, defaultdict
from math import isclose

from msgspec import msgpack
from openskill.models import BradleyTerryFull

from chaos.recovery import in_time
from chaos.sql import rows_of

_PARTNERS = {"spades": [[0, 2], [1, 3]]}
_MATCHES = "SELECT data FROM matches ORDER BY number"
_RATINGS = "SELECT * FROM ratings WHERE season = ''"


async def audit_matches(url, witnesses, unrated_rooms):
    """The last matches may be on their way still, so it looks again while any is missing."""
    counts = Counter()

    async def none_is_missing():
        counts.clear()
        counts.update(await _compare(url, witnesses, unrated_rooms))
        return not counts["matches_lost"]

    await in_time(none_is_missing)
    return counts


async def _compare(url, witnesses, unrated_rooms):
    rows, ratings = await rows_of(url, _MATCHES, _RATINGS)
    matches = [msgpack.decode(row["data"]) for row in rows]
    stored = Counter((match["room"], match["over"]["match"]) for match in matches)
    results = {
        (m["room"], m["over"]["id"], *m["over"]["players"], *m["over"]["ranks"]) for m in matches
    }
    seen = {
        (witness.code, over.id, *over.players, *over.ranks)
        for witness in witnesses
        for over in witness.matches.values()
    }
    expected = replay(match for match in matches if match["room"] not in unrated_rooms)
    found = {
        (r["game"], r["player"]): (r["mu"], r["sigma"], r["rating"], r["matches"], r["wins"])
        for r in ratings
    }
    return Counter(
        matches=len(seen),
        matches_lost=len(seen - results),
        matches_repeated=stored.total() - len(stored),
        ratings=len(expected),
        ratings_wrong=sum(
            key not in expected
            or key not in found
            or not all(map(isclose, expected[key], found[key]))
            for key in {*expected, *found}
        ),
    )


def replay(matches):
    """With none of the server's code. By game and player: mu, sigma, rating, matches and wins."""
    model = BradleyTerryFull()
    skills, played, won = defaultdict(model.rating), Counter(), Counter()
    for match in matches:
        game, over = match["game"], match["over"]
        sides = _PARTNERS.get(game) or [[seat] for seat in range(len(over["players"]))]
        teams = [[(game, over["players"][seat]) for seat in side] for side in sides]
        ranks = [min(over["ranks"][seat] for seat in side) for side in sides]
        after = model.rate([[skills[key] for key in team] for team in teams], ranks=[*ranks])
        for team, rank, new in zip(teams, ranks, after, strict=True):
            skills.update(zip(team, new, strict=True))
            played.update(team)
            won.update(team if rank == min(ranks) else ())
    return {
        key: (skill.mu, skill.sigma, skill.ordinal(), played[key], won[key])
        for key, skill in skills.items()
    }

"""What recording matches does to ratings and leaderboards, on both databases."""

import asyncio
from itertools import product
from random import Random

import pytest
from openskill.models import BradleyTerryFull
from sqlalchemy import select

from cardhall_server.database.tables import rating_counts, ratings
from cardhall_server.deletion.deleter import delete_player
from cardhall_server.matches import queries
from cardhall_server.matches.leaderboards import (
    TOP,
    Board,
    page_after,
    page_around,
    update_counts,
)
from cardhall_server.matches.rating import NEW_RATING, ratings_after
from cardhall_server.matches.writing import record_matches
from cardhall_server.moderation.sanctions import Sanction, set_sanction
from cardhall_server.player_ids import new_alias
from support.finished import JANUARY_MS, finished

MODEL = BradleyTerryFull()
GAME = "paodekuai"
FEBRUARY_MS = JANUARY_MS + 31 * 24 * 3600 * 1000
NOW_MS = FEBRUARY_MS + 1000
PARTNERS = (0, 2), (1, 3)


def everything(db, table):
    return db.execute(select(table)).all()


def new_teams(*sizes):
    return [[MODEL.rating() for _ in range(size)] for size in sizes]


async def rated(db, match):
    await db.write(record_matches, [match])
    return await db.read(queries.ratings_of, GAME, match.over.players)


async def test_ratings_are_a_replay_of_the_matches_however_often_they_come(db):
    random, players = Random(1), [*"abcdefg"]
    matches = [finished(*random.sample(players, random.randint(2, 4))) for _ in range(40)]
    replay = {player: MODEL.rating() for player in players}
    for match in matches:
        teams = MODEL.rate([[replay[player]] for player in match.over.players])
        replay |= {player: team[0] for player, team in zip(match.over.players, teams, strict=True)}

    for end in range(8, 41, 8):
        new = await asyncio.gather(*(db.write(record_matches, matches[:end]) for _ in range(2)))
        assert sorted(new) == [0, 8]

    stored = await db.read(queries.ratings_of, GAME, players)
    for player, skill in replay.items():
        own = [match.over.players for match in matches if player in match.over.players]
        got = stored[player]
        assert (got.mu, got.sigma, got.rating) == (skill.mu, skill.sigma, skill.ordinal())
        assert (got.matches, got.wins) == (len(own), sum(seats[0] == player for seats in own))


async def test_a_match_that_ends_again_counts_once_but_a_code_may_be_used_again(db):
    first, again = finished("a", "b", room="SAME"), finished("b", "a", room="SAME")
    later = finished("a", "b", room="SAME", opened_ms=2)

    assert await db.write(record_matches, [first, again, first, later]) == 2

    assert (await db.read(queries.ratings_of, GAME, "a"))["a"].wins == 2
    assert await db.read(queries.stored_match, again.over.id) is None


async def test_a_leaver_takes_the_partner_down_though_they_led(db):
    got = await rated(db, finished(*"abcd", ranks=(4, 2, 1, 2), left=(0,), teams=PARTNERS))

    (won, _), (lost, _) = MODEL.rate(new_teams(2, 2))
    assert [got[player].mu for player in "abcd"] == [lost.mu, won.mu] * 2
    assert [got[player].wins for player in "abcd"] == [0, 1, 0, 1]


def gains(*ranks, **fields):
    """Of new players, by seat."""
    players = "abcdefgh"[: len(ranks)]
    match = finished(*players, ranks=ranks, **fields)
    after = ratings_after(match, dict.fromkeys(players, NEW_RATING))
    return [round(after[player].rating, 9) for player in players]


def patterns_of_ties():
    for seats in range(2, 9):
        for ties in product((False, True), repeat=seats - 1):
            ranks = [1]
            for place, is_tied in enumerate(ties, 2):
                ranks.append(ranks[-1] if is_tied else place)
            yield ranks


def test_among_equals_a_better_rank_gains_more_and_a_tie_the_same():
    patterns = [*patterns_of_ties()]
    assert len(patterns) == 254
    for ranks in patterns:
        gained = gains(*ranks)
        assert [1 + sum(other > own for other in gained) for own in gained] == ranks


@pytest.mark.parametrize("reason", ["won", "forfeit"])
def test_a_leaver_loses_as_much_as_a_last_place_whoever_else_ties_or_leaves(reason):
    for ranks in patterns_of_ties():
        left = tuple(seat for seat, rank in enumerate(ranks) if rank == ranks[-1])
        last_place = gains(*range(1, len(ranks) + 1))[-1]

        gained = gains(*ranks, left=left, reason=reason)

        assert {gained[seat] for seat in left} == {last_place}
        assert last_place < 0


def test_a_party_that_ends_a_match_by_leaving_loses_it():
    *_, last_place = gains(1, 2, 3, 4)

    leader, _, stranger, _ = gains(1, 4, 2, 2, left=(1,), reason="forfeit", parties=((0, 1),))

    assert (leader, stranger) == (last_place, gains(1, 1, 3, 3)[0])


def test_where_a_bot_plays_on_a_party_is_rated_without_its_leaver():
    assert gains(2, 4, 1, 3, left=(1,), parties=((0, 1),))[0] == gains(2, 1, 3)[0]


async def test_bots_count_as_new_players_and_empty_seats_do_not_count(db):
    got = await rated(db, finished("bot-0", "", "a", ranks=(1, None, 2)))

    assert {player: rating.mu for player, rating in got.items()} == {
        "a": MODEL.rate(new_teams(1, 1))[1][0].mu
    }
    assert await db.read(queries.profile_of, "bot-0") is None


async def test_a_match_with_one_side_is_kept_and_not_rated(db):
    match = finished("a", "", "b", "", ranks=(1, None, 1, None), teams=PARTNERS)

    assert await rated(db, match) == {}
    assert (await db.read(queries.stored_match, match.over.id)).rated is False


async def test_teams_that_a_game_got_wrong_still_rate_each_player_once(db):
    got = await rated(db, finished(*"abc", teams=((0, 9), (), (0, -1))))

    assert [got[player].mu for player in "abc"] == [t.mu for (t,) in MODEL.rate(new_teams(1, 1, 1))]


async def test_a_season_has_what_was_gained_in_its_month(db):
    january = await rated(db, finished("a", "b", ended_ms=FEBRUARY_MS - 1))
    await rated(db, finished("b", "a", ended_ms=FEBRUARY_MS))
    now = await rated(db, finished("b", "a", ended_ms=FEBRUARY_MS + 1))

    page, _ = await db.read(page_after, Board(GAME, "2027-02"), 0, TOP, 10)

    assert [(row.player, row.matches, row.wins) for row in page] == [("b", 2, 2), ("a", 2, 0)]
    gains = [now[player].rating - january[player].rating for player in "ba"]
    assert [row.rating for row in page] == pytest.approx(gains)


def check_against_a_plain_sort(db, board, random, banned=()):
    rows = [row for row in everything(db, ratings) if (row.game, row.season) == board]
    rows = [row for row in rows if row.player not in banned]
    assert [page_around(db, board, NOW_MS, player, 5) for player in banned] == [None] * len(banned)
    rows.sort(key=lambda row: (row.rating, row.player.encode()), reverse=True)
    wanted = [(1 + sum(other.rating > row.rating for other in rows), row.player) for row in rows]
    assert len({place for place, _ in wanted}) < len(wanted)

    got, after = [], TOP
    while after:
        page, after = page_after(db, board, NOW_MS, after, random.randint(1, 12))
        got += [(row.place, row.player) for row in page]
    assert got == wanted

    for index in 0, len(rows) - 1, *random.sample(range(len(rows)), 12):
        limit = random.randint(1, 9)
        page, after = page_around(db, board, NOW_MS, rows[index].player, limit)
        first = max(min(index - (limit - 1) // 2, len(rows) - limit), 0)
        assert [(row.place, row.player) for row in page] == wanted[first : first + limit]
        assert (after is None) == (first + limit >= len(rows))


@pytest.mark.parametrize("seed", range(2))
async def test_places_agree_with_a_plain_sort_through_matches_deletions_and_bans(db, seed):
    random = Random(seed)
    players = []
    for month_ms in JANUARY_MS, FEBRUARY_MS:
        players += [f"{random.choice('aAbB_ é/😀')}{len(players) + n}" for n in range(100)]
        for _ in range(5):
            tables = [random.sample(players, random.randint(2, 3)) for _ in range(10)]
            await db.write(record_matches, [finished(*at, ended_ms=month_ms) for at in tables])
            await db.write(delete_player, random.choice(players), new_alias(bytes(12)), 1)

    banned = []
    for player in random.sample(players, 40):
        kind = random.choice(("ban", "ban", "mute"))
        until_ms = random.choice((None, NOW_MS + 1, NOW_MS, 0))
        await db.write(set_sanction, kind, Sanction(player, "", JANUARY_MS, until_ms))
        banned += [player] if kind == "ban" and until_ms in (None, NOW_MS + 1) else []

    for season in "", "2027-01", "2027-02":
        await db.read(check_against_a_plain_sort, Board(GAME, season), random, banned)
    assert all(row.players > 0 for row in await db.read(everything, rating_counts))


async def test_places_are_right_at_the_ends_of_the_counted_ranges(db):
    random, board = Random(3), Board(GAME, "")
    steps = 0, 0, 1e-15, 2**-10, 2**-5, 1
    values = [
        random.randint(-2, 2) + sum(random.choice((-1, 1)) * s for s in random.sample(steps, 2))
        for _ in range(150)
    ]
    same = {"game": GAME, "season": "", "mu": 0, "sigma": 0, "matches": 1, "wins": 0}
    rows = [{"player": f"p{n}", "rating": value, **same} for n, value in enumerate(values)]
    await db.write(lambda db: db.execute(ratings.insert(), rows).close())
    await db.write(update_counts, [(board, value, 1) for value in values])

    await db.read(check_against_a_plain_sort, board, random)

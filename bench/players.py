"""What a page of a leaderboard or of a player's matches costs on PostgreSQL, at two sizes."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack
from random import Random
from statistics import median
from typing import Any

import machine
import psycopg
from msgspec import msgpack
from openskill.models import BradleyTerryFull
from sqlalchemy import Connection, func, select

from cardhall_protocol.events import MatchOver
from cardhall_server.database.database import Database
from cardhall_server.database.tables import ALL_TIME, ratings
from cardhall_server.matches import leaderboards, queries
from cardhall_server.matches.leaderboards import Board
from cardhall_server.room.finished_match import FinishedMatch
from cardhall_server.runtime.deletion_cache import digest_of

_EVER, _SEASON = Board("paodekuai", ALL_TIME), Board("paodekuai", "2027-01")
_PAGE = 50
# Each player has a match. One in so many is a regular, with so many more, half of them private.
_ONE_REGULAR_IN, _REGULARS_MATCHES = 1000, 200

Work = Callable[[Connection], Any]


class Population:
    """Half have the rating of a first match, a fifth that of a second, and the rest their own."""

    def __init__(self, size: int) -> None:
        self.random = random = Random(size)
        self.players = sorted(random.randbytes(6).hex() for _ in range(size))
        self.regulars = random.sample(self.players, max(size // _ONE_REGULAR_IN, 2))
        model = BradleyTerryFull()
        first = model.rate([[model.rating()], [model.rating()]])
        second = [team for one in first for two in first for team in model.rate([one, two])]
        once, twice = ([team[0].ordinal() for team in teams] for teams in (first, second))
        self.ratings: dict[Board, list[float]] = {_EVER: [], _SEASON: []}
        for _ in self.players:
            tied = once if (share := random.random()) < 0.5 else twice if share < 0.7 else None
            self.ratings[_EVER].append(random.choice(tied) if tied else random.gauss(15, 7))
            self.ratings[_SEASON].append(self.ratings[_EVER][-1] if tied else random.gauss(1, 2))

    def tables(self) -> Iterator[tuple[str, Any]]:
        yield "profiles", ((p, f"Player {p}", False, f"player {p}".lower()) for p in self.players)
        for board, values in self.ratings.items():
            pairs = zip(self.players, values, strict=True)
            yield "ratings", ((player, *board, 25.0, 8.0, value, 1, 0) for player, value in pairs)
            counts: Counter[tuple[int, float]] = Counter()
            for value, players in sorted(Counter(values).items()):
                for key in enumerate(leaderboards.lows_of(value)):
                    counts[key] += players
            yield "rating_counts", ((*board, *key, players) for key, players in counts.items())
        seats = self.random.sample(self.players, len(self.players))
        tables = [*zip(seats[::2], seats[1::2], strict=False)]
        for _ in range(len(self.regulars) * _REGULARS_MATCHES // 2):
            one, other = self.random.sample(self.regulars, 2)
            tables.append((one, other))
        self.random.shuffle(tables)
        yield "matches", (_match_row(number, at) for number, at in enumerate(tables))
        listed = ((digest_of(p), n % 2 == 0, n, n) for n, at in enumerate(tables) for p in at)
        yield "match_players", sorted(listed)

    def requests(self) -> Iterator[tuple[str, Work]]:
        """One of each kind, for a player taken at random."""
        index = self.random.randrange(len(self.players))
        player, (regular, other) = self.players[index], self.random.sample(self.regulars, 2)
        for board, prefix in (_EVER, ""), (_SEASON, "season_"):
            at = self.ratings[board][index], player
            yield f"{prefix}first_page", _work(leaderboards.page_after, board, 0, leaderboards.TOP)
            yield f"{prefix}deep_page", _work(leaderboards.page_after, board, 0, at)
            yield f"{prefix}around", _work(leaderboards.page_around, board, 0, player)
        yield "own_matches", _work(queries.matches_of, regular, regular, queries.NEWEST)
        yield "others_matches", _work(queries.matches_of, regular, other, queries.NEWEST)


async def report(sizes: tuple[int, int], samples: int) -> dict[str, Any]:
    times: dict[str, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    async with AsyncExitStack() as stack:
        postgres = stack.enter_context(machine.postgres("max_wal_size=4GB", "full_page_writes=off"))
        filled = []
        for size in sizes:
            database = Database(url := postgres.database())
            await database.open()
            stack.push_async_callback(database.close)
            filled.append((size, database, await _fill(url, Population(size))))
        errors = 0
        # The machine's speed drifts, so the two sizes take turns.
        for sample in range(samples):
            for size, database, population in filled:
                for name, work in population.requests():
                    began = time.perf_counter()
                    page, _ = await database.read(work)
                    times[name][size].append(1000 * (time.perf_counter() - began))
                    if name == "around" and sample % 10 == 0:
                        began = time.perf_counter()
                        errors += page[-1].place != await database.read(_count, page[-1].rating)
                        times["plain_count"][size].append(1000 * (time.perf_counter() - began))
    medians = {name: [median(ms[size]) for size in sizes] for name, ms in times.items()}
    return {
        "players": sizes,
        "median_ms": {name: [round(each, 2) for each in ms] for name, ms in medians.items()},
        "large_to_small": {name: round(ms[1] / ms[0], 2) for name, ms in medians.items()},
        "errors": errors,
    }


async def _fill(url: str, population: Population) -> Population:
    async with await psycopg.AsyncConnection.connect(url, autocommit=True) as connection:
        for table, rows in population.tables():
            async with connection.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    await copy.write_row(row)
        await connection.execute("VACUUM ANALYZE")
    return population


def _work(query: Callable[..., Any], *args: object) -> Work:
    return lambda db: query(db, *args, _PAGE)


def _count(db: Connection, rating: float) -> int:
    """A place, found the slow and sure way."""
    above = select(func.count()).select_from(ratings).filter_by(**_EVER._asdict())
    return 1 + db.execute(above.where(ratings.c.rating > rating)).scalar_one()


def _match_row(number: int, players: tuple[str, ...]) -> tuple[Any, ...]:
    room = f"{number:07}"
    over = MatchOver(
        1, f"{room}-1-{number:016x}", "won", players, (0,), (1, 2), (5, -5), (), (), 1, 1
    )
    match = FinishedMatch(
        over=over,
        room=room,
        opened_ms=number,
        game=_EVER.game,
        private=number % 2 == 0,
        names=players,
        teams=((0,), (1,)),
        rated=True,
        started_ms=number,
        ended_ms=number,
    )
    return number, over.id, room, number, 1, number, msgpack.encode(match)

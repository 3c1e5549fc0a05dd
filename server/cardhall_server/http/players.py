"""The routes of players, their matches and leaderboards."""

import re
from typing import Annotated

from msgspec import Meta

from cardhall_protocol.errors import Refused
from cardhall_protocol.history import Replay
from cardhall_protocol.players import Leaderboard, PlayedMatch, PlayedMatches, Profile
from cardhall_server.database.tables import ALL_TIME
from cardhall_server.http.api import PageWanted, StepsWanted, replay_of, router
from cardhall_server.http.caller import HttpCaller
from cardhall_server.http.cursors import cursor_of, read_cursor
from cardhall_server.http.fields import Fields, bad
from cardhall_server.http.history import history_of_match
from cardhall_server.matches import leaderboards, queries
from cardhall_server.room.creation import game_named
from cardhall_server.room.finished_match import FinishedMatch
from cardhall_server.room.views import may_read, not_yours

Whole = Annotated[int, Meta(ge=0, le=2**63 - 1)]
MatchPosition = tuple[Whole, Whole]
_BoardPosition = tuple[
    Annotated[float, Meta(ge=-1e12, le=1e12)], Annotated[str, Meta(pattern=r"\A[^\x00]+\Z")]
]


class PlayerWanted(Fields, kw_only=True):
    """Names a player. To a caller with a player's token, `me` is that player."""

    player: str


class MatchesWanted(PageWanted, kw_only=True):
    """A page of a player's matches."""

    player: str


class MatchWanted(Fields, kw_only=True):
    """Names a match."""

    id: str


class MatchRoundWanted(StepsWanted, kw_only=True):
    """One round of a match, and a page of its steps."""

    id: str


class LeaderboardWanted(PageWanted, kw_only=True):
    """A page of a leaderboard: the first, the one `around` a player, or the one `after` another."""

    game: str
    season: str = ""
    around: str = ""


@router.route("GET", "/api/players/{player:path}/matches")
async def list_matches(caller: HttpCaller, asked: MatchesWanted) -> PlayedMatches:
    """A player's matches, the newest first. Private ones are for their players and the admin."""
    player = _player_meant(caller, asked.player)
    after = read_cursor(asked.after, MatchPosition) or queries.NEWEST
    reader = player if caller.is_admin else caller.player
    found = await caller.read(queries.matches_of, player, reader, after, asked.limit)
    if found is None:
        raise _no_such_player(player)
    page, next = found
    caller.charge_entries(
        len(page) + (0 if reader in ("", player) else queries.MOST_SEARCHED // 10)
    )
    return PlayedMatches([*map(played_match, page)], cursor_of(next))


@router.route("GET", "/api/players/{player:path}")
async def show_profile(caller: HttpCaller, asked: PlayerWanted) -> Profile:
    """The name and the ratings of a player who has finished a match."""
    player = _player_meant(caller, asked.player)
    profile = await caller.read(queries.profile_of, player)
    if profile is None:
        raise _no_such_player(player)
    return profile


@router.route("GET", "/api/matches/{id}")
async def show_match(caller: HttpCaller, asked: MatchWanted) -> PlayedMatch:
    """One finished match."""
    return played_match(await open_match(caller, asked.id))


@router.route("GET", "/api/matches/{id}/rounds/{n}")
async def replay_match_round(caller: HttpCaller, asked: MatchRoundWanted) -> Replay:
    """A match's round, counted from 1, and its steps as the caller was allowed to see them."""
    match = await open_match(caller, asked.id)
    rounds = range(match.over.first_round, match.over.last_round + 1)
    if not 1 <= asked.n <= len(rounds):
        raise bad(f"This match has the rounds 1 to {len(rounds)}.", "not_found")
    return await replay_of(
        caller, await history_of_match(caller, match), rounds[asked.n - 1], asked
    )


@router.route("GET", "/api/leaderboards/{game}")
async def show_leaderboard(caller: HttpCaller, asked: LeaderboardWanted) -> Leaderboard:
    """A game's rated players, the best first: of all time, or by what they gained in a month."""
    now_ms = caller.context.now_ms()
    board = leaderboards.Board(game_named(asked.game).name, _read_season(asked.season))
    if asked.around and not asked.after:
        player = _player_meant(caller, asked.around)
        found = await caller.read(leaderboards.page_around, board, now_ms, player, asked.limit)
        if found is None:
            when = f" in {board.season}" if board.season else ""
            message = f"`around`: {player[:40]!r} is not on the leaderboard of {board.game}{when}."
            raise bad(message, "not_found")
    else:
        after = read_cursor(asked.after, _BoardPosition) or leaderboards.TOP
        found = await caller.read(leaderboards.page_after, board, now_ms, after, asked.limit)
    page, next = found
    caller.charge_entries(len(page))
    return Leaderboard(board.game, board.season or None, page, cursor_of(next))


async def open_match(caller: HttpCaller, id: str) -> FinishedMatch:
    """The match, if the caller may read it. The admin is not identified as a player."""
    if not caller.is_admin:
        caller.identify()
    room, dash, rest = id.partition("-")
    match = await caller.read(queries.stored_match, room.upper() + dash + rest.lower())
    if match is None:
        raise bad(f"There is no match {id[:60]!r}. One shows a moment after its end.", "not_found")
    if not (caller.is_admin or may_read(caller.player, match.private, match.over.players)):
        caller.require_player()
        raise not_yours()
    return match


def played_match(match: FinishedMatch) -> PlayedMatch:
    over = match.over
    return PlayedMatch(
        id=over.id,
        room=match.room,
        game=match.game,
        ended_ms=match.ended_ms,
        players=over.players,
        names=match.names,
        ranks=over.ranks,
        totals=over.totals,
        rounds=over.last_round - over.first_round + 1,
        rated=match.rated,
        reason=over.reason,
        left=over.left,
        winners=over.winners,
        ratings=tuple(map(match.ratings.get, range(len(over.players)))),
    )


def _player_meant(caller: HttpCaller, id: str) -> str:
    is_player = not caller.is_admin and caller.identify()
    return caller.player if is_player and id == "me" else id


def _no_such_player(id: str) -> Refused:
    return bad(f"Nobody with the id {id[:40]!r} has finished a match.", "not_found")


def _read_season(text: str) -> str:
    if not text:
        return ALL_TIME
    if found := re.fullmatch(r"([0-9]{4})-(0?[1-9]|1[0-2])", text):
        return f"{found[1]}-{found[2]:0>2}"
    raise bad(f"`season` is a year and a month, like 2027-01, not {text[:40]!r}.", "bad_season")

"""What is stored with a step that ends a round or a match: for history, webhook and database."""

from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType, json

from cardhall_protocol.events import MatchOver, RoundOver
from cardhall_server.room.room import Sealed
from cardhall_server.room.serialization import encode, encode_forfeit, encode_round
from cardhall_server.room.state import RoomState
from cardhall_server.settings import Settings
from cardhall_server.store.base import Ending


class Post(Struct, kw_only=True):
    """What every post has. A node of the first release can't send one that lacks any of it."""

    id: str
    ref: str | None
    room: str
    game: str
    round: int
    ended_ms: int
    reason: str
    players: tuple[str, ...]
    winners: tuple[int, ...]
    winner_ids: tuple[str, ...]
    left: tuple[int, ...]
    scores: tuple[int, ...]


class RoundResult(Post, kw_only=True):
    """The body of a round's post. It has a `type` only if matches are posted too.

    `players` and `scores` go by seat. `winners` and `left` are seats.
    """

    type: Literal["round"] | UnsetType = UNSET
    match: int = 1
    match_round: int = 0


class MatchResult(Post, kw_only=True):
    """The body of a match's post. `round` is its last, and `scores` are its `totals`."""

    type: Literal["match"]
    match: int
    first_round: int
    ranks: tuple[int | None, ...]
    totals: tuple[int, ...]


def endings_of(
    sealed: Sealed, state: RoomState, settings: Settings, feeds_database: bool
) -> tuple[Ending, ...]:
    """Nothing is posted of a stacked deal, or of a match that had one, as those are no contest."""
    posted = settings.webhook_events if settings.webhook_url else []
    round, match, at_ms = sealed.ended, sealed.match_over, sealed.step.at_ms
    # Only a node with a database makes a rated room, though no such node may be running now.
    endings, archive_ms = [], at_ms if feeds_database or state.rated != "none" else 0
    if round and round.over:
        posts = "round" in posted and not round.pool.stacked
        body = _round_body(state, round.over, at_ms, "match" in posted) if posts else b""
        endings.append(Ending(round.pool.round, encode_round(round, match), body, archive_ms))
    if match and not match.last_round and "round" in posted:
        # Nothing was dealt, and a backend that hears only of rounds would never learn of it.
        endings.append(Ending(0, b"", _no_show_body(state, match, at_ms, "match" in posted)))
    if match:
        posts = "match" in posted and not state.stacked and match.first_round > len(state.deals)
        assert sealed.finished is not None
        body = _match_body(state, sealed.finished.over, at_ms) if posts else b""
        entry = b"" if round or not match.last_round else encode_forfeit(sealed.step.seq, match)
        finished = encode(sealed.finished) if archive_ms else b""
        endings.append(Ending(match.last_round, entry, body, archive_ms, match.match, finished))
    return tuple(endings)


def _round_body(state: RoomState, over: RoundOver, at_ms: int, has_type: bool) -> bytes:
    result = RoundResult(
        **_shared(state, over, at_ms),
        id=over.pool,
        round=over.round,
        scores=over.scores,
        type="round" if has_type else UNSET,
        match=over.match,
        match_round=over.match_round,
    )
    return json.encode(result)


def _no_show_body(state: RoomState, over: MatchOver, at_ms: int, has_type: bool) -> bytes:
    result = RoundResult(
        **_shared(state, over, at_ms),
        id=state.pool_id(0),
        round=0,
        scores=over.totals,
        type="round" if has_type else UNSET,
    )
    return json.encode(result)


def _match_body(state: RoomState, over: MatchOver, at_ms: int) -> bytes:
    result = MatchResult(
        **_shared(state, over, at_ms),
        id=over.id,
        round=over.last_round,
        scores=over.totals,
        type="match",
        match=over.match,
        first_round=over.first_round,
        ranks=over.ranks,
        totals=over.totals,
    )
    return json.encode(result)


def _shared(state: RoomState, over: RoundOver | MatchOver, at_ms: int) -> dict[str, Any]:
    return {
        "ref": state.ref,
        "room": state.code,
        "game": state.game_name,
        "ended_ms": at_ms,
        "reason": over.reason,
        "players": over.players,
        "winners": over.winners,
        "winner_ids": tuple(over.players[s] for s in over.winners if s in range(len(over.players))),
        "left": over.left,
    }

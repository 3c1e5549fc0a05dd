"""The end of a round, and of a match."""

from hashlib import sha256

from msgspec.structs import replace

from cardhall_engine import shuffle
from cardhall_engine.game import Result
from cardhall_engine.match import has_played, ranks_of
from cardhall_protocol.events import MatchOver, RoomClosed, RoundOver
from cardhall_server.room.records import BotLevel, NextSecret
from cardhall_server.room.room import Room, in_ms
from cardhall_server.room.rules import dealing, prompts
from cardhall_server.room.rules.joining import bot_joining
from cardhall_server.room.secrets import new_secret, secret_from
from cardhall_server.room.state import RoomState

FORFEIT = "forfeit"
MOST_SECRETS = 1000


def end_round(room: Room, result: Result, forfeit: bool = False) -> None:
    state = room.state
    pool, table = state.pool, state.table
    assert pool is not None
    assert table is not None
    if not room.all_seats.issuperset(result.winners):
        raise ValueError("a winner is not a seat of this table")
    totals = tuple(map(sum, zip(state.totals, result.scores, strict=True)))
    match = state.match_after_round(totals, result.reason)
    is_last = pool.round == state.options.rounds or has_played(match, state.options.match_rounds)
    ending = FORFEIT if forfeit else "won" if match.is_over(state.options) else is_last and "rounds"
    reveal = state.options.reveal and room.game.reveal_after == "round"
    checkable = reveal and not pool.stacked
    next_secret = secret_from(state.seed, pool.round + 1) if state.seed else new_secret(room.random)
    prompts.close_all(room)
    room.emit(
        RoundOver(
            round=pool.round,
            pool=pool.id,
            reason=result.reason,
            players=pool.players,
            winners=result.winners,
            left=_gone(state) if ending or not state.has_end else (),
            scores=result.scores,
            totals=totals,
            secret=state.secret if checkable else None,
            hands=tuple(table.hands) if reveal else None,
            next_commitment=shuffle.commitment(state.pool_id(pool.round + 1), next_secret),
            match=pool.match,
            match_round=match.round,
            shuffles=state.shuffles if checkable else (),
        )
    )
    room.emit(NextSecret(next_secret))
    if ending:
        end_match(room, ending)
    else:
        _seat_beaten_bots_again(room)
        if state.paused_ms is None and dealing.start_ms(room) is not None:
            dealing.set_start_clock(room, room.now_ms + in_ms(state.next_round_seconds))


def end_match(room: Room, reason: str) -> None:
    state = room.state
    assert state.match is not None
    assert state.pool is not None
    assert state.last_round is not None
    seats = tuple(seat for seat, player in enumerate(state.match_players) if player)
    left, number = _gone(state), state.pool.match
    match, last = replace(state.match, seats=seats), {*left} - {*state.left_when_out}
    if reason == FORFEIT:
        # A party loses with its leaver, or it could end the match whenever one of it led.
        last = with_partners(state, last.union(*(each for each in state.parties if last & {*each})))
    ranks = ranks_of(match, last)
    is_lost = reason != FORFEIT and match.is_lost(state.options, state.last_round.winners)
    best = (seat for seat in seats if ranks[seat] == 1 and seat not in {*left, *last})
    rounds = range(state.round - state.match.round + 1, state.round + 1)
    room.emit(
        MatchOver(
            match=number,
            id=match_id(room, number),
            reason=reason,
            players=state.match_players,
            winners=() if is_lost else tuple(best),
            ranks=ranks,
            totals=state.match.totals,
            left=left,
            secrets=_late_secrets(state, rounds[-MOST_SECRETS:]),
            first_round=rounds[0],
            last_round=rounds[-1],
        )
    )
    if state.round == state.options.rounds or number == state.options.matches:
        room.emit(RoomClosed("finished"))


def with_partners(state: RoomState, seats: set[int]) -> set[int]:
    """A side that one of its players gives up loses as one."""
    return seats.union(*(team for team in state.game.match.teams(state.options) if seats & {*team}))


def match_id(room: Room, number: int) -> str:
    """It follows from the room alone. A code may be used again once its room is forgotten."""
    code, opened_ms = room.state.code, room.state.opened_ms
    return f"{code}-{number}-{sha256(f'{code} {opened_ms}'.encode()).hexdigest()[:16]}"


def _seat_beaten_bots_again(room: Room) -> None:
    """Where people come and go, one with nothing left to play with sits down anew. So do bots."""
    state, match = room.state, room.state.match
    if match and room.game.min_seats and not state.has_end:
        for seat in match.seats:
            if (at := state.seats[seat]) and at.bot and not match.hand_size(seat, state.options):
                room.emit(bot_joining(state, seat))
                room.emit(BotLevel(seat, at.level))


def _gone(state: RoomState) -> tuple[int, ...]:
    """The seats whose players took part, and have left."""
    seated = zip(state.match_players, state.seats, strict=True)
    return tuple(seat for seat, (who, at) in enumerate(seated) if who and (not at or at.left))


def _late_secrets(state: RoomState, rounds: range) -> tuple[str | None, ...]:
    if not state.seed:
        return ()
    stacked = state.round if state.stacked else len(state.deals)
    return tuple(secret_from(state.seed, round) if round > stacked else None for round in rounds)

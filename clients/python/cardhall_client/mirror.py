"""Keeps the client's copy of a room up to date, by applying events to its snapshot."""

from typing import Any

from msgspec import convert

from cardhall_client.decoding import read_event
from cardhall_engine.game import Game, View
from cardhall_engine.messages import Event, Prompt
from cardhall_engine.registry import GAMES
from cardhall_protocol import events
from cardhall_protocol.messages import Seated, Snapshot


def typed(snapshot: Snapshot) -> Snapshot:
    """Give a snapshot's view and prompt their classes. An unknown game's view stays a dict."""
    game = GAMES.get(snapshot.game)
    if game and snapshot.view is not None:
        snapshot.view = convert(snapshot.view, game.view)
    if snapshot.prompt is not None:
        snapshot.prompt = read_event(snapshot.game, snapshot.prompt)
    return snapshot


def fold(state: Snapshot, event: Any) -> None:
    match event:
        case events.WaitingFor():
            state.waiting_for = event if event.seats else None
            if state.seat not in event.seats:
                state.prompt = None
        case Prompt():
            state.prompt = event
        case Event() if _foldable_game(state.game):
            state.view.apply(event)
        case events.ViewChanged():
            game = GAMES.get(state.game)
            state.view = convert(event.view, game.view) if game else event.view
        case events.RoundStart():
            _begin_round(state, event)
        case events.RoundOver():
            _end_round(state, event)
        case events.ReadyClock():
            state.ready_deadline_ms = event.deadline_ms
        case events.RoomClosed():
            state.closed, state.prompt, state.waiting_for = True, None, None
        case events.PlayerJoined():
            _sit(state, event)
        case events.PlayerLeft():
            _leave(state, event)
        case events.PlayerReady() if seated := state.seats[event.seat]:
            seated.ready = event.ready
        case events.Presence() if seated := state.seats[event.seat]:
            seated.connected, seated.autoplay = event.connected, event.autoplay


def _foldable_game(name: str) -> Game | None:
    game = GAMES.get(name)
    return game if game and game.known_to_clients else None


def _begin_round(state: Snapshot, start: events.RoundStart) -> None:
    state.status, state.round, state.started = "playing", start.round, start
    game = _foldable_game(state.game)
    seat = None if start.hand is None else state.seat
    state.view = None
    if game:
        # A view has the options that its folding depends on, under their own names.
        options = {k: v for k, v in state.options.items() if k in game.view.__struct_fields__}
        state.view = game.view(
            seat=seat, hand=start.hand, counts=start.counts, turn=start.first, **options
        )


def _end_round(state: Snapshot, over: events.RoundOver) -> None:
    state.status, state.last_round, state.commitment = "waiting", over, over.next_commitment
    if isinstance(state.view, View):
        state.view.finish()
    elif state.view:
        state.view = {**state.view, "phase": "over", "turn": None}
    for seat, seated in enumerate(state.seats):
        if seat in over.left:
            state.seats[seat] = None
        elif seated:
            seated.ready, seated.score = seated.bot, over.totals[seat]


def _sit(state: Snapshot, joined: events.PlayerJoined) -> None:
    state.seats[joined.seat] = Seated(
        player=joined.player,
        name=joined.name,
        bot=joined.bot,
        ready=joined.bot,
        connected=True,
        autoplay=False,
        score=0,
        left=False,
    )
    for seat, seated in enumerate(state.seats):
        if seated:
            seated.score = joined.totals[seat] if joined.totals else 0


def _leave(state: Snapshot, left: events.PlayerLeft) -> None:
    seated = state.seats[left.seat]
    if left.plays_on and seated:
        seated.left, seated.connected, seated.autoplay = True, False, True
    else:
        state.seats[left.seat] = None
    if left.seat == state.seat:
        state.seat = state.prompt = None

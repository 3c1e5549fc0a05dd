"""A room's state, which changes only by folding records. A checkpoint is this, encoded."""

from collections.abc import Container
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct, msgpack
from msgspec.structs import replace

from cardhall_engine.cards import Cards
from cardhall_engine.game import Deal, Game, Table, with_item
from cardhall_engine.match import Match
from cardhall_engine.messages import Event, Offer, Prompt, Seat, Shuffled, YourTurn
from cardhall_engine.options import Options
from cardhall_engine.registry import find_game
from cardhall_protocol import events
from cardhall_server.room import records
from cardhall_server.room.occupant import Occupant
from cardhall_server.room.records import Record, Step

CHAT_KEYS_KEPT = 32
KICKED_KEPT = 64
PARTICIPANTS_KEPT = 256
READY_TIMES_KEPT = 64
ABANDONED = "player_left"
REDEAL_SECONDS = 3

Rated = Literal["none", "first", "all"]  # which of a room's matches

OptionsT = TypeVar("OptionsT", bound=Options)
TableT = TypeVar("TableT", bound=Table[Any])
PromptT = TypeVar("PromptT", bound=Prompt)
MatchT = TypeVar("MatchT", bound=Match)


class State(Struct, Generic[OptionsT, TableT, PromptT, MatchT], kw_only=True, dict=True):
    """All that is known of a room after its last step."""

    code: str
    opened_ms: int = 0  # 0 if its checkpoint doesn't say
    game_name: str
    game_id: str = ""
    options: OptionsT
    creator: str
    private: bool
    stacked: Deal | None  # for every round
    deals: tuple[Deal, ...] = ()  # stacked too, one for each of the first rounds
    queue: str  # of the quick matches that may fill it; "" for none
    reserved: tuple[str, ...]  # by seat, the only players who may sit; "" for a bot
    ref: str | None  # a studio's own name for a reserved table
    rated: Rated = "none"
    parties: tuple[tuple[Seat, ...], ...] = ()  # the seats of each party that sought this table
    watch: bool = True  # whether others than those of `reserved` may
    no_show_ms: int = 0  # how long a studio's table waits for its players; 0 for no limit
    kicked: tuple[str, ...] = ()
    secret: str  # of the running deal, or else of the next
    seed: str = ""  # gives every round's secret, if those are revealed only after the match
    seats: list[Occupant | None]
    totals: tuple[int, ...]
    participants: tuple[str, ...]  # who may read a private room's history
    joined_ms: dict[str, int] = {}  # when each of those, and each who sits here, first sat down

    # Of the last step.
    seq: int = 0
    epoch: int = 0
    at_ms: int

    paused_ms: int | None  # since when no seated human has been connected
    ready_deadline_ms: int | None = None
    # Whom the ready clock still runs for; and the time left to each that it ran for earlier.
    awaited: tuple[str, ...] = ()
    ready_left_ms: dict[str, int] = {}
    start_deadline_ms: int | None = None
    closed: bool = False
    closed_reason: str = ""

    match: MatchT | None = None  # from its first deal until it is over
    match_players: tuple[str, ...] = ()  # by seat, who takes part in it
    match_names: dict[str, str] = {}  # of those players, as at their last deal
    # Since when its players have held their seats: in a match with no end, since the last deal.
    match_started_ms: int = 0
    left_when_out: tuple[Seat, ...] = ()  # knocked out of it before their players left
    last_match: events.MatchOver | None = None
    last_match_started_ms: int = 0

    playing: bool = False
    pool: records.Pool | None = None
    pool_seq: int = 0
    table: TableT | None = None
    prompts: dict[Seat, PromptT] = {}
    offers: dict[Seat, PromptT] = {}
    shuffles: tuple[Cards, ...] = ()  # since the deal
    asked_ms: int = 0
    waiting_for: events.WaitingFor | None = None
    last_round: events.RoundOver | None = None
    standings: dict[str, int] = {}  # by player, the totals of the last round that was played out

    @cached_property
    def game(self) -> Game:
        game = find_game(self.game_name, self.game_id)
        assert game is not None
        return game

    @cached_property
    def has_end(self) -> bool:
        """Whether its matches end. Their players then hold their seats from first round to last."""
        return bool(self.options.match_rounds) or self.game.match.has_end(self.options)

    @property
    def may_sit_out(self) -> bool:
        """Never in a match with an end, which one who is behind could hold up for good."""
        return self.game.match.allows_sitting_out(self.options) and not self.has_end

    @property
    def next_round_seconds(self) -> float:
        """0 waits until all are ready. A match with an end doesn't wait so for a redeal."""
        if seconds := self.options.next_round_seconds:
            return seconds
        return REDEAL_SECONDS if self.has_end and self.table and self.table.is_redeal() else 0

    def is_out(self, seat: Seat) -> bool:
        """Whether the seat has nothing left to play the running match with."""
        match = self.match
        if not (match and self.game.min_seats and seat in match.seats):
            return False
        return not match.hand_size(seat, self.options)

    @property
    def round(self) -> int:
        return 0 if self.pool is None else self.pool.round

    @property
    def status(self) -> str:
        return "playing" if self.playing else "waiting"

    def rates(self, match: int) -> bool:
        return self.rated == "all" or (self.rated == "first" and match == 1)

    def pool_id(self, round: int) -> str:
        return f"{self.code}-{round}"

    def humans(self) -> list[tuple[Seat, Occupant]]:
        return [(seat, at) for seat, at in enumerate(self.seats) if at and not (at.bot or at.left)]

    def connected(self) -> list[str]:
        return [occupant.player for _, occupant in self.humans() if occupant.connected]

    def seats_to_deal(self) -> tuple[Seat, ...]:
        """Those that take part in the next round; none while they are too few."""
        seats = [seat for seat, at in enumerate(self.seats) if at and not at.sitting_out]
        fewest = self.game.min_seats
        if self.match is None:
            seated = len(self.seats) - self.seats.count(None)
            if seated < (self.options.min_seats or len(self.seats)):
                return ()
        elif self.has_end:
            seats = [seat for seat in seats if self.match_players[seat]]
        elif fewest:
            seats = [seat for seat in seats if self.at(seat).connected]
        return tuple(seats) if len(seats) >= (fewest or len(self.seats)) else ()

    def holding_up(self) -> list[Seat]:
        """The seats of the people for whom the next round waits."""
        return [seat for seat in self.seats_to_deal() if not self.at(seat).can_start]

    def match_for_deal(self, seats: tuple[Seat, ...]) -> Match:
        """The match as it will stand once the next round is dealt to these seats."""
        if self.match is None:
            return self.game.match(totals=(0,) * len(self.seats), seats=seats)
        newcomers = tuple(seat for seat in seats if not self.match_players[seat])
        match = replace(self.match, round=self.match.round + 1, totals=self.totals)
        return replace(match, seats=seats, newcomers=newcomers)

    def match_after_round(self, totals: tuple[int, ...], reason: str) -> MatchT:
        """The match as it will stand once this round has ended."""
        assert self.match is not None
        assert self.table is not None
        redeals = self.match.redeals + (reason != ABANDONED and self.table.is_redeal())
        match = replace(self.match, totals=totals, redeals=redeals)
        if reason != ABANDONED and type(match) is not Match:
            match = msgpack.decode(msgpack.encode(match), type=type(match))  # a deep copy
            match.carry_over(self.table)
        return match

    def players(self) -> tuple[str, ...]:
        """Who may see each seat's secrets; "" where that is nobody."""
        return tuple([at.player if at and not (at.bot or at.left) else "" for at in self.seats])

    def seat_of(self, player: str) -> Seat | None:
        for seat, occupant in enumerate(self.seats):
            if occupant and occupant.player == player and occupant.human:
                return seat
        return None

    def has_had(self, player: str) -> bool:
        return player in self.joined_ms or player in self.participants or player == self.creator

    def at(self, seat: Seat) -> Occupant:
        occupant = self.seats[seat]
        assert occupant is not None
        return occupant

    def drop_table(self) -> None:
        """For a room that has failed, so that nothing runs its table's code again."""
        self.table, self.match, self.prompts, self.offers = None, None, {}, {}

    def fold_without_table(self, step: Step[Record]) -> None:
        """Only who sat where, and which round was dealt."""
        for record in step.records:
            if isinstance(record, records.Pool):
                self.playing, self.pool, self.pool_seq = True, record, step.seq
            elif isinstance(record, events.PlayerJoined | events.PlayerLeft | events.RoomClosed):
                self.apply(record, step.at_ms)
        self.seq, self.epoch, self.at_ms = step.seq, step.epoch, step.at_ms

    def fold(self, step: Step[Record]) -> None:
        for record in step.records:
            self.apply(record, step.at_ms)
        self.seq, self.epoch, self.at_ms = step.seq, step.epoch, step.at_ms

    def apply(self, record: Record, at_ms: int) -> None:
        """Fold any record. A move knows what its records are, and folds them without this."""
        match record:
            case events.PlayerReady():
                occupant = self.at(record.seat)
                occupant.ready, occupant.entropy = record.ready, ""
                self._await_only_the_late(at_ms)
            case records.Entropy():
                self.at(record.seat).entropy = record.entropy
            case Offer():
                self._open_offer(record, at_ms)
            case Prompt():
                self.open_prompt(record, at_ms)
            case Event():
                assert self.table is not None
                self.table.evolve(record)
                if isinstance(record, Shuffled):
                    self.shuffles += (record.cards,)
            case events.WaitingFor():
                self.wait_for(record)
            case records.Answered():
                self.note_answer(record)
            case events.TimedOut():
                if isinstance(self.prompts[record.seat], YourTurn):
                    self.at(record.seat).timeouts += 1
            case records.Pool():
                self._begin_round(record)
            case events.RoundOver():
                self._end_round(record)
            case events.MatchOver():
                self._end_match(record)
            case events.StartClock():
                self.start_deadline_ms = record.deadline_ms
            case records.NextSecret():
                self.secret = record.secret
            case events.ReadyClock():
                self._set_ready_clock(record.deadline_ms, at_ms)
            case events.RoomClosed():
                self.closed, self.prompts, self.offers, self.waiting_for = True, {}, {}, None
                self.closed_reason = record.reason
            case records.Shown():
                pass
            case _:
                self._apply_to_seat(record, at_ms)

    def open_prompt(self, prompt: Any, at_ms: int) -> None:
        for seat in prompt.to:
            self.prompts[seat] = prompt
        self.asked_ms = at_ms

    def _open_offer(self, offer: Any, at_ms: int) -> None:
        self.offers |= dict.fromkeys(offer.to, offer)
        self.asked_ms = at_ms

    def wait_for(self, waiting: events.WaitingFor) -> None:
        prompts, seats = self.prompts, waiting.seats
        if tuple(prompts) != seats:
            self.prompts = {seat: prompts[seat] for seat in seats}
        self.waiting_for = waiting if seats or waiting.deadline_ms else None
        if self.offers:
            self.offers = {}

    def note_answer(self, answered: records.Answered) -> None:
        occupant = self.seats[answered.seat]
        assert occupant is not None
        occupant.answered, occupant.answered_seq = answered, self.seq + 1
        if occupant.timeouts and isinstance(self.prompts.get(answered.seat), YourTurn):
            occupant.timeouts = 0

    def _apply_to_seat(self, record: Record, at_ms: int) -> None:
        if isinstance(record, events.PlayerLeft) and self.has_end and self.is_out(record.seat):
            self.left_when_out = tuple({*self.left_when_out, record.seat})
        match record:
            case events.PlayerJoined(bot=bot):
                self.seats[record.seat] = Occupant(record.player, record.name, bot, ready=bot)
                if self.match and self.match_players[record.seat] != record.player:
                    self.match_players = with_item(self.match_players, record.seat, "")
                self.totals = record.totals or (0,) * len(self.seats)
                if not bot:
                    self._note_participant(record.player, at_ms)
            case events.PlayerLeft(plays_on=True):
                occupant = self.at(record.seat)
                occupant.left, occupant.connected, occupant.autoplay = True, False, True
            case events.PlayerLeft():
                if record.kicked:
                    self.kicked = (*self.kicked, self.at(record.seat).player)[-KICKED_KEPT:]
                self.seats[record.seat] = None
            case events.Presence():
                occupant = self.at(record.seat)
                if occupant.autoplay != record.autoplay:
                    occupant.timeouts = 0
                occupant.connected, occupant.autoplay = record.connected, record.autoplay
            case events.SittingOut():
                self.at(record.seat).sitting_out = record.out
            case records.BotLevel():
                self.at(record.seat).level = record.level
            case records.Drawn():
                self.at(record.seat).drawn = record
            case records.ChatKey():
                occupant = self.at(record.seat)
                occupant.chat_keys = (*occupant.chat_keys, record.key)[-CHAT_KEYS_KEPT:]
        self._await_only_the_late(at_ms)
        if self.connected():
            self.paused_ms = None
        elif self.paused_ms is None:
            self.paused_ms = at_ms

    def _note_participant(self, player: str, at_ms: int) -> None:
        if player not in self.participants:
            self.participants = (*self.participants, player)[-PARTICIPANTS_KEPT:]
        kept = {*self.participants, *(at.player for at in self.seats if at)}
        times = {player: at_ms} | self.joined_ms
        self.joined_ms = {each: ms for each, ms in times.items() if each in kept}

    def _await_only_the_late(self, at_ms: int) -> None:
        if self.awaited:
            late = {self.at(seat).player for seat in self.holding_up()}
            self._stop_awaiting([player for player in self.awaited if player not in late], at_ms)

    def _set_ready_clock(self, deadline_ms: int | None, at_ms: int) -> None:
        if deadline_ms is None:
            self._stop_awaiting(self.awaited, at_ms)
        elif self.ready_deadline_ms is None:
            self.awaited = tuple(self.at(seat).player for seat in self.holding_up())
        self.ready_deadline_ms = deadline_ms

    def _stop_awaiting(self, players: Container[str], at_ms: int) -> None:
        left_ms = max((self.ready_deadline_ms or 0) - at_ms, 0)
        times = self.ready_left_ms
        times |= {p: min(times.get(p, left_ms), left_ms) for p in self.awaited if p in players}
        self.ready_left_ms = dict([*times.items()][-READY_TIMES_KEPT:])
        self.awaited = tuple(player for player in self.awaited if player not in players)

    def _begin_round(self, pool: records.Pool) -> None:
        self.awaited, self.ready_left_ms, self.start_deadline_ms = (), {}, None
        match = self.match_for_deal(tuple(seat for seat, who in enumerate(pool.players) if who))
        # A seat that is dealt in again was only skipping a round.
        still_out = (seat for seat in self.left_when_out if not pool.deal.hands[seat])
        self.left_when_out = tuple(still_out) if self.match else ()
        if self.match is None:
            self.totals, self.standings = (0,) * len(self.seats), {}
        if self.match is None or not self.has_end:
            self.match_started_ms = pool.at_ms
            # Whoever skips this round still has a place in the match.
            held = zip(
                pool.players,
                self.match_players if self.match else pool.players,
                self.seats,
                strict=True,
            )
            self.match_players = tuple(now or (before if at else "") for now, before, at in held)
            names = self.match_names | dict(zip(pool.players, pool.names, strict=True))
            self.match_names = {player: names.get(player, "") for player in self.match_players}
        self.match, self.shuffles = match, ()  # type: ignore[assignment]
        self.playing, self.pool, self.pool_seq = True, pool, self.seq + 1
        for _, occupant in self.humans():
            occupant.drawn = None
        self.table = self.game.begin(pool.deal, match, self.options)  # type: ignore[assignment]

    def _end_round(self, over: events.RoundOver) -> None:
        assert self.table is not None
        self.match = self.match_after_round(over.totals, over.reason)
        self.table.view.finish()
        self.playing, self.last_round, self.totals = False, over, over.totals
        if over.reason != ABANDONED:
            self.standings = dict(zip(over.players, over.totals, strict=True))
        self._clear_seats(over.left)

    def _end_match(self, over: events.MatchOver) -> None:
        self.match, self.last_match, self.start_deadline_ms = None, over, None
        self.last_match_started_ms = self.match_started_ms
        self._clear_seats(over.left)

    def _clear_seats(self, left: tuple[Seat, ...]) -> None:
        """Free the seats of those who left, and have the others get ready again."""
        for seat in left:
            self.seats[seat] = None
        for _, occupant in self.humans():
            occupant.ready, occupant.entropy = False, ""


RoomState = State[Options, Table[Any], Prompt, Match]

"""A room with no socket and no sleep: a test gives it commands, and moves its clock by hand."""

from random import Random

from msgspec import json

from cardhall_protocol import commands
from cardhall_server.room import serialization, views
from cardhall_server.room.creation import new_state
from cardhall_server.room.room import Room
from cardhall_server.room.rules import bots, clocks, moves, readiness, rounds, seating
from cardhall_server.room.search import SearchOutcome

PLAYERS = ("ann", "bob", "cy", "di")
START_MS = 1_000_000


def on_the_wire(message):
    return json.decode(json.encode(message))


class Bench:
    def __init__(self, game="bluff", hands=None, first=None, seed=0, kitty=(), **options):
        hands = hands and [hand.split() if isinstance(hand, str) else hand for hand in hands]
        deal = hands and {"hands": hands, "kitty": kitty, "first": first}
        create = commands.Create(game=game, options={"bot_seconds": 0} | options, deal=deal)
        random = Random(seed)
        state = new_state("BCDFGH", create, "ann", random, START_MS)
        self.first_checkpoint = serialization.encode_checkpoint(state)
        self.room = Room(state, 1, random, START_MS)
        self.journal = self.room.sealed

    @property
    def state(self):
        return self.room.state

    def begin(self):
        for player in PLAYERS[: self.state.options.seats]:
            self.sit(player, ready=True)
        return self

    def sit(self, player, ready=False, seat=None):
        seating.sit(self.room, player, player.title(), ready, wanted=seat)
        rounds.deal_and_seal(self.room)

    def ready(self, *seats, **fields):
        for seat in seats:
            readiness.set_ready(self.room, seat, commands.Ready(room="", **fields))
            self.room.seal()

    def add_bot(self, **fields):
        bots.add(self.room, commands.AddBot(room="", **fields))

    def leave(self, seat):
        seating.leave(self.room, [seat])

    def disconnect(self, *seats):
        for seat in seats:
            seating.mark_absent(self.room, self.state.seats.at(seat).player)

    def move(self, seat, move=None, prompt=None):
        """The default, unless a move is given."""
        number = self.state.round.prompts[seat].prompt if prompt is None else prompt
        move = on_the_wire(move or self.state.round.prompts[seat].default)
        return moves.move(self.room, seat, commands.Move(room="", prompt=number, move=move))

    def play_out(self):
        while self.state.round.playing:
            self.wait(0)
            for seat in list(self.state.round.prompts)[:1]:
                self.move(seat)

    def wait(self, seconds):
        end_ms = self.room.now_ms + round(seconds * 1000)
        while (due_ms := clocks.due_ms(self.room)) is not None and due_ms <= end_ms:
            self.room.now_ms = max(due_ms, self.room.now_ms)
            before = self.state.seq, dict(self.room.declined)
            if search := clocks.tick(self.room):
                search.outcome = SearchOutcome()
                continue
            assert (self.state.seq, self.room.declined) != before, "a due clock did nothing"
        self.room.now_ms = end_ms

    def restored(self):
        """The state as a restart would find it: the last checkpoint, and the steps after it."""
        checkpoint, steps = self.first_checkpoint, []
        for sealed in self.journal:
            steps.append(sealed.data)
            if sealed.checkpoint:
                checkpoint, steps = sealed.checkpoint, []
        return serialization.restore(checkpoint, steps)

    def restart(self, after_seconds, connected=()):
        now_ms = self.room.now_ms + round(after_seconds * 1000)
        self.room = Room(self.restored(), self.room.epoch + 1, self.room.random, now_ms)
        self.room.sealed = self.journal
        seating.recover(self.room, connected)

    def steps(self, viewer=None, since=0):
        steps = [sealed.step for sealed in self.journal[since:]]
        return on_the_wire([views.step_for(viewer, step, self.state.code) for step in steps])

    def last_step(self, viewer=None):
        return self.steps(viewer, since=-1)[0]["events"]

    def seen(self, t, viewer=None):
        return [event for step in self.steps(viewer) for event in step["events"] if event["t"] == t]

    def snapshot(self, viewer=None):
        return on_the_wire(views.snapshot_for(viewer, self.state))

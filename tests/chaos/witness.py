"""What one client is told in one room."""

from msgspec import json

from support.jumble import is_leak


def digest(step):
    return hash((step.epoch, json.encode(step.events)))


class Witness:
    """Keeps each step's `seq` and digest, and what has ended, from now on."""

    def __init__(self, client, room):
        self.player, self.token, self.code = client.player, client.token, room.code
        self.told, self.matches, self.rounds, self.leaks = [], {}, 0, 0
        fold, replace = room._step, room._replace

        def on_step(step):
            self.told.append((step.seq, digest(step)))
            self.leaks += sum(is_leak(event, room.seat) for event in step.events)
            fold(step)
            self._note_endings(room.state)

        def on_snapshot(snapshot):
            replace(snapshot)
            self._note_endings(room.state)

        room._step, room._replace = on_step, on_snapshot

    def _note_endings(self, state):
        if state.last_round:
            self.rounds = max(self.rounds, state.last_round.round)
        if state.last_match:
            self.matches[state.last_match.id] = state.last_match

"""Tables of two people and some bots, which the recorder and the surface comparison play."""

from support.wire import NO_CLOCKS, Player

NO_WAITING = NO_CLOCKS | {"pause_seconds": 0, "next_round_seconds": 0}


def choose_move(game, prompt):
    """Not only the default, so that bids, calls, objections and combinations are stored too."""
    if game == "doudizhu" and "bid" in prompt["moves"]:
        return {"t": "bid", "points": 3}
    if "call" in prompt["moves"]:
        return {"t": "call"}
    if "object" in prompt["moves"] and prompt["prompt"] % 3 == 0:
        return {"t": "object"}
    if prompt.get("hints"):
        return {"t": "play", "cards": prompt["hints"][0]}
    return prompt["default"]


class Table:
    """A room that, between calls, is in mid-round and waits for a person's move.

    Its two people speak MessagePack and JSON. Bots have the other seats, and no clock runs.
    """

    def __init__(self, game, stack):
        self.game, self._stack = game, stack
        self.round, self._deals_again = 0, True

    def __str__(self):
        return f"{self.game} room {self.room}"

    async def open(self, node, rated=False, **options):
        """Make the room and its guests at this node, and deal. A rated room is a reserved one."""
        self.people = [await self._guest(node, text) for text in (False, True)]
        first, options = self.people[0], NO_WAITING | options
        if rated:
            players = [person.id for person in self.people]
            asked = {"game": self.game, "players": players, "options": options, "rated": True}
            reply = await node.request("POST", "/api/rooms", json=asked | {"ref": players[0]})
            self.room = reply.json()["room"]
        else:
            self.room = await first.create(self.game, options=options)
        for person in self.people:
            snapshot = await person.do("join", room=self.room)
        for seat in range(len(self.people), len(snapshot["seats"])):
            await first.do("add_bot", room=self.room, seat=seat)
        await self._settle()
        return self

    async def snapshots(self):
        return [await person.do("join", room=self.room) for person in self.people]

    async def chat(self):
        for person in self.people:
            text = f"你好, in round {self.round} at step {person.seq}"
            await person.do("chat", room=self.room, text=text, key=text)

    @property
    def rounds_ended(self):
        return len(self.people[0].seen("round_over"))

    async def play(self, moves):
        for _ in range(moves):
            mover = next(person for person in self.people if person.prompt)
            move = choose_move(self.game, mover.prompt)
            await mover.do("move", **mover.default_move() | {"move": move})
            await self._settle()

    async def finish_round(self, deal_again=True):
        round, self._deals_again = self.round, deal_again
        while self.rounds_ended < round:
            await self.play(1)

    async def _guest(self, node, text):
        guest = await Player.open(node.server.url, text, max_queue=None)
        self._stack.push_async_callback(guest.close)
        await guest.hello("Ada")
        return guest

    async def _settle(self):
        """Let the bots move, and deal again if the round is over."""
        first, seats = self.people[0], {person.seat for person in self.people}
        while True:
            seq = max(person.seq for person in self.people)
            for person in self.people:
                await person.catch_up(seq)
            if self.rounds_ended == self.round:
                if not self._deals_again:
                    return
                self.round += 1
                for person in self.people:
                    await person.do("ready", room=self.room, round=self.round)
                await first.wait_for("round_start", self.round)
            elif seats.issuperset(first.seen("waiting_for")[-1]["seats"]):
                return
            else:
                await first.read()

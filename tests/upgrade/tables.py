"""Tables of people and bots that keep account of what was acknowledged, and of what was told."""

from support.wire import NO_CLOCKS, Player

# Events that have a seat, and are no move.
NOT_MOVES = {"chat", "player_joined", "player_ready", "presence"}


def mover_in(events):
    """The seat whose move made a step, if one did."""
    return next((event.get("seat") for event in events if event["t"] not in NOT_MOVES), None)


def choose_move(prompt):
    """Not only the default, so that bids, objections and combinations are stored too."""
    if "bid" in prompt["moves"]:
        return {"t": "bid", "points": 3}
    if "object" in prompt["moves"] and prompt["prompt"] % 3 == 0:
        return {"t": "object"}
    if prompt.get("hints"):
        return {"t": "play", "cards": prompt["hints"][0]}
    return prompt["default"]


class Member(Player):
    """A socket in a room. `told` has its player's steps by `seq`, from earlier sockets too."""

    @classmethod
    async def connect(cls, node, stack, text, token=None):
        member = await cls.open(node.server.url, text, max_queue=None)
        stack.push_async_callback(member.close)
        member.node, member.told = node, {}
        await member.hello("Ada", token)
        return member

    async def read(self):
        message = await super().read()
        if message["t"] == "events":
            self.told[message["seq"]] = message["events"]
        return message


class Table:
    """A room that, between calls, is in mid-round and waits for a person's move.

    Its two people speak MessagePack and JSON. Bots have the other seats, and no clock runs.
    """

    def __init__(self, game, stack):
        self.game, self._stack = game, stack
        self.people, self.spectators = [], []
        self.moves, self.chats = [], []  # as acknowledged: (seq, seat) and (seat, text)
        self.round, self._deals_again = 0, True

    def __str__(self):
        return f"{self.game} room {self.room}"

    async def open(self, node, **options):
        """Make the room and its guests at this node, and deal."""
        self.people = [await Member.connect(node, self._stack, text) for text in (False, True)]
        first = self.people[0]
        self.room = await first.create(self.game, options=NO_CLOCKS | options)
        for person in self.people:
            snapshot = await person.do("join", room=self.room)
        for seat in range(len(self.people), len(snapshot["seats"])):
            await first.do("add_bot", room=self.room, seat=seat)
        await self._settle()
        return self

    async def add_spectator(self, node, text):
        spectator = await Member.connect(node, self._stack, text)
        snapshot = await spectator.do("join", room=self.room, watch=True)
        assert snapshot["view"]["hand"] is None, f"A spectator of {self} was shown a hand."
        self.spectators.append(spectator)

    async def resume(self, earlier, node):
        """The member on a new socket to this node, with the same token and no step missed."""
        member = await Member.connect(node, self._stack, earlier.text, earlier.token)
        assert member.id == earlier.id, f"{node.name} took a token for another player's."
        member.told = earlier.told
        reply = await member.resume(earlier, watch=earlier.seat is None)
        assert reply["t"] == "ok", f"{node.name} did not resume {self}: {reply}"
        return member

    async def move_people_to(self, node):
        """Each takes the seat from a socket that is still open, and that socket is told so."""
        for seat, earlier in enumerate(self.people):
            self.people[seat] = await self.resume(earlier, node)
            assert (await earlier.next("detached"))["code"] == "replaced"
            assert await earlier.goodbye() == ("replaced", False)

    async def snapshots(self):
        return [await person.do("join", room=self.room) for person in self.people]

    async def chat(self):
        for person in self.people:
            text = f"Message {len(self.chats)}, 你好"
            await person.do("chat", room=self.room, text=text, key=text)
            self.chats.append((person.seat, text))

    @property
    def rounds_ended(self):
        return len(self.people[0].seen("round_over"))

    @property
    def mover(self):
        return next(person for person in self.people if person.prompt)

    async def play(self, moves):
        for _ in range(moves):
            mover = self.mover
            move = {**mover.default_move(), "move": choose_move(mover.prompt)}
            await self.note_move(mover, (await mover.do("move", **move))["seq"])

    async def finish_round(self, deal_again=True):
        round, self._deals_again = self.round, deal_again
        while self.rounds_ended < round:
            await self.play(1)

    async def note_move(self, mover, seq):
        self.moves.append((seq, mover.seat))
        await mover.catch_up(seq)
        await self._settle()

    async def catch_up(self, members):
        seq = max(person.seq for person in self.people)
        for member in members:
            await member.catch_up(seq)

    async def _settle(self):
        """Let the bots move, and deal again if the round is over."""
        first, seats = self.people[0], {person.seat for person in self.people}
        while True:
            await self.catch_up(self.people)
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

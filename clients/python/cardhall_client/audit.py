"""Checks each deal against the commitment that the server published before it."""

import re
import secrets
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from cardhall_client.decoding import UnknownEvent
from cardhall_client.errors import UnfairShuffle
from cardhall_engine import shuffle
from cardhall_engine.cards import Cards, deck_of
from cardhall_engine.messages import Shuffled
from cardhall_protocol.events import MatchOver, RoomClosed, RoundOver, RoundStart
from cardhall_protocol.messages import Snapshot

AUDITED = RoundStart, RoundOver, MatchOver, RoomClosed, Shuffled, UnknownEvent
_MOST_SECRETS = 1000  # in a `match_over`


def check_shuffle(
    pool: str,
    commitment: str,
    secret: str,
    entropy: Sequence[str],
    deck: Cards,
    shuffles: Sequence[Cards],
) -> Cards:
    """Check the secret, and the outcomes of the shuffles in mid-round. Return the shuffled deck.

    Raises `UnfairShuffle` if they don't follow from the commitment.
    """
    if shuffle.commitment(pool, secret) != commitment or not re.fullmatch("[0-9a-f]{64}", secret):
        raise UnfairShuffle(f"The secret of {pool} is not the one that was committed to.")
    for number, cards in enumerate(shuffles, 1):
        if cards != shuffle.reshuffled(cards, pool, number, secret, entropy):
            raise UnfairShuffle(f"Shuffle {number} after the deal of {pool} is not its secret's.")
    return shuffle.shuffled(deck, pool, secret, entropy)


@dataclass(frozen=True)
class _Deal:
    """What a member saw of a deal, which is checked once its secret is known."""

    round: int
    pool: str
    commitment: str
    start: RoundStart
    deck: Cards
    seat: int | None
    own_entropy: str
    shuffles: tuple[Cards, ...]
    counts: tuple[object, ...]  # of the `shuffled` events that we saw
    missed_some: bool  # there may have been others before those

    def has_each_outcome(self) -> bool:
        sizes = tuple(map(len, self.shuffles))
        missed = max(len(sizes) - len(self.counts), 0) if self.missed_some else 0
        return sizes[missed:] == self.counts

    def check(self, secret: str) -> None:
        pool, start, seat = self.pool, self.start, self.seat
        order = check_shuffle(
            pool, self.commitment, secret, start.entropy, self.deck, self.shuffles
        )
        if start.hand is None or seat is None:
            return
        if self.own_entropy and start.hand and start.entropy[seat] != self.own_entropy:
            raise UnfairShuffle(f"Our entropy was left out of {pool}.")
        if sorted(shuffle.dealt(order, start.counts)[seat]) != sorted(start.hand):
            raise UnfairShuffle(f"Our hand in {pool} is not the one that its shuffle gives.")


class Audit:
    """The shuffle checker of one `Room`, which supplies entropy and verifies each deal."""

    def __init__(self) -> None:
        self.checked = 0
        # The round that we gave entropy to, the commitment that we had seen, and that entropy.
        self._contribution = (0, "", "")
        self._unpromised_round = 0
        self._unrevealed: deque[_Deal] = deque(maxlen=_MOST_SECRETS)
        self._counts: list[object] = []
        self._missed_some = False

    def entropy_for(self, state: Snapshot) -> str:
        """Our entropy for the next deal.

        Fresh for each deal, and drawn only after its commitment has been seen.
        """
        if self._contribution[0] != state.round + 1:
            self._contribution = (state.round + 1, state.commitment, secrets.token_hex(32))
        return self._contribution[2]

    def follow(self, state: Snapshot, event: object) -> list[UnfairShuffle]:
        """What the event shows to be unfair. `state` is the room just before it."""
        match event:
            case UnknownEvent("shuffled", fields):
                self._counts.append(fields.get("count"))
            case Shuffled(count):
                self._counts.append(count)
            case RoundStart():
                self._counts, self._missed_some = [], False
                faults = self._settle(None) if event.match_round == 1 else []
                # Only a room that says so is stacked, and only until its first shuffle.
                may_stack = state.stacked and (state.started is None or state.started.stacked)
                if event.round != state.round + 1 or (event.stacked and not may_stack):
                    self._unpromised_round = event.round
                    faults += [
                        UnfairShuffle(f"{event.pool} is not the deal that was committed to.")
                    ]
                return faults
            case RoundOver() if deal := self._deal_of(state, event):
                if state.reveal_after == "match":
                    self._unrevealed.append(deal)
                elif deal.has_each_outcome():
                    return self._check(deal, event.secret)
                else:
                    return [UnfairShuffle(f"The shuffles of {deal.pool} are not those we saw.")]
            case MatchOver():
                return self._settle(event)
            case RoomClosed(reason="finished"):
                return self._settle(None)
        return []

    def catch_up(self, snapshot: Snapshot) -> list[UnfairShuffle]:
        """After missed steps, only the last match's secrets can still be had."""
        self._counts, self._missed_some = [], snapshot.may_shuffle
        last, deals = snapshot.last_match, self._unrevealed
        if last is None or not deals or deals[0].round > last.last_round:
            return []
        while deals and deals[0].round < last.first_round:
            deals.popleft()
        return self._settle(last)

    def _deal_of(self, state: Snapshot, over: RoundOver) -> _Deal | None:
        start, seat = state.started, state.seat
        if start is None or start.stacked or not state.options["reveal"]:
            return None
        if start.round == self._unpromised_round:
            return None  # it was reported at its start
        round, promised, entropy = self._contribution
        if round != state.round:
            promised, entropy = state.commitment, ""
        seated = None if seat is None else state.seats[seat]
        if state.options.get("next_round_seconds") and not (seated and seated.ready):
            entropy = ""  # the clock dealt before our `ready` came
        # A game's own deck is the snapshot's, which the server named before it had our entropy.
        deck = state.deck or deck_of(start.deck_size)
        pool = f"{state.room}-{state.round}"
        seen = tuple(self._counts), self._missed_some
        return _Deal(state.round, pool, promised, start, deck, seat, entropy, over.shuffles, *seen)

    def _settle(self, over: MatchOver | None) -> list[UnfairShuffle]:
        """Check each deal that waits for its secret. With no `match_over`, none has come."""
        revealed = dict(enumerate(over.secrets[::-1])) if over else {}
        faults = []
        while self._unrevealed:
            deal = self._unrevealed.popleft()
            age = over.last_round - deal.round if over else 0
            if age < _MOST_SECRETS:
                # Only the history has the outcomes of such a round's later shuffles.
                is_whole = not (deal.counts or deal.missed_some)
                faults += self._check(deal, revealed.get(age), is_whole)
        return faults

    def _check(self, deal: _Deal, secret: str | None, is_whole: bool = True) -> list[UnfairShuffle]:
        if not secret:
            return [UnfairShuffle(f"The secret of {deal.pool} was not revealed.")]
        try:
            deal.check(secret)
        except UnfairShuffle as unfair:
            return [unfair]
        if is_whole:
            self.checked += 1
        return []

"""Checks each deal against the commitment that the server published before it."""

import re
import secrets
from collections.abc import Sequence

from cardhall_client.errors import UnfairShuffle
from cardhall_engine import shuffle
from cardhall_engine.cards import Cards, deck_of
from cardhall_protocol.events import RoundOver, RoundStart
from cardhall_protocol.messages import Snapshot


def check_shuffle(
    pool: str, commitment: str, secret: str, entropy: Sequence[str], deck_size: int
) -> Cards:
    """Check the secret against the commitment, and return the shuffled deck.

    Raises `UnfairShuffle` if they don't match.
    """
    if shuffle.commitment(pool, secret) != commitment or not re.fullmatch("[0-9a-f]{64}", secret):
        raise UnfairShuffle(f"The secret of {pool} is not the one that was committed to.")
    return shuffle.shuffled(deck_of(deck_size), pool, secret, entropy)


class Audit:
    """The shuffle checker of one `Room`, which supplies entropy and verifies each deal."""

    def __init__(self) -> None:
        self.checked = 0
        # The round that we gave entropy to, the commitment that we had seen, and that entropy.
        self._contribution = (0, "", "")

    def entropy_for(self, state: Snapshot) -> str:
        """Our entropy for the next deal.

        Fresh for each deal, and drawn only after its commitment has been seen.
        """
        if self._contribution[0] != state.round + 1:
            self._contribution = (state.round + 1, state.commitment, secrets.token_hex(32))
        return self._contribution[2]

    def check(self, state: Snapshot, event: RoundStart | RoundOver) -> None:
        """Raise `UnfairShuffle` if the event does not match what was committed to.

        `state` is the room just before `event`.
        """
        if isinstance(event, RoundOver):
            self._check_deal(state, event.secret or "")
        elif (event.round, event.stacked) != (state.round + 1, state.stacked):
            raise UnfairShuffle(f"{event.pool} is not the deal that was committed to.")

    def _check_deal(self, state: Snapshot, secret: str) -> None:
        start = state.started
        if start is None or state.stacked or not state.options["reveal"]:
            return
        round, promised, entropy = self._contribution
        if round != state.round:
            promised, entropy = state.commitment, ""
        pool = f"{state.room}-{state.round}"
        order = check_shuffle(pool, promised, secret, start.entropy, start.deck_size)
        if start.hand is not None and state.seat is not None:
            if entropy and start.entropy[state.seat] != entropy:
                raise UnfairShuffle(f"Our entropy was left out of {pool}.")
            hands = shuffle.dealt(order, start.counts)
            if sorted(hands[state.seat]) != sorted(start.hand):
                raise UnfairShuffle(f"Our hand in {pool} is not the one that its shuffle gives.")
        self.checked += 1

"""The errors of the SDK and the kit, which a bot's author may meet in a pool of processes."""

import pickle

import pytest

from cardhall_client import Disconnected, Refused
from cardhall_engine import Fault, IllegalMove
from cardhall_engine.script.table import RulesChanged


@pytest.mark.parametrize(
    "error",
    [
        Refused("rate_limited", "Wait a moment.", "too_many_chats", 250),
        Disconnected("The room has gone.", "closed"),
        IllegalMove("not_held", "You don't hold that card."),
        Fault("leak", "Seat 1 saw a card of seat 0."),
        RulesChanged(),
    ],
    ids=lambda error: type(error).__name__,
)
def test_an_error_is_pickled_whole(error):
    copy = pickle.loads(pickle.dumps(error))

    assert (type(copy), str(copy), vars(copy)) == (type(error), str(error), vars(error))

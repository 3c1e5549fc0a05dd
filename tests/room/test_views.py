from typing import Annotated

import pytest

from cardhall_engine import SeenBy
from cardhall_engine.cards import Cards
from cardhall_engine.messages import Event
from cardhall_server.room.records import Step
from cardhall_server.room.views import step_for


class Peeked(Event, tag="peeked"):
    seat: int | None
    cards: Annotated[Cards, SeenBy("seat")] = ()


@pytest.mark.parametrize(("seat", "knowing"), [(2, ["cy"]), (-1, []), (3, []), (None, [])])
def test_a_secret_reaches_only_a_seat_that_there_is(seat, knowing):
    players = ("ann", "bob", "cy")
    step = Step(1, 1, 0, players, [Peeked(seat, ("AS",))])

    copies = {viewer: step_for(viewer, step, "ROOM").events for viewer in (*players, None)}

    assert [viewer for viewer, (event,) in copies.items() if event.cards] == knowing

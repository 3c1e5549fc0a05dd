"""The archive's rounds and their replays, held against what the players were told."""

from collections import Counter, defaultdict

from msgspec import json

from cardhall_protocol.history import Replay
from chaos.recovery import in_time
from chaos.sql import rows_of
from chaos.witness import digest


async def audit_archive(url, witnesses):
    """A replay alone would not show that a round has reached the database."""
    missing = {(each.code, number + 1) for each in witnesses for number in range(each.rounds)}

    async def none_is_missing():
        (found,) = await rows_of(url, "SELECT room, round FROM rounds")
        missing.difference_update((row["room"], row["round"]) for row in found)
        return not missing

    await in_time(none_is_missing)
    return Counter(rounds_unarchived=len(missing))


async def audit_replays(http, witnesses):
    """A room's players take turns to ask."""
    rooms = defaultdict(list)
    for witness in witnesses:
        rooms[witness.code].append((witness, dict(witness.told)))
    counts = Counter(rounds_replayed=0, rounds_broken=0)
    for askers in rooms.values():
        for number in range(1, max(witness.rounds for witness, _ in askers) + 1):
            witness, told = askers[number % len(askers)]
            counts["rounds_replayed"] += 1
            counts["rounds_broken"] += not is_whole(await read_steps(http, witness, number), told)
    return counts


async def read_steps(http, witness, number):
    """None of them if the round is refused, or is said to lack some."""
    route, steps, query = f"/api/rooms/{witness.code}/rounds/{number}", [], {}
    headers = {"Authorization": f"Bearer {witness.token}"}
    while (reply := await http.get(route, params=query, headers=headers)).is_success:
        page = json.decode(reply.content, type=Replay)
        if not (page.complete and page.result and page.result.round == number):
            break
        steps += page.steps
        if page.next is None:
            return steps
        query = {"after": page.next}
    return []


def is_whole(steps, told):
    kinds = Counter(event["t"] for step in steps for event in step.events)
    return (
        kinds["round_start"] == kinds["round_over"] == 1
        and [step.seq for step in steps] == [*range(steps[0].seq, steps[-1].seq + 1)]
        and all(told[step.seq] == digest(step) for step in steps if step.seq in told)
    )

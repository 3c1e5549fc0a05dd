"""Checking a room's history, as both sides serve it, against what its members know."""

from upgrade.differences import assert_compatible
from upgrade.tables import mover_in


async def check_history(table, old, new):
    """Give the number of steps that members were told, and that were compared."""
    members, compared = [*table.people, *table.spectators], 0
    await table.catch_up(members)
    for member in members:
        histories = [await _rounds(node, table.room, member.token) for node in (old, new)]
        assert_compatible(*histories, f"the history of {table}")
        for rounds in histories:
            _check_rounds(table, rounds)
        by_old, by_new = map(_steps_of, histories)
        for seq in member.told.keys() & by_old.keys():
            told = member.told[seq]
            assert told in (by_old[seq], by_new[seq]), f"Step {seq} of {table} was told as {told}."
            compared += 1
    return compared


def _check_rounds(table, rounds):
    ended = [round["round"] for round in rounds if round["result"]]
    expected = list(range(1, table.rounds_ended + 1))
    assert ended == expected, f"Of {table}, the rounds {ended} have a result, not {expected}."
    for round in rounds:
        seqs = [step["seq"] for step in round["steps"]]
        whole = round["complete"] and seqs == list(range(seqs[0], seqs[-1] + 1))
        assert whole, f"Round {round['round']} of {table} has a gap: {seqs}"

    steps, seats = _steps_of(rounds), {person.seat for person in table.people}
    moves = [(seq, seat) for seq, events in steps.items() if (seat := mover_in(events)) in seats]
    assert moves == table.moves, f"{table} stored the moves {moves}, not {table.moves}."
    chats = [
        (e["seat"], e["text"]) for events in steps.values() for e in events if e["t"] == "chat"
    ]
    assert chats == table.chats, f"{table} stored the chat {chats}, not {table.chats}."


async def _rounds(node, room, token):
    path = f"/api/rooms/{room}/rounds"
    listed = (await node.get(path, token))["rounds"]
    return [await node.get(f"{path}/{round['round']}", token) for round in listed]


def _steps_of(rounds):
    return {step["seq"]: step["events"] for round in rounds for step in round["steps"]}

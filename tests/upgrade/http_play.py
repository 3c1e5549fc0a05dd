"""Moves over the older HTTP routes, by a player whose socket gets the steps."""

from upgrade.tables import mover_in

RANKS = "A23456789TJQK"
JOKERS = {"BJ": "5_1", "RJ": "5_2"}


async def play_over_http(table, node):
    """Read the hand and play the default move, if the table's game has such routes."""
    if table.game not in ROUTES:
        return
    while "bid" in table.mover.prompt["moves"]:  # bidding takes a socket
        await table.play(1)
    mover = table.mover
    room_field, hand_path, request_for = ROUTES[table.game]
    path, fields = request_for(mover.prompt["default"])
    fields |= {room_field: table.room, "prompt": mover.prompt["prompt"]}
    assert await node.get(hand_path, mover.token, **{room_field: table.room})
    await node.request("POST", path, mover.token, json=fields)
    while mover_in((step := await mover.next("events"))["events"]) != mover.seat:
        pass
    await table.note_move(mover, step["seq"])


def _bluff_request(move):
    if move["t"] == "accept":
        return "/Objection", {"DoIt": 0}
    if move["t"] == "pass":
        return "/PlaySameRound", {}
    ids = [13 * "HDCS".index(suit) + RANKS.index(rank) + 1 for rank, suit in move["cards"]]
    return "/Play", {"s": move["claim"]} | {f"c{n}": id for n, id in enumerate(ids, 1)}


def _climbing_request(move):
    return "/game/stepcards", {"cards": "|".join(map(_suit_rank, move.get("cards", ())))}


def _suit_rank(card):
    return JOKERS.get(card) or f"{'SHCD'.index(card[1]) + 1}_{RANKS.index(card[0]) + 1}"


ROUTES = {
    "bluff": ("room", "/GetPlayersHand", _bluff_request),
    "paodekuai": ("roomId", "/game/getcards", _climbing_request),
    "doudizhu": ("roomId", "/game/getcards", _climbing_request),
}

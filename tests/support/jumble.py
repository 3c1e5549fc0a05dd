"""A short script with every way to show and to hide a card, and an audit of what it may tell."""

from cardhall_engine.script import Card, Move, Play, Result, Round, any_groups, deck, game


class Meld(Move):
    groups: tuple[tuple[Card, ...], ...]


class Cheer(Move):
    pass


def version(draws):
    async def jumble(t: Round) -> Result:
        """Play a card from your hand, or one that you wear and can't see."""
        discards = t.pile("discards", seen_by="all")
        worn = {seat: t.pile("worn", seat, seen_by="others") for seat in t.seats}
        for seat in t.seats:
            t.draw(t.stock, worn[seat], 2)
        for seat in t.order() * 2:
            hand = t.hands[seat]
            t.show_to(seat, luck=await t.roll())
            t.show(seat, playing=True)
            t.turn_up(t.stock[0])
            t.peek(seat, t.stock.top)
            t.note(worn[seat][0], "old")
            plays = [*map(Play, [*hand, *worn[seat]]), Meld(any_groups(hand))]
            match (await t.ask_and_offer(seat, plays, {t.after(seat): [Cheer()]}))[1]:
                case Play(card):
                    t.move(card, discards)
                case Meld(groups):
                    t.move([card for group in groups for card in group], t.stock)
            t.draw(t.stock, hand, draws)
            t.show(seat, playing=None)
            await t.shuffle(t.stock)
        return t.result(winners=[t.first])

    # A bot that doesn't search takes no time, and no thread.
    bots = {"normal": lambda view, prompt, random: prompt.default}
    return game(jumble, seats=(2, 4), deck=deck("A234") * 2, hand=3, bots=bots)


GAME, CHANGED = version(draws=1), version(draws=2)


def is_leak(event, seat):
    """Whether an event of this game or of Euchre tells a seat more than the rules allow."""

    def sees(pile):
        name, _, owner = pile.partition(" ")
        is_own, is_other = owner == str(seat), seat is not None and owner != str(seat)
        return {"hand": is_own, "worn": is_other, "trick": True, "discards": True}.get(name, False)

    match event:
        case {"t": "moved", "source": source, "to": to, "hidden": _}:
            return not (sees(source) or sees(to))
        case {"t": "moved", "source": source, "to": to, "cards": cards}:
            is_turned_up = source == "stock" and len(cards) == 1
            return not (sees(source) or sees(to) or is_turned_up)
        case {"t": "pile" | "seen", "pile": {"id": id, "cards": cards}} if not sees(id):
            is_peek = event["t"] == "seen" and event["seats"] == [seat]
            return sum(map(bool, cards)) > (1 + is_peek if id == "stock" else 0)
        case {"t": "facts", "own": _} | {"t": "chose", "move": {"t": "discard", "card": str()}}:
            return event["seat"] != seat
        case {"t": "chose", "answer": _} | {"t": "shuffled", "cards": _}:
            return True
    return False

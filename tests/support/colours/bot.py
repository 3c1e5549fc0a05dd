"""A bot that stays in its longest colour, saves its wild cards, and is sometimes slow to call."""

from random import Random

from cardhall_engine import Card, Move, Pass, Prompt
from support.colours.cards import colour_of, longest_colour, points
from support.colours.messages import Call, Catch, Draw, JumpIn, Play, View, YourTurn

ATTENTION = 0.8


def play(view: View, prompt: Prompt, random: Random) -> Move | None:
    hand, is_alert = view.hand or (), random.random() < ATTENTION
    if not isinstance(prompt, YourTurn):
        if "jump_in" in prompt.moves:
            return JumpIn(view.top, call=is_alert)
        if not is_alert:
            return None
        return Call() if "call" in prompt.moves else Catch()
    if not prompt.playable:
        return Draw() if "draw" in prompt.moves else Pass()
    colours = [colour for colour in map(colour_of, hand) if colour]

    def merit(card: Card) -> tuple[int, int]:
        return sum(colour == colour_of(card) for colour in colours), points(card)

    card = max(prompt.playable, key=merit)
    return Play(card, None if colour_of(card) else longest_colour(hand), call=is_alert)

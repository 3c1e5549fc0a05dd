"""A script's bots know what their seat was told, and nothing else."""

from itertools import islice
from random import Random

import pytest

from cardhall_engine import IllegalMove, Position
from cardhall_engine.messages import tag_of
from cardhall_engine.script import Card, Move, Pass, Play, any_cards, deck, game
from cardhall_engine.script.bots.guessing import Guesser
from cardhall_engine.script.bots.knowledge import knowledge_of
from cardhall_engine.selfplay import SelfPlay, open_prompts
from cardhall_engine.visibility import copy_for, view_for
from support.scripts import SCRIPTS, RandomPlay

each_script = pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)


class Swapped(RandomPlay):
    """Plays to a seat's choice. A swap is the number of a shuffle, and two places in it."""

    def __init__(self, script, swaps=()):
        super().__init__(script, seed=3)
        self.swaps, self.shuffles, self.history, self.seat = swaps, [], [], None
        for number, _ in enumerate(self.steps()):
            self.history += self.events
            for seat, prompt in open_prompts(self.prompts) if number >= 6 else ():
                if script.bots["normal"].has_a_choice(prompt):
                    self.seat, self.prompt = seat, prompt
                    return

    def shuffled(self, cards):
        order = [*super().shuffled(cards)]
        for shuffle, one, other in self.swaps:
            if shuffle == len(self.shuffles):
                order[one], order[other] = order[other], order[one]
        self.shuffles.append(order)
        return (*order,)

    def told(self):
        if self.seat is None:
            return None
        events = [copy_for(event, self.seat) for event in self.history]
        return self.deal.hands[self.seat], events, self.prompt

    def thought(self):
        random, bot = Random(0), self.game.bots["normal"]
        move = bot.choose(self.table, self.seat, self.prompt, random, effort=0.25)
        return knowledge_of(self.table, self.seat), move, random.getstate()


@each_script
def test_a_bot_thinks_the_same_when_only_unseen_cards_change_places(script):
    real = twin = Swapped(script)
    random, sizes = Random(0), [*map(len, real.shuffles)]
    for shuffle in random.choices(range(len(sizes)), sizes, k=20):
        tried = Swapped(script, [*twin.swaps, (shuffle, *random.sample(range(sizes[shuffle]), 2))])
        twin = tried if tried.told() == real.told() else twin

    assert twin.shuffles != real.shuffles
    assert twin.thought() == real.thought()


def worlds_of(table, seat, count):
    guesser = Guesser(table.script, knowledge_of(table, seat), Random(0))
    return [world.run.round for world in islice(guesser.worlds(lambda: True), count)]


@each_script
def test_guessed_worlds_differ_and_look_like_the_real_one(script):
    real = Swapped(script)

    worlds = worlds_of(real.table, real.seat, 3)

    def look(piles):
        return [(p.id, len(p.cards), sorted(filter(None, p.cards)), p.notes) for p in piles]

    assert len({str(world.piles) for world in worlds}) == 3
    for world in worlds:
        seen = (pile.view_for(real.seat) for pile in world.piles.values())
        assert look(seen) == look(view_for(real.table, real.seat).piles)


def test_a_failure_to_follow_suit_is_learnt():
    hands = "2C 3C 4C 5C 6C", "2D 3D 4D 5D 6D", "7C 8C 9C TC JC", "QC KC AC 7D 8D"

    async def one_suit(t):
        trick = t.pile("trick", seen_by="all")
        for seat in t.order() * 2:
            following = [card for card in t.hands[seat] if card.suit == "C"]
            t.move((await t.ask(seat, map(Play, following or t.hands[seat]))).card, trick)

    cards = [card for card in deck() if card.name in " ".join(hands)]
    position = Position(game(one_suit, seats=4, hand=5, deck=cards), *hands, first=0)
    position.move(0, "play", card="2C")
    position.move(1, "play", card="2D")

    worlds = worlds_of(position.table, 2, 10)

    assert {card.suit for world in worlds for card in world.hands[1]} == {"D"}
    assert len({frozenset(map(str, world.hands[1])) for world in worlds}) > 1


def test_a_search_that_has_no_time_left_gives_a_legal_move():
    real = Swapped(SCRIPTS["euchre"])

    move = real.game.bots["hard"].choose(
        real.table, real.seat, real.prompt, Random(0), 1, lambda: 1
    )

    assert move in real.prompt.choices


@pytest.mark.parametrize("points", [{"AH": 0, "KH": 1}, {"AH": 1, "KH": 1}], ids=["clear", "same"])
def test_a_search_stops_early_when_more_play_outs_would_change_nothing(points):
    runs = []

    async def one_card(t):
        runs.append(t)
        return t.result({0: points[(await t.ask(0, map(Play, t.hands[0]))).card.name]})

    script = game(one_card, seats=1, hand=2)
    position = Position(script, "AH KH")

    move = script.bots["hard"].choose(position.table, 0, position.prompt(0), Random(0))

    assert points[move.card] == 1
    assert len(runs) < 64


def test_what_a_hand_must_hold_is_learnt():
    ranks = "2345"

    class Name(Move):
        rank: str

    async def naming(t):
        for _ in ranks:
            await t.ask(1, [Name(card.rank) for card in t.hands[1]])
        await t.ask(0, map(Play, t.hands[0]))

    position = Position(game(naming, seats=2, hand=5), "AC AD AH AS KC", "2C 3C 4C 5C 6C")
    for rank in ranks:
        position.move(1, "name", rank=rank)

    worlds = worlds_of(position.table, 0, 3)

    assert [{card.rank for card in world.hands[1]} >= {*ranks} for world in worlds] == [True] * 3


@pytest.mark.parametrize("effort", [1, 0.25])
@pytest.mark.parametrize(("points_for_a_pass", "tag"), [(0, "play"), (1, "pass")])
def test_a_bot_plays_a_card_unless_a_pass_is_clearly_better(points_for_a_pass, tag, effort):
    async def play_or_pass(t):
        move = await t.ask(0, [Pass(), *map(Play, t.hands[0])])
        return t.result({0: points_for_a_pass * (move == Pass())})

    script = game(play_or_pass, seats=1, hand=2)
    position = Position(script, "AH KH")

    move = script.bots["normal"].choose(position.table, 0, position.prompt(0), Random(0), effort)

    assert tag_of(type(move)) == tag


class Lay(Move):
    cards: tuple[Card, ...]


@pytest.mark.parametrize("rule", [None, lambda t, seat, choices: choices[-1]], ids=["no", "rule"])
def test_the_rules_never_get_a_move_from_a_play_out_that_their_judge_refuses(rule):
    laid_ranks = []

    def judge(move):
        if move != Pass() and len({card.rank for card in move.cards}) > 1:
            raise IllegalMove("no_pair", "Lay a pair.")

    async def pairs(t):
        for seat in t.order() * 2:
            move = await t.ask(seat, [Pass(), Lay(any_cards(t.hands[seat], 2))], judge=judge)
            if move != Pass():
                laid_ranks.append({card.rank for card in move.cards})
        return t.result({0: 0, 1: 0})

    script = game(pairs, seats=2, hand=3, rule_of_thumb=rule)
    position = Position(script, "2C AC AH", "3C 4C 5C")

    script.bots["normal"].choose(position.table, 0, position.prompt(0), Random(0))

    assert {*map(len, laid_ranks)} == {1}


def test_a_bot_follows_a_rule_of_thumb_that_gives_a_form():
    async def lay_or_play(t):
        await t.ask(0, [*map(Play, t.hands[0]), Lay(any_cards(t.hands[0], 2))])
        return t.result({0: 0})

    script = game(lay_or_play, seats=1, hand=2, rule_of_thumb=lambda t, seat, choices: choices[-1])
    position = Position(script, "AH KH")

    move = script.bots["normal"].choose(position.table, 0, position.prompt(0), Random(0))

    assert sorted(move.cards) == ["AH", "KH"]


def test_bots_that_may_always_draw_still_end_a_round():
    colours = SCRIPTS["colours"]
    table = SelfPlay(colours, colours.options(seats=2), ["normal"] * 2, Random(2))

    table.play_round()

    assert len(table.table.answers) < 150


def test_a_card_that_the_rules_lay_down_may_be_the_one_just_drawn():
    async def pairs(t):
        laid, hand = t.pile("pairs", seen_by="all"), t.hands[1]
        for draws in 0, 1:
            await t.ask(1, [Pass()])
            t.draw(t.stock, hand, draws)
            if len(aces := [card for card in hand if card.rank == "A"]) == 2:
                t.move(aces, laid)
        await t.ask(0, map(Play, t.hands[0]))

    position = Position(game(pairs, seats=2, hand=3), "2C 3C 4C", "AC 5D 6D", kitty="AH")
    position.move(1, "pass")
    position.move(1, "pass")

    worlds = worlds_of(position.table, 0, 3)

    assert [sorted(map(str, world.piles["pairs"])) for world in worlds] == [["AC", "AH"]] * 3


def test_a_card_that_a_move_names_is_not_one_drawn_after_it():
    async def refill(t):
        pile = t.pile("discards", seen_by="all")
        for _ in range(10):
            moves = await t.ask_all({seat: map(Play, t.hands[seat]) for seat in t.seats})
            for seat in t.seats:
                t.draw(t.stock, t.hands[seat])
                t.move(moves[seat].card, pile)

    play = RandomPlay(game(refill, seats=4, hand=3), seed=0)
    assert len([*islice(play.steps(), 30)]) == 30
    guesses = iter([True] * 5)

    guesser = Guesser(play.table.script, knowledge_of(play.table, 0), Random(0))

    assert len([*guesser.worlds(lambda: next(guesses, False))]) == 5


@pytest.mark.parametrize("seed", range(3))
def test_guesses_are_found_late_in_a_round_whose_moves_tell_much(seed):
    play = RandomPlay(SCRIPTS["go_fish"], seed, seats=2)
    assert len([*islice(play.steps(), 36)]) == 36

    assert [len(worlds_of(play.table, seat, 1)) for seat in (0, 1)] == [1, 1]

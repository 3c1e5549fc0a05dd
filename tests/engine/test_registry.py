"""Loading games: their versions, their names, and the mistakes that are refused."""

import sys
from dataclasses import replace
from itertools import permutations
from types import SimpleNamespace

import pytest

from cardhall_engine import Event, registry
from cardhall_engine.games import bluff, hearts
from cardhall_engine.registry import BadGame, find_game, game_from, id_of
from cardhall_engine.validation import validate
from support.planting import twins


@pytest.fixture
def load(monkeypatch):
    monkeypatch.setattr(registry, "GAMES", dict(registry.GAMES))
    monkeypatch.setattr(registry, "SUPERSEDED", [])

    def load(game):
        monkeypatch.setitem(sys.modules, "studio", SimpleNamespace(GAME=game))
        return game_from("studio:GAME")

    return load


@pytest.mark.parametrize("order", list(permutations([1, 2, 3])))
def test_versions_load_side_by_side_and_new_rooms_get_the_newest(load, order):
    game = twins()
    versions = {number: load(replace(game, version=number)) for number in order}

    assert game_from("Twins") is versions[3]
    assert all(find_game("twins", id_of(each)) is each for each in versions.values())
    assert find_game("twins") is versions[1]
    assert find_game("twins", "twins@4") is None


def test_a_game_may_be_loaded_twice_but_not_another_of_its_version(load):
    old = load(twins())
    load(replace(old, version=2))

    assert load(old) is old
    with pytest.raises(BadGame, match="give it a `version`"):
        load(replace(old, title="Triplets"))


def test_a_studios_game_keeps_the_name_of_a_later_built_in_one(load):
    own = load(replace(twins(), name="hearts"))

    assert game_from("hearts") is find_game("hearts") is own
    assert find_game("hearts", id_of(hearts.GAME)) is hearts.GAME


def test_a_stored_room_of_a_studios_hearts_is_not_given_to_the_built_in_one():
    assert find_game("hearts") is find_game("hearts", "hearts@1") is None


def test_no_version_takes_the_name_of_a_first_game(load):
    with pytest.raises(BadGame, match=r"so is another game\.$"):
        load(replace(twins(), name="bluff", version=2))


@pytest.mark.parametrize("name", registry.GAMES)
def test_a_built_in_game_is_valid(name):
    validate(registry.GAMES[name])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("snaps: int = 0", "snaps: int", "Match.snaps needs a default"),
        ("match=Match", "match=Match()", "the class, not an instance"),
        ("(hall.MatchOptions", "(hall.Options", "base Options on cardhall_engine.MatchOptions"),
        ("deck=DECK", 'deck="sun moon"', "A `deck` is a tuple"),
        ("deck=DECK", "deck=tuple(range(40))", "A `deck` is a tuple"),
        ("deck=DECK", 'deck=(*DECK, "")', "A `deck` is a tuple"),
        ("min_seats=2", "min_seats=0", "from 1 to the usual 3 seats, not 0"),
        ("min_seats=2", "min_seats=4", "from 1 to the usual 3 seats, not 4"),
        ("min_seats=2", 'min_seats="2"', "not '2'"),
        ("min_seats=2", 'version="1.1"', "`version` is a whole number from 1"),
        ("min_seats=2", "version=0", "`version` is a whole number from 1"),
        ('after="match"', 'after="never"', '"round" or "match"'),
        ("else 2", "else 6", "4 seats get 21 cards, but the deck has 18"),
        ("def hand_size(", "def size(", "3 seats get 52 cards, but the deck has 18"),
        ("else 2", "else 2.5", "`hand_size` gives whole numbers"),
        ("else 2", "else options.cards", "`hand_size` fails: AttributeError"),
        ('tag="scored"', 'tag="match_over"', "Give Scored a lower-case `tag` of its own"),
        ('tag="scored"', 'tag="offer"', "Give Scored"),
        ('tag="left"', 'tag="sitting_out"', "Give Left"),
        ("(hall.YourTurn, Chance)", "Chance", r"belongs in a tuple: \(Chance,\)"),
    ],
)
def test_a_mistake_is_refused_in_one_line(load, old, new, message):
    with pytest.raises(BadGame, match=message) as refused:
        load(twins(old, new))

    assert "\n" not in str(refused.value)
    assert "twins" not in registry.GAMES


@pytest.mark.parametrize("tag", ["match_over", "start_clock", "sitting_out", "offer", "shuffled"])
def test_no_game_may_have_an_event_with_the_tag_of_a_rooms(load, tag):
    class Own(Event, tag=tag):
        pass

    game = replace(bluff.GAME, name="plain", events=(*bluff.GAME.events, Own))

    with pytest.raises(BadGame, match=f"Give Own a lower-case `tag` of its own, not '{tag}'"):
        load(game)

"""The features by which the hard climbing bot scores a move.

They describe what the move does to this trick, and the hand that it leaves.
"""

from math import tanh

from msgspec import Struct

from cardhall_engine.games.climbing.combos import Combo
from cardhall_engine.games.climbing.hard.situation import Choice, Situation
from cardhall_engine.games.climbing.hard.strength import Strength


class Features(Struct):
    """How far each feature applies to a move, or else the weight of each.

    A play holds if no rival can beat it. Its standing is the share of the unseen cards that are no
    higher.
    """

    # The hand that is left.
    worth: float = 0  # of its plan
    singles: float = 0
    pairs: float = 0
    chains: float = 0
    bombs: float = 0
    twos_and_jokers: float = 0
    singles_that_hold: float = 0
    pairs_that_hold: float = 0
    run: float = 0  # the chance that, given the lead, it goes out without losing it
    grip: float = 0  # from -1 to 1: whether it wins the lead as often as it needs it

    # A play.
    size: float = 0
    holds: float = 0
    holds_and_runs: float = 0
    holds_near_the_end: float = 0
    holds_with_grip: float = 0
    comes_back: float = 0  # it is beaten, and a higher one of ours takes the trick
    comes_back_and_runs: float = 0
    presses: float = 0  # its standing, as a rival gets near the end
    lets_rival_out: float = 0
    follows_high: float = 0
    leads_high: float = 0
    leads_what_holds: float = 0
    leads_a_pair: float = 0

    # A pass on a rival's play.
    yields: float = 0
    yields_last: float = 0  # and so gives away the trick
    yields_near_the_end: float = 0
    yields_to_strength: float = 0

    # With a partner.
    trusts: float = 0  # passes on the partner's play
    trusts_what_holds: float = 0
    trusts_the_shorter_hand: float = 0
    lets_partner_out: float = 0
    feeds_partner: float = 0  # leads a low single to it
    blocks_partner: float = 0  # its standing, as the partner gets near the end
    guards: float = 0  # its standing, with the rival to play next


def features_of(choice: Choice, situation: Situation) -> Features:
    left = Strength(choice.rest, situation.rivals)
    features = Features(
        worth=choice.rest.worth,
        singles=len(left.sets[1]),
        pairs=len(left.sets[2]),
        chains=len(choice.rest.chains),
        bombs=left.bombs,
        twos_and_jokers=left.twos_and_jokers,
        singles_that_hold=sum(left.sets[1]),
        pairs_that_hold=sum(left.sets[2]),
        run=left.run,
        grip=left.grip,
    )
    if choice.combo:
        _for_playing(features, choice.combo, left, situation)
    else:
        _for_passing(features, situation)
    return features


def _for_playing(features: Features, combo: Combo, left: Strength, situation: Situation) -> None:
    rivals, size, leads = situation.rivals, combo.size, situation.to_beat is None
    holds = rivals.holds(combo)
    features.size = size / 4
    features.holds = holds
    features.holds_and_runs = holds * left.run * (1 if combo.shape.explosive else rivals.unbombed)
    features.holds_near_the_end = holds / max(left.plays, 1)
    features.holds_with_grip = holds * left.grip
    features.lets_rival_out = rivals.goes_out_on(combo)

    standing = 1.0
    if len(combo.body) == 1 and combo.shape.width in left.sets:
        standing = rivals.standing[combo.body.start]
        features.comes_back = (1 - holds) * max(left.sets[combo.shape.width], default=0)
        features.comes_back_and_runs = features.comes_back * left.run
        features.leads_high = leads * standing
    features.presses = standing / min(rivals.sizes)
    features.follows_high = (not leads) * standing
    features.leads_what_holds = leads * holds
    features.leads_a_pair = leads and size == 2

    if partner := situation.partners:
        features.lets_partner_out = partner.goes_out_on(combo)
        features.blocks_partner = standing / min(partner.sizes)
        if situation.view.after(situation.seat) != situation.partner:
            features.guards = standing
        elif leads and size == 1:
            features.feeds_partner = 1 - standing


def _for_passing(features: Features, situation: Situation) -> None:
    view, combo, rivals = situation.view, situation.to_beat, situation.rivals
    assert view.to_beat is not None
    assert combo is not None
    player = view.to_beat.seat
    last = view.after(situation.seat) == player
    if player == situation.partner:
        features.trusts = 1
        features.trusts_what_holds = 1 if last else rivals.holds(combo)
        features.trusts_the_shorter_hand = tanh((len(situation.hand) - view.counts[player]) / 5)
    else:
        features.yields = 1
        features.yields_last = last
        features.yields_near_the_end = 1 / view.counts[player]
        features.yields_to_strength = rivals.holds(combo)
    if last:
        return
    if situation.partners and view.after(situation.seat) == situation.partner:
        features.lets_partner_out = situation.partners.goes_out_on(combo)
    else:
        features.lets_rival_out = rivals.goes_out_on(combo)

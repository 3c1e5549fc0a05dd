"""`cardhall simulate` with a game whose matches end."""

import json

from support.processes import cardhall

WORDS = "simulate", "hearts", "--bots", "normal " * 4, "--options", "match_rounds=2", "--rounds", 16


def test_each_bots_share_of_the_matches_is_reported():
    report = json.loads(cardhall(*WORDS, "--json").stdout)

    assert (report["rounds"], report["matches"]) == (16, 8)
    assert sum(bot["match_win_rate"] for bot in report["bots"]) >= 1
    for bot in report["bots"]:
        assert bot["match_interval"][0] <= bot["match_win_rate"] <= bot["match_interval"][1]
    assert "Of the 8 matches that came to an end" in cardhall(*WORDS).stdout

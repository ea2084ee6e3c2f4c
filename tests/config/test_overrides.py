import pytest

import sim
from sim.config.source import Source

DEALER = {"kind": "dealer", "sweep": {"rules": {"decks": [1, 2]}}}
SPOT = {"kind": "equity", "players": ["AhKh", "QQ"], "sweep": {"players.2": ["QQ", "JJ"]}}
DECK = {"kind": "draw", "deck": "4 Bolt\n20 Land", "deal": {"hand": 7}, "ask": {"n": "size(hand)"}}


def scenarios(data, key, value):
    return [point.scenario for point in Source(data).overridden(key, value, "--set").study().points]


@pytest.mark.parametrize(("key", "value"), [("Rules.Decks", 8), ("rules", {"decks": 8})])
def test_a_key_that_is_set_is_no_longer_swept_however_it_is_spelled(key, value):
    assert [it.rules.decks for it in scenarios(DEALER, key, value)] == [8]


@pytest.mark.parametrize(
    ("key", "value", "seconds"),
    [
        ("players[2]", "99", ["99"]),
        ("players", ["AA", "99"], ["99"]),
        ("sweep.players.2", ["99", "88"], ["99", "88"]),
        ("board", "2c3c4c", ["QQ", "JJ"]),
    ],
)
def test_setting_and_sweeping_a_player(key, value, seconds):
    assert [it.players[1] for it in scenarios(SPOT, key, value)] == seconds


def test_a_setting_reaches_into_a_pasted_deck_list():
    assert [it.cards for it in scenarios(DECK, "deck.land.count", 30)] == [34]


def test_a_setting_that_a_sweep_would_undo_is_refused():
    with pytest.raises(sim.InputError, match="--set: the sweep replaces all of rules"):
        scenarios({"kind": "dealer", "sweep": {"rules": [{"decks": 1}]}}, "rules.peek", "no")


def test_one_card_of_a_board_cannot_be_swept():
    with pytest.raises(sim.InputError, match="Sweep all of board"):
        sim.run({**SPOT, "board": ["2c", "3c", "4d"], "sweep": {"board.3": ["5d", "9h"]}})

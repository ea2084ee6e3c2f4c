"""The compiled simulator, held card for card against the table game and a counter by hand."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from sim.blackjack.actions import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from sim.blackjack.dealing.rounds import play_round
from sim.blackjack.dealing.shoes import play_shoes
from sim.blackjack.dealing.shuffling import stream_of
from sim.blackjack.dealing.table import OUTCOMES, chips_a_bet, chips_won
from sim.blackjack.game.playbook import counts_kept, playbook
from sim.blackjack.game.scenario import GameScenario
from sim.blackjack.play.round import Round
from sim.blackjack.shoe import NAMES, Shoe
from sim.core.scalar import compiled
from tests.blackjack.brute_force import total

CHART = {
    "hard 4-8": "H",
    "hard 9-11": "Dh",
    "hard 12-14": "S S S S S H H H H H",
    "hard 15-16": "S S S S S H H Rh Rh Rh",
    "hard 17-20": "S",
    "soft 12-17": "H H Dh Dh Dh H H H H H",
    "soft 18-20": "S Ds Ds Ds Ds S S H H Rs",
    **{f"pair {card}": "P P P P P P P P P Rp" for card in NAMES},
}
PLAYS = [
    {"hand": "hard 16", "upcard": 10, "at_least": 0, "play": "S"},
    {"hand": "hard 14", "upcard": 10, "at_least": 1, "below": 4, "play": "Rs"},
    {"hand": "hard 13", "upcard": 2, "below": -1, "play": "H"},
    {"hand": "pair 10", "upcard": 10, "below": 2, "play": "S"},
]
CHOICES = {"H": HIT, "S": STAND, "P": SPLIT, "D": DOUBLE, "R": SURRENDER}
ROUNDINGS = {"floor": math.floor, "truncate": math.trunc}
ROUNDINGS["nearest"] = lambda count: math.floor(count + Fraction(1, 2))


def scenario_of(**keys):
    return GameScenario.read({"kind": "blackjack", "strategy": CHART, **keys})


def simulate_shoe(scenario, tables, seed):
    """The cards as they were shuffled, and how often each (count, winnings) came up."""
    shoe, counts = Shoe.of(scenario.rules), counts_kept(scenario)
    pack = np.array(shoe.cards(), np.uint8)
    cards, seen = np.resize(pack, 2000), np.zeros((1, len(counts), OUTCOMES), np.int32)
    dealing = pack, False, shoe.cut_card(scenario.penetration), stream_of(seed, 0), 1, cards
    scratch = np.zeros(2001, np.int32), np.zeros((8, 2), np.uint16)
    compiled(play_shoes, allocates=False)(*tables, *dealing, *scratch, seen)
    won, bet, found = chips_won(scenario.rules), chips_a_bet(scenario.rules), Counter()
    for bucket, outcome in np.argwhere(seen[0]):
        found[counts[bucket], Fraction(won[outcome], bet)] += seen[0, bucket, outcome]
    return [NAMES[card] for card in cards], found


class CardCounter:
    """Deals the given cards, and plays them from the chart and the index plays as written."""

    def __init__(self, scenario, cards):
        self.scenario, self.cards, self.dealt = scenario, cards, 0
        self.left = Shoe.of(scenario.rules)._replace(is_infinite=True)

    def draw(self):
        self.dealt += 1
        return self.cards[self.dealt - 1]

    def count(self, hidden=()):
        scenario = self.scenario
        seen = [card for place, card in enumerate(self.cards[: self.dealt]) if place not in hidden]
        tags = dict(zip(NAMES, scenario.tags, strict=True))
        running = Fraction(scenario.first_count + sum(tags[card] for card in seen))
        if scenario.true_count == "running":
            return math.floor(running)
        decks = Fraction(max(1, self.left.size - len(seen)), 52)
        if scenario.deck_estimate == "half":
            decks = Fraction(max(1, ROUNDINGS["nearest"](2 * decks)), 2)
        return ROUNDINGS[scenario.true_count](running / decks)

    def play_shoe(self):
        rules, counts, found = self.scenario.rules, counts_kept(self.scenario), Counter()
        while self.dealt < self.scenario.penetration * self.left.size:
            count, self.hole = self.count(), [self.dealt + 3] * rules.peek
            table = Round(rules, self, Fraction(100))
            table.play(self)
            found[min(max(count, counts[0]), counts[-1]), table.won] += 1
        return found

    def code(self, table, section, hand):
        upcard, line = table.dealer.ranks[0], f"{section.removesuffix('s')} {hand}"
        for play in self.scenario.index_plays:
            if (play.hand, play.upcard) == (line, upcard) and play.applies_at(
                self.count(self.hole)
            ):
                return play.play
        return self.scenario.strategy[section][str(hand)][upcard]

    def insures(self, table):
        return self.count(self.hole) >= self.scenario.insurance

    def surrenders_early(self, table):
        return self.acts(table, table.hands[0], table.spot(table.hands[0]).actions()) == SURRENDER

    def acts(self, table, hand, actions):
        points = [card + 1 for card in hand.cards]
        code = self.code(table, "soft" if total(points) > sum(points) else "hard", total(points))
        if points == points[:1] * 2:
            for_pair = self.code(table, "pairs", hand.ranks[0])
            code = for_pair + code if "P" in for_pair.upper() else for_pair
        return next((CHOICES[it] for it in code.upper() if CHOICES[it] in actions), STAND)


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"rules": {"decks": 2, "surrender": "late", "hit_soft_17": True}, "true_count": "truncate"},
        {"rules": {"surrender": "early", "resplit_aces": True}, "deck_estimate": "half"},
        {"rules": {"peek": False, "surrender": "late", "blackjack_pays": "6:5"}},
        {"rules": {"peek": False, "original_bets_only": True, "surrender": "early"}},
        {"rules": {"hit_split_aces": True, "max_split_hands": 2, "double_on": "hard_10_11"}},
        {"rules": {"max_split_hands": 1, "surrender": "late"}, "true_count": "nearest"},
        {"rules": {"double_after_split": False}, "count": "ko", "true_count": "running"},
        {"count": {2: 0.5, 5: 1.5, 9: -2}},
        {"rules": {"decks": 1}, "penetration": 1},
    ],
)
def test_the_game_settles_the_same_cards_as_the_simulator(keys):
    counting = {"penetration": 0.75, "count": "hi-lo", "insurance": 1, "index_plays": PLAYS}
    scenario = scenario_of(**counting | keys)
    tables = playbook(scenario)
    for seed in range(120 // scenario.rules.decks):
        cards, simulated = simulate_shoe(scenario, tables, seed)
        assert CardCounter(scenario, cards).play_shoe() == simulated


def test_a_shoe_that_runs_out_goes_on_with_the_discards():
    scenario = scenario_of(rules={"decks": 1}, penetration=1, count="hi-lo", insurance=1)
    tables, ran_out = playbook(scenario), 0
    for seed in range(30):
        cards, _ = simulate_shoe(scenario, tables, seed)
        counter = CardCounter(scenario, cards)
        counter.play_shoe()
        last_round = counter.hole[0] - 3
        assert Counter(cards[:52]) == dict(zip(NAMES, [4] * 9 + [16], strict=True))
        if counter.dealt > 52:
            ran_out += 1
            assert sorted(cards[52 : 52 + last_round]) == sorted(cards[:last_round])
    assert ran_out > 15


@pytest.mark.parametrize(
    ("cards", "used", "won"),
    [
        ("10 5 7 9 6 10 9", 7, 2),  # the second seat doubles to 20 against 17
        ("10 A 6 7 10 10 9", 7, 1.5),  # the dealer draws for the first seat alone
        ("10 10 7 4 4 9 10 10", 8, -1),  # both bust, so the dealer stays on 16
        ("5 10 A 6 9 10", 6, -1),  # the peek ends the round
    ],
)
def test_seats_are_dealt_in_turn_and_the_last_is_scored(cards, used, won):
    scenario = scenario_of(seats=2)
    row = np.array([NAMES.index(card) for card in cards.split()] + [9] * 30, np.uint8)
    scratch = np.zeros(len(row), np.int32), 0, np.zeros((8, 2), np.uint16)
    end, outcome = play_round(*playbook(scenario), row, *scratch)
    assert (end, chips_won(scenario.rules)[outcome] / 2) == (used, won)


def test_every_card_is_as_likely_in_every_place():
    scenario = scenario_of(rules={"decks": 1}, penetration=1)
    tables, shoes = playbook(scenario), 1300
    dealt = Counter(
        it
        for seed in range(shoes)
        for it in enumerate(simulate_shoe(scenario, tables, seed)[0][:52])
    )
    expected = {card: shoes * (4 if card == "10" else 1) / 13 for card in NAMES}
    misfit = sum((dealt[at, it] - n) ** 2 / n for at in range(52) for it, n in expected.items())
    assert abs(misfit - 52 * 9) < 4.5 * math.sqrt(2 * 52 * 9)

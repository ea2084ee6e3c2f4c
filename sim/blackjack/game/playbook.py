"""Turns a scenario's strategy and counting system into a value, or into tables to play by."""

import math
from collections.abc import Sequence

import numpy as np

from sim.blackjack.actions import SPLIT
from sim.blackjack.chart import TOTAL_LINES, WISHES, Chart, layers_of, line_of_holdings, with_pairs
from sim.blackjack.chart_reading import read_lines
from sim.blackjack.dealing.table import Counter, Table, no_counter, table_for
from sim.blackjack.exact.strategies import basic, ev_of, ev_of_always_insuring, optimal
from sim.blackjack.game.counting import IndexPlay
from sim.blackjack.game.scenario import GameScenario
from sim.blackjack.holdings import Array, holdings
from sim.blackjack.shoe import NAMES, Shoe

_USUAL_REACH = 10
_CARDS_AN_ESTIMATE = {"exact": 1, "quarter": 13, "half": 26, "whole": 52}


def chart_of(scenario: GameScenario) -> Chart | None:
    """None for the optimal strategy, which no chart by totals can hold."""
    if isinstance(scenario.strategy, dict):
        return scenario.strategy
    return basic(scenario.rules).chart if scenario.strategy == "basic" else None


def exact_ev(scenario: GameScenario) -> float:
    """For a bet of one from a fresh shoe. Other seats' cards change nothing, on average."""
    rules, strategy = scenario.rules, scenario.strategy
    if isinstance(strategy, dict):
        ev = ev_of(rules, strategy)
    else:
        ev = (basic if strategy == "basic" else optimal)(rules).ev
    return ev + ev_of_always_insuring(rules) * (scenario.insurance == "always")


def counts_kept(scenario: GameScenario) -> range:
    """The counts that are told apart. Those beyond the ends play as the ends do."""
    if not scenario.count:
        return range(1)
    marks: list[object] = [*scenario.bets, scenario.insurance]
    marks += [it for play in scenario.index_plays for it in (play.at_least, play.below)]
    if scenario.true_count == "running":
        start = max(-200, min(200, math.floor(scenario.first_count)))
        marks += [start - _USUAL_REACH + 1, start + _USUAL_REACH]
    counts = [it for it in marks if isinstance(it, int)]
    return range(min(-_USUAL_REACH, min(counts) - 1), max(_USUAL_REACH, *counts) + 1)


def playbook(scenario: GameScenario) -> tuple[Table, Counter]:
    rules, counts = scenario.rules, counts_kept(scenario)
    in_force = [tuple(it for it in scenario.index_plays if it.applies_at(n)) for n in counts]
    distinct = list(dict.fromkeys(in_force))
    table = table_for(rules, [_wishes(scenario, it) for it in distinct], scenario.seats)
    if not scenario.count:
        return table, no_counter(insures=scenario.insurance == "always")

    # Tags are doubled, so that halves are whole.
    size, step = Shoe.of(rules).size, _CARDS_AN_ESTIMATE[scenario.deck_estimate]
    estimates = np.maximum(1, (size - np.arange(size) + step // 2) // step) * step
    insurance = scenario.insurance
    return table, Counter(
        np.array([2 * tag for tag in scenario.tags], np.int32),
        round(2 * scenario.first_count),
        2.0 * (np.array([52]) if scenario.true_count == "running" else estimates),
        0.5 * (scenario.true_count == "nearest"),
        scenario.true_count == "truncate",
        counts.start,
        np.array([distinct.index(it) for it in in_force], np.uint16),
        np.array(
            [
                n >= insurance if isinstance(insurance, int) else insurance == "always"
                for n in counts
            ]
        ),
        insurance != "never",
    )


def _wishes(scenario: GameScenario, plays: Sequence[IndexPlay]) -> Array:
    """A play for a total covers a pair that is not split too, unless the pair has its own."""
    pairs = holdings().pairs
    if chart := chart_of(scenario):
        by_holding, by_pair = layers_of(chart)
    else:
        by_holding = optimal(scenario.rules).wishes.copy()
        by_pair = by_holding[pairs]
    for play in sorted(plays, key=lambda play: play.hand.startswith("pair")):
        line, upcard, wish = read_lines(play.hand)[0], NAMES.index(play.upcard), WISHES[play.play]
        if line.section == "pairs":
            by_pair[NAMES.index(line.hand), upcard] = wish
        else:
            rows = line_of_holdings() == TOTAL_LINES.index(line)
            by_holding[rows, upcard] = wish
            by_pair[rows[pairs] & (by_pair[:, upcard] & SPLIT == 0), upcard] = wish
    return with_pairs(by_holding, by_pair, scenario.rules)

"""Strategy charts: a code for each row and upcard, and the wishes that they stand for."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from sim.blackjack.actions import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from sim.blackjack.holdings import Array, holdings
from sim.blackjack.rules import Rules
from sim.blackjack.shoe import NAMES, UPCARDS
from sim.engine.figures import Row
from sim.engine.kind import Code

Chart = dict[str, dict[str, dict[str, str]]]
"""Codes by section, hand and upcard, as a config writes them."""

WISHES = {
    "H": HIT,
    "S": STAND,
    "P": SPLIT,
    "Dh": DOUBLE | HIT,
    "Ds": DOUBLE,
    "Rh": SURRENDER | HIT,
    "Rs": SURRENDER,
    "Rp": SURRENDER | SPLIT,
}
LEGEND = (
    Code("H", "hit", "#f4f4f0"),
    Code("S", "stand", "#f7dc6f"),
    Code("P", "split", "#8fd19e"),
    Code("Dh", "double, else hit", "#8ec5f0"),
    Code("Ds", "double, else stand", "#c3b5f0"),
    Code("Rh", "surrender, else hit", "#f5a9a0"),
    Code("Rs", "surrender, else stand", "#f5bf8a"),
    Code("Rp", "surrender, else split", "#eaa6d6"),
)


class Line(NamedTuple):
    """A row of a chart."""

    section: str
    hand: str

    def __str__(self) -> str:
        return f"{self.section.removesuffix('s')} {self.hand}"


TOTAL_LINES = (
    *(Line("hard", str(total)) for total in range(4, 22)),
    *(Line("soft", str(total)) for total in range(12, 22)),
)
PAIR_LINES = tuple(Line("pairs", NAMES[card]) for card in UPCARDS)
LINES = TOTAL_LINES + PAIR_LINES


@cache
def line_of_holdings() -> Array:
    """Each holding's place in TOTAL_LINES. Those of under two cards are never looked up."""
    held = holdings()
    first_soft = TOTAL_LINES.index(Line("soft", "12"))
    return np.where(held.is_soft, first_soft + held.total - 12, (held.total - 4).clip(0))


def spread(totals: Array, pairs: Array, rules: Rules) -> Array:
    """[holding, upcard] wishes, from those for each of TOTAL_LINES and for each card's pair."""
    wishes: Array = totals[line_of_holdings()].astype(np.uint8)
    places = holdings().pairs
    wishes[places] = with_fallback(pairs, wishes[places], rules)
    return wishes


def with_fallback(for_pair: Any, for_total: Any, rules: Rules) -> Array:
    """A pair that wants a split it cannot have plays by its total.

    Where splitting is allowed at all, that happens only after a split: too late to surrender.
    """
    fallback = for_total & (DOUBLE | HIT | SURRENDER * (rules.max_split_hands == 1))
    return np.where(for_pair & SPLIT, for_pair | fallback, for_pair)


def wishes_of(chart: Chart, rules: Rules) -> Array:
    def row(line: Line) -> list[int]:
        return [WISHES[chart[line.section][line.hand][upcard]] for upcard in NAMES]

    pairs = [row(Line("pairs", name)) for name in NAMES]
    return spread(np.array([*map(row, TOTAL_LINES)]), np.array(pairs), rules)


def codes_of(wishes: Array) -> dict[str, str]:
    """The code nearest to the wishes against each upcard: their first choice and its fallback."""

    def code(wish: int) -> str:
        if wish & SPLIT:
            return "Rp" if wish & SURRENDER else "P"
        first = "R" if wish & SURRENDER else "D" if wish & DOUBLE else ""
        return (first + ("h" if wish & HIT else "s")).capitalize()

    return {NAMES[upcard]: code(wishes[upcard]) for upcard in UPCARDS}


def chart_from(rows: Mapping[Line, dict[str, str]]) -> Chart:
    chart: Chart = {}
    for line in LINES:
        chart.setdefault(line.section, {})[line.hand] = rows[line]
    return chart


def chart_rows(chart: Chart) -> list[Row]:
    """The chart as a table. A hand of 21 has no decision, and so no row."""
    lines = (line for line in LINES if line.hand != "21")
    return [{"hand": str(line), **chart[line.section][line.hand]} for line in lines]


def two_card_rows(wishes: Array) -> list[Row]:
    """A table of what a strategy does with each first two cards."""
    held = holdings()
    hands = {(a, b): held.of((a, b)) for a in UPCARDS for b in UPCARDS[: UPCARDS.index(a) + 1]}

    def place(cards: tuple[int, int]) -> tuple[int, int]:
        holding = hands[cards]
        if held.pair[holding] >= 0:
            return 2, UPCARDS.index(cards[0])
        return int(held.is_soft[holding]), held.total[holding]

    return [
        {"hand": f"{NAMES[a]},{NAMES[b]}", **codes_of(wishes[hands[a, b]])}
        for a, b in sorted(hands, key=place)
        if not held.is_blackjack[hands[a, b]]
    ]

"""The `preflop-matrix` kind: every class of starting hand against every other, heads-up.

The exact count makes one pass over the boards. On each it ranks every combo once, and then walks
from the weakest up, keeping count by class of the combos already passed.
"""

import math

import numpy as np

from sim.core.cards import DECK
from sim.core.dealing import deal
from sim.core.grid import Cell, Columns, Grid
from sim.core.lanes import negate, resize, union
from sim.core.masks import cards_of, subsets
from sim.core.program import Array, Counts
from sim.core.sampling import LaneSampler, Step
from sim.core.scalar import compiled
from sim.engine.figures import Moments, Row, Tables
from sim.engine.kind import Kind, Layout
from sim.engine.scenario import Scenario
from sim.engine.tally import Tally
from sim.errors import InputError
from sim.poker.holding import card_of
from sim.poker.starting_hands import CLASSES, COMBOS, PAIRS_OF_CARDS, class_of, combo_number
from sim.poker.strength import STANDARD, best_five
from sim.poker.symmetry import Symmetry

_COMBO_CARDS = np.array(PAIRS_OF_CARDS, np.int64)
_COMBO_CLASSES = np.array([CLASSES.index(class_of(*cards)) for cards in PAIRS_OF_CARDS])
_SQUARE = (len(CLASSES), len(CLASSES))
_BOARDS = math.comb(len(DECK), 5)
_BOARDS_A_PART = 1 << 14
_BOARDS_AT_ONCE = 64
_COMBO_BITS = 11
_PADDED_CLASSES = 176
"""A multiple of the vector width."""


def _deal_heads_up(step: Step, shape: None) -> None:
    numbers = deal(step, 9, len(DECK))
    cards = [card_of(number) for number in numbers]
    one, other = (best_five(hand, cards[4:], STANDARD) for hand in (cards[:2], cards[2:4]))
    classes = [
        step.table("classes", 32)[combo_number(*hand)] for hand in (numbers[:2], numbers[2:4])
    ]
    step.counter("deals", *_SQUARE).add(*classes)
    step.counter("wins", *_SQUARE).add(*classes, when=one.beats(other))
    step.counter("losses", *_SQUARE).add(*classes, when=other.beats(one))


def _rank_combo(cell: Cell, shape: None) -> None:
    place, *board = cell.row(6)
    combo, *hand = cell.column(3)
    is_free = negate(union(mine == shared for mine in hand for shared in board))
    major, minor = best_five([*map(card_of, hand)], [*map(card_of, board)], STANDARD)
    strength = resize(major, 32) << 16 | resize(minor, 32)
    cell.counter("strengths", _BOARDS_AT_ONCE, COMBOS).add(
        place, combo, when=is_free, amount=strength
    )


def _count_wins(ordered: Array, weights: Array, cards: Array, classes: Array, wins: Array) -> None:
    """Each row of `ordered` is a board's combos, weakest first, as strength and combo number."""
    passed = np.zeros((53, _PADDED_CLASSES), np.int32)  # by card held, and then all of them
    for board in range(len(ordered)):
        keys, weight = ordered[board], np.int32(weights[board])
        passed[:] = 0
        first_equal = np.searchsorted(keys, 1 << _COMBO_BITS)  # past the combos that are blocked
        for place in range(first_equal, len(keys)):
            while keys[first_equal] >> _COMBO_BITS < keys[place] >> _COMBO_BITS:
                weaker = keys[first_equal] & (1 << _COMBO_BITS) - 1
                for row in (cards[weaker, 0], cards[weaker, 1], 52):
                    passed[row, classes[weaker]] += weight
                first_equal += 1
            combo = keys[place] & (1 << _COMBO_BITS) - 1
            mine, high, low = classes[combo], cards[combo, 0], cards[combo, 1]
            for theirs in range(_PADDED_CLASSES):
                wins[mine, theirs] += (
                    passed[52, theirs] - passed[high, theirs] - passed[low, theirs]
                )


class _Solver:
    seconds = 8.0
    size = f"{_BOARDS:,} boards"

    def __init__(self, scenario: Scenario) -> None:
        self._grid = Grid(_rank_combo, None, {})
        self._combos = Columns(np.column_stack([np.arange(COMBOS), _COMBO_CARDS]))

    def prepare(self, backend: str) -> int:
        if backend == "numpy":
            raise InputError(
                "the exact matrix has no numpy backend. Use auto or cpu, or sample.", "method"
            )
        self._grid.prepare("cpu", 0)
        return -(-_BOARDS // _BOARDS_A_PART)

    def solve(self, part: int) -> Counts:
        numbers = np.arange(part * _BOARDS_A_PART, min((part + 1) * _BOARDS_A_PART, _BOARDS))
        boards = subsets(DECK, 5, numbers)
        weights = Symmetry(((0, 1, 2, 3),)).stands_for(boards[:, None])
        boards, weights = cards_of(boards[weights != 0], 5), weights[weights != 0]

        # A part's boards, 24 copies of each, times 144 matchups stay far below 2^31.
        wins = np.zeros((len(CLASSES), _PADDED_CLASSES), np.int32)
        for start in range(0, len(boards), _BOARDS_AT_ONCE):
            some = boards[start : start + _BOARDS_AT_ONCE]
            rows = np.column_stack([np.arange(len(some)), some])
            strengths = self._grid.count_once(rows, self._combos)["strengths"][: len(some)]
            ordered = np.sort(strengths << _COMBO_BITS | np.arange(COMBOS))
            compiled(_count_wins)(ordered, weights[start:], _COMBO_CARDS, _COMBO_CLASSES, wins)
        counts = {"wins": wins[:, : len(CLASSES)], "losses": wins[:, : len(CLASSES)].T}
        return counts | ({"deals": _matchups() * math.comb(len(DECK) - 4, 5)} if part == 0 else {})


def _matchups() -> Array:
    """For each two classes, the pairs of their combos that share no card."""
    masks = (1 << _COMBO_CARDS).sum(axis=1)
    one, other = np.nonzero(masks[:, None] & masks == 0)
    pairs = np.zeros(_SQUARE, np.int64)
    np.add.at(pairs, (_COMBO_CLASSES[one], _COMBO_CLASSES[other]), 1)
    return pairs


def _tables(scenario: Scenario, tally: Tally) -> Tables:
    rows: list[Row] = []
    for name, *counts in zip(
        CLASSES, *(tally.counts[it] for it in ("deals", "wins", "losses")), strict=True
    ):
        rows.append({"hand": name})
        for other, deals, wins, losses in zip(CLASSES, *counts, strict=True):
            ties = deals - wins - losses
            rows[-1][other] = tally.mean(Moments(deals, 2 * wins + ties, 4 * wins + ties, 2))
    return {"matrix": rows}


KIND = Kind(
    Scenario,
    lambda _: LaneSampler(_deal_heads_up, None, {"classes": _COMBO_CLASSES}),
    _Solver,
    _tables,
    lambda _: "The equity of each starting hand (down) against each other (across), heads-up",
    {"matrix": Layout(("hand",), "AKs", most_rows=13)},
    patience=_Solver.seconds,
)

"""Counts two wide two-card ranges against each other exactly, board by board."""

import math

import numpy as np

from sim.core.cards import cards_in
from sim.core.program import Array, Counts
from sim.core.scalar import compiled, refuse_numpy
from sim.poker.boards import COMBO_BITS, COMBO_CARDS, COMBO_MASKS, Boards
from sim.poker.equity.counting import Question
from sim.poker.equity.spot import Spot
from sim.poker.starting_hands import COMBOS

_MOST_WEIGHT = 1 << 30
"""Times the combos and the boards of one part, this stays within 63 bits."""
_START_SECONDS = 0.8
_COMBO_SECONDS = 3.5e-8
_BOARD_SECONDS = 1e-7


def _count_outcomes(
    keys: Array, copies: Array, cards: Array, weights: Array, counts: Array
) -> None:
    """Adds to counts[seat, combo] the weight of the other seat's combos: all, beaten and tied."""
    # The weight of each seat's combos by card held, and at 52 of them all.
    passed = np.zeros((2, 53), np.int64)
    for board in range(len(keys)):
        row, times = keys[board], copies[board]
        combos = row & (1 << COMBO_BITS) - 1
        passed[:] = 0
        start = first = np.searchsorted(row, 1 << COMBO_BITS)
        while start < len(row):
            end = start + 1
            while end < len(row) and row[end] >> COMBO_BITS == row[start] >> COMBO_BITS:
                end += 1
            for seat in range(2):
                theirs = passed[1 - seat]
                for combo in combos[start:end]:
                    beaten = theirs[52] - theirs[cards[combo, 0]] - theirs[cards[combo, 1]]
                    counts[seat, combo, 1] += times * beaten
                for combo in combos[start:end]:
                    for card in (cards[combo, 0], cards[combo, 1], 52):
                        theirs[card] += weights[1 - seat, combo]
                # The combo itself holds both cards, so it is taken off twice and put back once.
                for combo in combos[start:end]:
                    blocked = theirs[cards[combo, 0]] + theirs[cards[combo, 1]]
                    counts[seat, combo, 2] += times * (
                        theirs[52] - blocked + weights[1 - seat, combo]
                    )
            start = end
        for seat in range(2):
            theirs = passed[1 - seat]
            for combo in combos[first:]:
                blocked = theirs[cards[combo, 0]] + theirs[cards[combo, 1]]
                counts[seat, combo, 0] += times * (theirs[52] - blocked + weights[1 - seat, combo])


class WideSolver:
    @staticmethod
    def can_solve(spot: Spot, question: Question) -> bool:
        return (
            spot.game.hole == len(spot.players) == 2
            and set(question.by) <= {"hand"}
            and all(not it.known and it.weights.max() < _MOST_WEIGHT for it in spot.players)
        )

    def __init__(self, spot: Spot, question: Question) -> None:
        self._spot, self._question = spot, question
        self._weights = np.zeros((2, COMBOS), np.int64)
        for weights, player in zip(self._weights, spot.players, strict=True):
            if player.is_choice:
                weights[np.searchsorted(COMBO_MASKS, player.hands)] = player.weights
            else:
                weights[COMBO_MASKS & spot.live == COMBO_MASKS] = 1
        self._combos = np.flatnonzero(self._weights.any(axis=0))
        boards = math.comb(spot.live.bit_count(), 5 - len(spot.board))
        each = _BOARD_SECONDS + len(self._combos) * _COMBO_SECONDS / spot.symmetry.order
        self.seconds, self.size = _START_SECONDS + boards * each, f"{boards:,} boards"

    def prepare(self, backend: str) -> int:
        refuse_numpy(backend, "an exact count between ranges this wide")
        spot = self._spot
        self._boards = Boards(
            spot.board, cards_in(spot.live), spot.symmetry, spot.game.ranking, self._combos
        )
        return self._boards.parts

    def solve(self, part: int) -> Counts:
        counted = np.zeros((2, COMBOS, 3), np.int64)
        for keys, copies in self._boards.ranked(part):
            compiled(_count_outcomes)(keys, copies, COMBO_CARDS, self._weights, counted)
        # From (all, beaten, beaten or tied) to the outcomes (lost, won alone, shared).
        counted[..., 0] -= counted[..., 2]
        counted[..., 2] -= counted[..., 1]
        by_hand = counted.astype(object) * self._weights[..., None]
        counts = {"deals": by_hand[0].sum(keepdims=True).ravel(), "outcomes": by_hand.sum(axis=1)}
        if "hand" in self._question.by:
            counts["hand"] = by_hand[list(self._question.studied)]
        return self._spot.symmetry.unmerged(counts, by_combo="hand")

"""Counts a spot exactly: every matchup against every class of runout.

The runout is the rest of the board. In a game with no board it is the rest of one player's hand.
"""

import math
from typing import NamedTuple

import numpy as np

from sim.core.grid import MOST_ROWS, Cell, Grid
from sim.core.masks import cards_of, suit_lengths
from sim.core.program import Array, Counts
from sim.poker import runouts
from sim.poker.equity.counting import Deal, Question, count_showdown
from sim.poker.equity.matchups import Matchups
from sim.poker.equity.spot import Spot
from sim.poker.holding import card_of, without_suits

_PART_SECONDS = 0.1
_CANDIDATE_SECONDS = 6e-8
"""To list one place of one candidate."""


class _Shape(NamedTuple):
    question: Question
    to_come: int
    drawer: int | None
    """The seat that gets the runout, where there is no board."""

    @property
    def hand_sizes(self) -> list[int]:
        hole, seats = self.question.game.hole, range(self.question.players)
        return [hole - self.to_come * (seat == self.drawer) for seat in seats]


def _finish_and_count(cell: Cell, shape: _Shape) -> None:
    question, sizes = shape.question, shape.hand_sizes
    row = cell.row(runouts.ROW_FIELDS + sum(sizes) + question.seen_board)
    coming, ways = runouts.runout(cell, row, shape.to_come)
    fields = iter(row[runouts.ROW_FIELDS :])
    hand_numbers = [[next(fields) for _ in range(size)] for size in sizes]
    board_numbers = list(fields)

    hands = [[card_of(card) for card in hand] for hand in hand_numbers]
    board = [card_of(card) for card in board_numbers]
    (board if shape.drawer is None else hands[shape.drawer]).extend(coming)
    plain = [
        without_suits(hand) if shape.drawer in (None, seat) else hand
        for seat, hand in enumerate(hands)
    ]
    for prefix, seen in (
        (runouts.PLAIN, (plain, without_suits(board))),
        (runouts.SUITED, (hands, board)),
    ):
        count_showdown(cell, question, Deal(*seen, hand_numbers, board_numbers), prefix, ways)


class MatchupSolver:
    def __init__(self, spot: Spot, question: Question) -> None:
        game = spot.game
        random_cards = [game.hole - player.cards for player in spot.players]
        if game.board:
            shape = _Shape(question, game.board - question.seen_board, None)
            self._early = question.seen_board - question.known_board
            random_cards += [self._early] * bool(self._early)
        else:
            drawer = random_cards.index(max(random_cards))
            shape, self._early = _Shape(question, random_cards[drawer], drawer), 0
            random_cards[drawer] = 0
        self._spot, self._shape = spot, shape
        self._matchups = matchups = Matchups(spot, random_cards)
        self._grid = Grid(_finish_and_count, shape, {})

        rows = matchups.legal / matchups.symmetry.order
        self._cells = rows * runouts.cells(
            shape.to_come, self._typical_need(), game.ranking.lowest_rank
        )
        listing = matchups.candidates * len(random_cards) * _CANDIDATE_SECONDS
        self.seconds = listing + self._grid.seconds(self._cells)
        left = spot.live.bit_count() - sum(random_cards) - game.hole * len(spot.choosers)
        self.size = f"{matchups.legal * math.comb(left, shape.to_come):.2g} deals"
        # A row can take part once for each suit.
        in_time = matchups.candidates * _PART_SECONDS / self.seconds
        self._part_size = max(1, min(MOST_ROWS // 4, int(in_time)))

    def prepare(self, backend: str) -> int:
        self._grid.prepare(backend, self._cells)
        return -(-self._matchups.candidates // self._part_size)

    def solve(self, part: int) -> Counts:
        spot, shape = self._spot, self._shape
        masks, weights = self._matchups.between(
            part * self._part_size, (part + 1) * self._part_size
        )
        if not len(weights):
            return {}
        sizes = shape.hand_sizes
        fields = [cards_of(masks[seat], size) for seat, size in enumerate(sizes)]
        fields.append(np.tile(np.array(spot.board, np.uint8), (len(weights), 1)))
        fields.append(cards_of(masks[-1], self._early))
        live = runouts.by_suit(spot.live & ~np.bitwise_or.reduce(masks))
        rows = runouts.Rows(np.hstack(fields), weights, live, self._flush_needs(masks))

        counts = runouts.count_runouts(
            self._grid, rows, shape.to_come, spot.game.ranking.lowest_rank
        )
        return self._matchups.symmetry.unmerged(counts, by_combo="hand", by_card="next-card")

    def _flush_needs(self, places: Array) -> Array:
        """For each suit and matchup, the fewest cards of the runout that make someone a flush."""
        game, players, never = self._spot.game, len(self._spot.players), 9
        lengths = suit_lengths(places).astype(np.int8)
        if game.is_lowball:
            return np.full_like(lengths[:, 0], never)
        if self._shape.drawer is not None:
            return 5 - lengths[:, self._shape.drawer]
        known = np.bincount([card % 4 for card in self._spot.board], minlength=4).astype(np.int8)
        on_board = known[:, None] + lengths[:, players:].sum(axis=1, dtype=np.int8)
        longest = lengths[:, :players].max(axis=1)
        needs: Array = (
            np.where(longest > 1, 3, never) if game.uses_two else 5 - longest
        ) - on_board
        return needs

    def _typical_need(self) -> list[int]:
        """The flush needs of a matchup that is a little dearer than most."""
        players = self._spot.players
        if self._shape.drawer is not None:
            return list(self._flush_needs(np.array([[it.known] for it in players], np.uint64)).flat)
        seen = self._shape.question.seen_board
        return [3 - (seen + 1) // 2, 4 - seen // 3, 4 - seen // 4, 4]

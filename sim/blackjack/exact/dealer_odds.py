"""The chances of sets of cards and of the dealer's endings, for many shoes at once.

Each order of a set of cards is equally likely. So the chance of an ending is a sum over the
sets that the dealer can finish with, each times the number of orders that the rules allow.
"""

from collections import Counter
from functools import cache
from typing import NamedTuple

import numpy as np

from sim.blackjack.holdings import Array, keys_of
from sim.blackjack.rules import best_total, dealer_stands
from sim.blackjack.settling import BLACKJACK, BUST
from sim.blackjack.shoe import ACE, NAMES, Shoe

DEALER_ENDINGS = (17, 18, 19, 20, 21, BUST, BLACKJACK)

_CARDS = range(len(NAMES))
_LOW_CARDS = 3
"""Sets are cut into their aces, twos and threes and the rest, since each part recurs often."""

_SHOES_AT_ONCE = 128
"""Few enough for the products to stay in the processor's cache."""


class _Finishes(NamedTuple):
    """The sets of cards, upcard included, on which the dealer stops with one ending."""

    orders: Array
    """[upcard, set]: the orders that start with that card and stop only at the last."""
    low: Array
    high: Array
    size: Array


@cache
def _finishes(hit_soft_17: bool) -> tuple[Array, Array, list[_Finishes]]:
    """The distinct low parts and high parts as counts, and the sets of each ending."""
    stopped: dict[tuple[int, ...], tuple[int, Counter[int]]] = {}
    drawing = {(card,): Counter([card]) for card in _CARDS}
    while drawing:
        drawn: dict[tuple[int, ...], Counter[int]] = {}
        for cards, orders in drawing.items():
            for card in _CARDS:
                drawn.setdefault(tuple(sorted((*cards, card))), Counter()).update(orders)
        drawing = {}
        for cards, orders in drawn.items():
            hard, has_ace = sum(cards) + len(cards), ACE in cards
            if not dealer_stands(hard, has_ace, hit_soft_17):
                drawing[cards] = orders
                continue
            total = best_total(hard, has_ace)
            assert isinstance(total, int)
            stopped[cards] = (
                BLACKJACK if (total, len(cards)) == (21, 2) else min(total, BUST),
                orders,
            )

    counts = np.array([[cards.count(card) for card in _CARDS] for cards in stopped])
    endings = np.array([ending for ending, _ in stopped.values()])
    by_upcard = np.array([[it[card] for card in _CARDS] for _, it in stopped.values()], float)
    is_low = np.array(_CARDS) < _LOW_CARDS
    lows, low = _distinct(counts * is_low)
    highs, high = _distinct(counts * ~is_low)
    sets = (endings == ending for ending in DEALER_ENDINGS)
    size = counts.sum(axis=1)
    return (
        lows,
        highs,
        [_Finishes(by_upcard[it].T.copy(), low[it], high[it], size[it]) for it in sets],
    )


def _distinct(counts: Array) -> tuple[Array, Array]:
    """The distinct rows, and where each row is among them."""
    _, first, places = np.unique(keys_of(counts), return_index=True, return_inverse=True)
    return counts[first], places


def _ways_to_draw(available: Array, most: int, shoe: Shoe) -> Array:
    """[k, ...]: the ways to draw k in order from so many cards, for k up to `most`."""
    ways = np.ones((most + 1, *available.shape))
    for k in range(most):
        ways[k + 1] = ways[k] * np.maximum(available - k * (not shoe.is_infinite), 0)
    return ways


def cards_left(shoe: Shoe, out: Array) -> Array:
    """[row, card]: what stays in the shoe once each row of counts is out."""
    left: Array = np.maximum(np.array(shoe.counts) - out * (not shoe.is_infinite), 0)
    return left


def chance_of_upcards(shoe: Shoe, out: Array) -> Array:
    """[row, upcard]: the chance of dealing each row's cards in one order, and then the upcard."""
    size = out.sum(axis=1)
    ways = _ways_to_draw(np.array([*shoe.counts, shoe.size]), size.max(initial=0) + 1, shoe)
    chance = ways[out, _CARDS].prod(axis=1) / np.maximum(ways[size + 1, -1], 1)
    chances: Array = chance[:, None] * cards_left(shoe, out)
    return chances


def chance_of_draws(shoe: Shoe, out: Array) -> Array:
    """[row, card, upcard]: the chance of the next card, once the row and the upcard are out."""
    upcard = np.eye(len(NAMES)) * (not shoe.is_infinite)
    left = np.maximum(cards_left(shoe, out)[:, :, None] - upcard, 0)
    chances: Array = left / np.maximum(left.sum(axis=1, keepdims=True), 1)
    return chances


class DealerOdds:
    """Remembers its answers, since split hands ask again about the same cards."""

    def __init__(self, shoe: Shoe, hit_soft_17: bool) -> None:
        self._shoe, self._hit_soft_17 = shoe, hit_soft_17
        self._keys = np.zeros(0, np.int64)
        self._odds = np.zeros((0, len(NAMES), len(DEALER_ENDINGS)))

    def given(self, out: Array) -> Array:
        """[row, upcard, ending]: the dealer's chances with each row of counts out of the shoe."""
        out = out * (not self._shoe.is_infinite)
        keys = keys_of(out)
        new, _ = _distinct(out[~np.isin(keys, self._keys)])
        if len(new):
            self._keys = np.concatenate([self._keys, keys_of(new)])
            self._odds = np.concatenate([self._odds, self._work_out(cards_left(self._shoe, new))])
        order = np.argsort(self._keys)
        odds: Array = self._odds[order[np.searchsorted(self._keys, keys, sorter=order)]]
        return odds

    def _work_out(self, left: Array) -> Array:
        lows, highs, finishes = _finishes(self._hit_soft_17)
        longest = max(it.size.max() for it in finishes)
        odds = np.empty((len(DEALER_ENDINGS), len(NAMES), len(left)))
        sizes = left.sum(axis=1)
        for size in np.unique(sizes):
            # The upcard is given, so the chances are over the draws after it.
            after_upcard = np.array(size - (not self._shoe.is_infinite))
            draws = np.maximum(_ways_to_draw(after_upcard, longest, self._shoe), 1)
            weights = [it.orders / draws[it.size - 1] for it in finishes]
            rows = np.flatnonzero(sizes == size)
            for some in np.array_split(rows, -(-len(rows) // _SHOES_AT_ONCE)):
                ways = _ways_to_draw(left[some].T, longest, self._shoe)
                low = ways[lows[:, :_LOW_CARDS], _CARDS[:_LOW_CARDS]].prod(axis=1)
                high = ways[highs[:, _LOW_CARDS:], _CARDS[_LOW_CARDS:]].prod(axis=1)
                for ending, sets in enumerate(finishes):
                    odds[ending][:, some] = weights[ending] @ (low[sets.low] * high[sets.high])
        given_upcard: Array = odds.T / np.maximum(left, 1)[:, :, None]
        return given_upcard

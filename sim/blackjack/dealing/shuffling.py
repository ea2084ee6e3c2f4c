"""Shuffles only as much of a shoe as is going to be dealt.

The generator is SplitMix64, whose whole state is one counter. Each shard has its own stretch of
2^32 outputs, far more than it uses.
"""

from typing import Any

import numpy as np

from sim.blackjack.holdings import Array
from sim.core.generator import key_of

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_MIX = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_SHIFTS = np.uint64(30), np.uint64(27), np.uint64(31)
_ONE, _HALF, _LOW_HALF = np.uint64(1), np.uint64(32), np.uint64(2**32 - 1)


def stream_of(seed: int, shard: int) -> np.uint64:
    return np.uint64((key_of(seed) + (shard << 32) * int(_GOLDEN)) % 2**64)


def _next_word(stream: Any) -> tuple[Any, Any]:
    stream += _GOLDEN
    word = (stream ^ (stream >> _SHIFTS[0])) * _MIX[0]
    word = (word ^ (word >> _SHIFTS[1])) * _MIX[1]
    return word ^ (word >> _SHIFTS[2]), stream


def _draw_below(stream: Any, bound: Any) -> tuple[Any, Any]:
    """An exactly uniform number below `bound` (Lemire's method), and the stream after it."""
    while True:
        word, stream = _next_word(stream)
        scaled = (word >> _HALF) * bound
        if _is_fair(scaled, bound):
            return scaled >> _HALF, stream


def _is_fair(scaled: Any, bound: Any) -> Any:
    rest = scaled & _LOW_HALF
    return rest >= bound or rest >= (_LOW_HALF - bound + _ONE) % bound


def shuffle(cards: Array, first: int, last: int, end: int, stream: Any) -> Any:
    """Make cards[first:last] a random draw from cards[first:end], and return the stream.

    Each half of a random word places one card.
    """
    place, stop = np.uint64(first), np.uint64(min(last, end - 1))
    while place < stop:
        word, stream = _next_word(stream)
        left = np.uint64(end) - place
        one, two = (word >> _HALF) * left, (word & _LOW_HALF) * (left - _ONE)
        if _is_fair(one, left) and _is_fair(two, left - _ONE):
            _swap(cards, place, place + (one >> _HALF))
            _swap(cards, place + _ONE, place + _ONE + (two >> _HALF))
            place += _ONE + _ONE
    return stream


def _swap(cards: Array, one: Any, other: Any) -> None:
    cards[one], cards[other] = cards[other], cards[one]


def draw_with_replacement(cards: Array, first: int, last: int, pack: Array, stream: Any) -> Any:
    """Fill cards[first:last] from an infinite shoe in the proportions of `pack`."""
    for place in range(np.uint64(first), np.uint64(last)):
        chosen, stream = _draw_below(stream, np.uint64(len(pack)))
        cards[place] = pack[chosen]
    return stream


def top_up(cards: Array, ready: int, end: int, pack: Array, is_infinite: bool, stream: Any) -> Any:
    """Draw cards[ready:end] from the rest of the shoe, which starts as a copy of `pack`."""
    if is_infinite:
        return draw_with_replacement(cards, ready, end, pack, stream)
    return shuffle(cards, ready, end, len(pack), stream)

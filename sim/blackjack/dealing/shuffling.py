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
_HALF, _LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)


def stream_of(seed: int, shard: int) -> np.uint64:
    return np.uint64((key_of(seed) + (shard << 32) * int(_GOLDEN)) % 2**64)


def draw_below(stream: Any, bound: Any) -> tuple[Any, Any]:
    """An exactly uniform number below `bound` (Lemire's method), and the stream after it."""
    while True:
        stream += _GOLDEN
        word = (stream ^ (stream >> _SHIFTS[0])) * _MIX[0]
        word = (word ^ (word >> _SHIFTS[1])) * _MIX[1]
        scaled = ((word ^ (word >> _SHIFTS[2])) >> _HALF) * bound
        rest = scaled & _LOW_HALF
        if rest >= bound or rest >= (_LOW_HALF - bound + np.uint64(1)) % bound:
            return scaled >> _HALF, stream


def shuffle(cards: Array, first: int, last: int, end: int, stream: Any) -> Any:
    """Make cards[first:last] a random draw from cards[first:end], and return the stream."""
    for place in range(np.uint64(first), np.uint64(last)):
        offset, stream = draw_below(stream, np.uint64(end) - place)
        cards[place], cards[place + offset] = cards[place + offset], cards[place]
    return stream


def draw_with_replacement(cards: Array, first: int, last: int, pack: Array, stream: Any) -> Any:
    """Fill cards[first:last] from an infinite shoe in the proportions of `pack`."""
    for place in range(np.uint64(first), np.uint64(last)):
        chosen, stream = draw_below(stream, np.uint64(len(pack)))
        cards[place] = pack[chosen]
    return stream


def top_up(cards: Array, ready: int, end: int, pack: Array, is_infinite: bool, stream: Any) -> Any:
    """Draw cards[ready:end] from the rest of the shoe, which starts as a copy of `pack`."""
    if is_infinite:
        return draw_with_replacement(cards, ready, end, pack, stream)
    return shuffle(cards, ready, end, len(pack), stream)

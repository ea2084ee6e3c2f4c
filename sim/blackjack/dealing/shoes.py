"""Deals whole shoes, round after round."""

from typing import Any

import numpy as np

from sim.blackjack.dealing.rounds import play_round
from sim.blackjack.dealing.seat import bucket_at
from sim.blackjack.dealing.shuffling import shuffle, top_up
from sim.blackjack.dealing.table import Counter, Table, layout_of
from sim.blackjack.holdings import Array


def play_shoes(
    table: Table,
    counter: Counter,
    pack: Array,
    is_infinite: bool,
    cut: int,
    stream: Any,
    rounds: int,
    cards: Array,
    running: Array,
    hands: Array,
    seen: Array,
) -> None:
    """Play whole shoes until `rounds` are done, counting them in seen[cluster, bucket, outcome].

    A round starts while fewer than `cut` cards are dealt. `cards` starts as the pack, with room
    after it for the longest round.
    """
    size = len(cards) if is_infinite else len(pack)
    usual = min(size, cut + 3 * layout_of(table)[0] + 3)
    played, running[0], is_counted = 0, counter.initial, len(counter.strategies) > 1
    for cluster in range(len(seen)):
        tally = seen[cluster]
        while played * len(seen) < rounds * (cluster + 1):
            start, ready, wanted = 0, 0, usual
            while start < cut:
                if wanted > ready:
                    if ready < size:
                        wanted = min(wanted, size)
                        stream = top_up(cards, ready, wanted, pack, is_infinite, stream)
                    else:
                        wanted, stream = _add_discards(cards, start, ready, pack, stream)
                    if is_counted:
                        _count(counter, cards, running, ready, wanted)
                    ready = wanted
                # Started first, the count's slow division runs beside the round's look-ups.
                bucket = bucket_at(counter, (running, 0, 0), start) if is_counted else 0
                end, outcome = play_round(table, counter, cards, running, start, hands)
                if end > ready:
                    wanted = end + 2
                    continue
                tally[np.uint64(bucket), np.uint64(outcome)] += 1
                start, played = end, played + 1


def _count(counter: Counter, cards: Array, running: Array, first: int, last: int) -> None:
    count = running[first]
    for place in range(first, last):
        count += counter.tags[cards[np.uint64(place)]]
        running[np.uint64(place + 1)] = count


def _add_discards(cards: Array, start: int, end: int, pack: Array, stream: Any) -> tuple[int, Any]:
    """The shoe has run out: go on with the earlier rounds' cards, or if need be a new pack."""
    source = cards[:start] if end == len(pack) and start else pack
    for place in range(len(source)):
        cards[end + place] = source[place]
    return end + len(source), shuffle(cards, end, end + len(source), end + len(source), stream)

"""Plays one seat's hands, or the dealer's, card by card."""

import numpy as np

from sim.blackjack.actions import DOUBLE, FROM_ACES, FROM_SPLIT, HIT, SPLIT, SURRENDER, UNSPLIT
from sim.blackjack.dealing.table import EVEN, Counter, Table
from sim.blackjack.holdings import EMPTY, Array
from sim.blackjack.settling import BUST, SURRENDERED
from sim.blackjack.shoe import ACE

ENDING, STAKE = range(2)
"""The columns of `hands`, which has a row for each hand of a seat."""

View = tuple[Array, int, int]
"""What a counter has seen: the count before each place, and the tag and number face down."""


def bucket_at(counter: Counter, view: View, place: int) -> int:
    running, hidden_tag, hidden = view
    divisor = counter.divisors[np.uint64(min(place - hidden, len(counter.divisors) - 1))]
    count = (running[np.uint64(place)] - hidden_tag) * 52 / divisor + counter.offset
    whole = int(np.trunc(count) if counter.truncates else np.floor(count))
    return min(max(whole - counter.lowest, 0), len(counter.strategies) - 1)


def wishes_at(
    table: Table, counter: Counter, view: View, place: int, upcard: int, holding: int
) -> int:
    strategy = 0
    if table.goes_by_count[upcard, holding]:
        strategy = counter.strategies[bucket_at(counter, view, place)]
    return int(np.int64(table.wishes[strategy, upcard, holding]))


def play_seat(
    table: Table,
    counter: Counter,
    view: View,
    cards: Array,
    place: int,
    spot: tuple[int, int, int],
    actions: int,
    hands: Array,
) -> tuple[int, int]:
    """Play a spot (holding, its first card, upcard) out, starting with the highest of `actions`.

    Fills in `hands`, and returns the place of the next card and the number of hands.
    """
    holding, pair_card, upcard = spot
    count, done, origin = 1, 0, UNSPLIT
    if actions >= SURRENDER:
        hands[0, ENDING], hands[0, STAKE] = SURRENDERED, 1
        return place, count
    while True:
        if actions >= SPLIT:
            count += 1
            origin = FROM_ACES if pair_card == ACE else FROM_SPLIT
            holding = table.after[EMPTY, pair_card]
        elif actions != HIT:
            hands[done, STAKE] = 1
            if actions >= DOUBLE:
                holding, place, hands[done, STAKE] = (
                    table.after[holding, cards[place]],
                    place + 1,
                    2,
                )
            hands[done, ENDING] = table.endings[min(count - 1, 1), holding]
            done += 1
            if done == count:
                return place, count
            holding = table.after[EMPTY, pair_card]
        holding, place = table.after[holding, cards[place]], place + 1
        actions = wishes_at(table, counter, view, place, upcard, holding)
        actions &= table.allowed[origin, holding]
        if count == table.most_hands:
            actions &= DOUBLE | HIT


def is_live(hands: Array, count: int) -> bool:
    """Whether the dealer has to draw to settle any of these hands."""
    live = hands[0, ENDING] < BUST
    for hand in range(1, count):
        live |= hands[hand, ENDING] < BUST
    return bool(live)


def play_dealer(table: Table, cards: Array, place: int, holding: int) -> tuple[int, int]:
    """Returns the place of the next card, and the dealer's ending."""
    while not table.dealer_stands[holding]:
        holding, place = table.after[holding, cards[place]], place + 1
    return place, int(np.int64(table.endings[0, holding]))


def outcome_of(table: Table, hands: Array, count: int, dealers: int) -> int:
    outcome = EVEN + table.halves[1, hands[0, STAKE], hands[0, ENDING], np.uint64(dealers)]
    for hand in range(1, count):
        outcome += table.halves[0, hands[hand, STAKE], hands[hand, ENDING], dealers]
    return int(outcome)

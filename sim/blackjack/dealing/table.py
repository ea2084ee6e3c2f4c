"""The rules, the strategy and the count, written out as arrays for compiled code to look up."""

from typing import NamedTuple

import numpy as np

from sim.blackjack.actions import allowed_actions
from sim.blackjack.holdings import POINTS, Array, holdings
from sim.blackjack.rules import Rules, dealer_stands
from sim.blackjack.settling import (
    BLACKJACK,
    BUST,
    ENDINGS,
    endings_of_holdings,
    insurance_winnings,
    winnings,
)
from sim.blackjack.shoe import ACE, Shoe
from sim.errors import InputError

MOST_DECKS_DEALT = 1000
MOST_HANDS = 8
MOST_CARDS_A_HAND = 22
_LOOK_AHEAD = 3
_USUAL_LAYOUT = 1, 1

EVEN = 4 * MOST_HANDS + 2
"""A round's *outcome* is this plus its winnings in half bets."""

PAID_BLACKJACK = 2 * EVEN + 2
"""The outcome of a blackjack that is paid, which need not be a whole number of half bets."""

OUTCOMES = PAID_BLACKJACK + 1

MEMOS = len(POINTS) ** 5
"""One for each five cards."""


class Table(NamedTuple):
    layout: tuple[int, ...]
    """Read it with `layout_of`."""
    early_surrender: bool
    most_hands: int
    after: Array
    """[holding, card], as in Holdings. A bust stays a bust. Unsigned, so it indexes faster."""
    endings: Array
    """[whether split, holding]"""
    dealer_stands: Array
    """[holding]"""
    allowed: Array
    """[origin, holding]"""
    wishes: Array
    """[strategy, upcard, holding]. Index plays make one strategy for each run of counts."""
    goes_by_count: Array
    """[upcard, holding]: whether the strategies differ."""
    halves: Array
    """[whether first hand, stake, my ending, dealer's ending]: what it adds to the outcome."""
    insurance_halves: Array
    """[dealer's ending]"""
    seat_memos: Array
    """Filled in as rounds are played. The second half is for when the peek found a blackjack."""
    dealer_memos: Array


class Counter(NamedTuple):
    """Counts are clamped to a range, and a *bucket* is a count less the lowest."""

    tags: Array
    initial: int
    divisors: Array
    """[cards seen]: what 52 times the running count is divided by."""
    offset: float
    truncates: bool
    lowest: int
    strategies: Array
    """[bucket]: which of the table's strategies to play."""
    insures: Array
    """[bucket]"""
    may_insure: bool


def no_counter(*, insures: bool = False) -> Counter:
    tags, one = np.zeros(len(POINTS), np.int32), np.zeros(1, np.uint16)
    return Counter(tags, 0, np.ones(1), 0.0, False, 0, one, np.array([insures]), insures)


def layout_of(table: Table) -> tuple[int, ...]:
    """The number of seats, and of hole cards.

    The usual layout is stored as an empty tuple. That is a type of its own, so it gets a kernel
    of its own, in which both numbers are constants.
    """
    return (table.layout + _USUAL_LAYOUT)[:2]


def longest_round(table: Table) -> int:
    return (layout_of(table)[0] * table.most_hands + 1) * MOST_CARDS_A_HAND + _LOOK_AHEAD


def table_for(rules: Rules, strategies: list[Array], seats: int = 1) -> Table:
    """`strategies` are [holding, upcard] wishes."""
    held = holdings()
    hands = zip((held.counts @ POINTS).tolist(), (held.counts[:, ACE] > 0).tolist(), strict=True)
    stands = [dealer_stands(hard, has_ace, rules.hit_soft_17) for hard, has_ace in hands]

    halves = np.zeros((2, 3, len(ENDINGS), len(ENDINGS)), np.int16)
    for first, stake, mine, dealers in np.ndindex(halves.shape):
        halves[first, stake, mine, dealers] = 2 * winnings(rules, mine, dealers, stake, bool(first))
    halves[:, :, BLACKJACK, : BUST + 1] = PAID_BLACKJACK - EVEN
    wishes = np.zeros((len(strategies), len(POINTS), held.bust + 1), np.uint8)
    wishes[:, :, :-1] = [it.T for it in strategies]
    return Table(
        () if (seats, rules.peek) == _USUAL_LAYOUT else (seats, int(rules.peek)),
        rules.surrender == "early",
        rules.max_split_hands,
        np.pad(held.after, ((0, 1), (0, 0)), constant_values=held.bust).astype(np.uint16),
        np.array([endings_of_holdings(after_split=it) for it in (False, True)], np.uint8),
        np.array([*stands, True]),
        np.pad(allowed_actions(rules), ((0, 0), (0, 1))),
        wishes,
        (wishes != wishes[0]).any(axis=0),
        halves,
        np.array([2 * insurance_winnings(it) for it in ENDINGS], np.int16),
        np.zeros(2 * MEMOS, np.uint8),
        np.zeros(MEMOS, np.uint8),
    )


def chips_a_bet(rules: Rules) -> int:
    """The fewest parts to cut a bet into, for every outcome to be a whole number of them."""
    return int(np.lcm(2, rules.payout.denominator))


def chips_won(rules: Rules) -> list[int]:
    """For each outcome. The one just below PAID_BLACKJACK is a blackjack less lost insurance."""
    bet = chips_a_bet(rules)
    plain = [(outcome - EVEN) * bet // 2 for outcome in range(PAID_BLACKJACK - 1)]
    paid = winnings(rules, BLACKJACK, BUST)
    return [*plain, int((paid + insurance_winnings(BUST)) * bet), int(paid * bet)]


def pack_of(shoe: Shoe) -> Array:
    """The shoe's cards, in order."""
    if shoe.size > 52 * MOST_DECKS_DEALT:
        raise InputError(
            f"up to {MOST_DECKS_DEALT:,} decks can be dealt. Use infinite, or method exact.",
            "rules",
            "decks",
        )
    return np.array(shoe.cards(), np.uint8)

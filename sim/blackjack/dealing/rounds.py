"""Plays one round from a row of cards.

A round leaves the cards as they are. So a caller may shuffle only as many as a round usually
needs, and if it ran past them, shuffle on and play it again. The cards that it finally uses are
a fair draw, since a card that is not dealt changes nothing.

Processors guess badly whether a hand will hit. But five cards decide most hands, so how each
five played out is remembered, and looked up from then on without a branch. Threads share these
memos safely, since all would write the same.
"""

from typing import Any

import numpy as np

from sim.blackjack.actions import SURRENDER, UNSPLIT
from sim.blackjack.dealing.seat import (
    ENDING,
    STAKE,
    View,
    bucket_at,
    is_live,
    outcome_of,
    play_dealer,
    play_seat,
    wishes_at,
)
from sim.blackjack.dealing.table import MEMOS, Counter, Table, layout_of
from sim.blackjack.holdings import EMPTY, Array
from sim.blackjack.settling import BUST
from sim.blackjack.shoe import ACE, TEN

# A memo is one byte, or 0 if there is none: the cards drawn, whether doubled, and the ending.
_DRAWN, _DOUBLED_AT, _ENDING_AT = 3, 2, 3


def play_round(
    table: Table, counter: Counter, cards: Array, running: Array, start: int, hands: Array
) -> tuple[int, int]:
    """Returns the place of the next card, and the outcome for the last seat.

    The deal is a card to each seat, the upcard, a second card to each seat, and the hole card.
    With no hole card, the dealer's second card follows the players' draws.
    """
    seats, hidden = layout_of(table)
    upcard, hole = _at(cards, start + seats), _at(cards, start + 2 * seats + 1)
    place = dealt = start + 2 * seats + 1 + hidden
    view = running, _at(counter.tags, hole) * hidden, hidden
    is_over = (hidden > 0) & (min(upcard, hole) == ACE) & (max(upcard, hole) == TEN)

    live, count = False, 1
    for seat in range(start, start + seats):
        first, second = _at(cards, seat), _at(cards, seat + seats + 1)
        key = _key(upcard, first, second, _at(cards, place), _at(cards, place + 1))
        key += MEMOS * is_over
        memo = _at(table.seat_memos, key)
        if memo:
            place, count, live = place + (memo & _DRAWN), 1, live | (memo < BUST << _ENDING_AT)
            hands[0, ENDING], hands[0, STAKE] = memo >> _ENDING_AT, 1 + (memo >> _DOUBLED_AT & 1)
            continue
        before, holding = place, table.after[table.after[EMPTY, first], second]
        actions = _first_actions(table, counter, view, dealt, place, upcard, holding)
        actions &= SURRENDER if is_over else actions
        spot = holding, first, upcard
        place, count = play_seat(table, counter, view, cards, place, spot, actions, hands)
        live |= is_live(hands, count)
        is_short = count == 1 and place - before <= 2
        if is_short and not _went_by_count(table, cards, before, place, upcard, holding):
            doubled = hands[0, STAKE] - 1 << _DOUBLED_AT
            table.seat_memos[key] = hands[0, ENDING] << _ENDING_AT | doubled | place - before

    if not hidden:
        hole, place = _at(cards, place), place + 1
    # With no hand live the dealer draws nothing, and all that settles a hand is a blackjack.
    drawn, dealers = _dealer_draws(table, cards, place, upcard, hole)
    outcome = outcome_of(table, hands, count, dealers)
    if counter.may_insure and upcard == ACE and counter.insures[bucket_at(counter, view, dealt)]:
        outcome += table.insurance_halves[dealers]
    return place + drawn * live, outcome


def _at(array: Array, place: int) -> Any:
    """An unsigned index spares the test for a negative one. Sums of bytes need a wider type."""
    return np.int64(array[np.uint64(place)])


def _key(a: int, b: int, c: int, d: int, e: int) -> int:
    return (a * 10_000 + b * 1000 + c * 100) + (d * 10 + e)


def _first_actions(
    table: Table, counter: Counter, view: View, dealt: int, place: int, upcard: int, holding: int
) -> int:
    """An early surrender is decided before anyone draws, and all else in turn."""
    wishes = wishes_at(table, counter, view, place, upcard, holding)
    if table.early_surrender:
        early = wishes_at(table, counter, view, dealt, upcard, holding)
        wishes = wishes & ~SURRENDER | early & SURRENDER
    allowed: int = _at(table.allowed[UNSPLIT], holding)
    return wishes & allowed


def _went_by_count(
    table: Table, cards: Array, first: int, last: int, upcard: int, holding: int
) -> bool:
    """Whether an index play covers any holding on the way."""
    found = table.goes_by_count[upcard, holding]
    for place in range(first, last):
        holding = table.after[holding, cards[place]]
        found |= table.goes_by_count[upcard, holding]
    return bool(found)


def _dealer_draws(
    table: Table, cards: Array, place: int, upcard: int, hole: int
) -> tuple[int, int]:
    """How many cards the dealer would draw, and to what ending."""
    key = _key(upcard, hole, _at(cards, place), _at(cards, place + 1), _at(cards, place + 2))
    memo = _at(table.dealer_memos, key)
    if memo:
        return memo & _DRAWN, memo >> _ENDING_AT
    end, ending = play_dealer(table, cards, place, table.after[table.after[EMPTY, upcard], hole])
    if end - place <= 3:
        table.dealer_memos[key] = ending << _ENDING_AT | end - place
    return end - place, ending

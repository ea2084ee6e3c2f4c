"""Plays one round from a row of cards.

A round reads the cards and changes nothing. So a caller may shuffle only the cards that a round
usually needs, and if it ran past them, shuffle on and play it again: the cards that the round
finally uses are a fair draw, since it never acts on a card before dealing it.
"""

import numpy as np

from sim.blackjack.actions import DOUBLE, FROM_ACES, FROM_SPLIT, HIT, SPLIT, SURRENDER, UNSPLIT
from sim.blackjack.dealing.table import EVEN, Counter, Table
from sim.blackjack.holdings import EMPTY, Array
from sim.blackjack.settling import BLACKJACK, BUST, SURRENDERED
from sim.blackjack.shoe import ACE

_ENDING, _STAKE = range(2)


def bucket_of(counter: Counter, running: int, seen: int) -> int:
    divisor = counter.divisors[min(seen, len(counter.divisors) - 1)]
    count = running * 52 / divisor + counter.offset
    whole = int(np.trunc(count) if counter.truncates else np.floor(count))
    return min(max(whole - counter.lowest, 0), len(counter.strategies) - 1)


def play_seat(
    table: Table,
    counter: Counter,
    cards: Array,
    running: Array,
    place: int,
    hidden: tuple[int, int],
    upcard: int,
    holding: int,
    pair_card: int,
    actions: int,
    hands: Array,
) -> tuple[int, int]:
    """Play a holding out, starting with the highest of `actions`.

    `running[place]` is the count of the cards before `place`, and `hidden` is the tag and the
    number of those still face down. Each hand's ending and stake go in `hands`. Returns the
    place of the next card and the number of hands.
    """
    count, done, origin = 1, 0, UNSPLIT
    while True:
        ending, stake = SURRENDERED, 1
        if actions < SURRENDER:
            if actions >= SPLIT:
                count += 1
                origin = FROM_ACES if pair_card == ACE else FROM_SPLIT
                done -= 1
            elif actions >= DOUBLE:
                holding, place, stake = table.after[holding, cards[place]], place + 1, 2
            else:
                while actions:
                    holding, place = table.after[holding, cards[place]], place + 1
                    actions = wishes_for(table, counter, running, place, hidden, upcard, holding)
                    actions &= table.allowed[UNSPLIT, holding]
            ending = table.endings[int(count > 1), holding]
        if not SPLIT <= actions < SURRENDER:
            hands[done, _ENDING], hands[done, _STAKE] = ending, stake
        done += 1
        if done == count:
            return place, count
        holding, place = table.after[table.after[EMPTY, pair_card], cards[place]], place + 1
        actions = wishes_for(table, counter, running, place, hidden, upcard, holding)
        actions &= table.allowed[origin, holding]
        if count == table.most_hands:
            actions &= DOUBLE | HIT


def wishes_for(
    table: Table,
    counter: Counter,
    running: Array,
    place: int,
    hidden: tuple[int, int],
    upcard: int,
    holding: int,
) -> int:
    strategy = 0
    if counter.has_index_plays:
        bucket = bucket_of(counter, running[place] - hidden[0], place - hidden[1])
        strategy = counter.strategies[bucket]
    return int(table.wishes[strategy, upcard, holding])


def is_live(hands: Array, count: int) -> bool:
    """Whether the dealer has to draw to settle any of these hands."""
    live = hands[0, _ENDING] < BUST
    for hand in range(1, count):
        live |= hands[hand, _ENDING] < BUST
    return bool(live)


def play_dealer(table: Table, cards: Array, place: int, holding: int) -> tuple[int, int]:
    """Returns the place of the next card, and the dealer's last holding."""
    while not table.dealer_stands[holding]:
        holding, place = table.after[holding, cards[place]], place + 1
    return place, holding


def outcome_of(table: Table, hands: Array, count: int, dealers: int) -> int:
    outcome = EVEN + table.halves[1, hands[0, _STAKE], hands[0, _ENDING], dealers]
    for hand in range(1, count):
        outcome += table.halves[0, hands[hand, _STAKE], hands[hand, _ENDING], dealers]
    return int(outcome)


def play_round(
    table: Table, counter: Counter, cards: Array, running: Array, start: int, hands: Array
) -> tuple[int, int]:
    """Returns the place of the next card, and the outcome for the last seat.

    The deal is a card to each seat, the upcard, a second card to each seat, and the hole card.
    With no hole card, the dealer's second card follows the players' draws.
    """
    seats, upcard = table.seats, cards[start + table.seats]
    place, dealer, hidden = start + 2 * seats + 1, table.after[EMPTY, upcard], (0, 0)
    if table.peek:
        dealer, hidden = table.after[dealer, cards[place]], (int(counter.tags[cards[place]]), 1)
        place += 1
    dealt, is_over = place, table.endings[0, dealer] == BLACKJACK

    live, count = False, 1
    for seat in range(start, start + seats):
        holding = table.after[table.after[EMPTY, cards[seat]], cards[seat + seats + 1]]
        # An early surrender is offered before anyone draws, and all else in turn.
        actions = wishes_for(table, counter, running, place, hidden, upcard, holding)
        if table.early_surrender:
            early = wishes_for(table, counter, running, dealt, hidden, upcard, holding)
            actions = actions & ~SURRENDER | early & SURRENDER
        actions &= table.allowed[UNSPLIT, holding]
        if is_over:
            actions &= SURRENDER
        place, count = play_seat(
            table,
            counter,
            cards,
            running,
            place,
            hidden,
            upcard,
            holding,
            cards[seat],
            actions,
            hands,
        )
        live |= is_live(hands, count)

    if not table.peek:
        dealer, place = table.after[dealer, cards[place]], place + 1
    if live:
        place, dealer = play_dealer(table, cards, place, dealer)
    outcome = outcome_of(table, hands, count, table.endings[0, dealer])
    if upcard == ACE:
        bucket = bucket_of(counter, running[dealt] - hidden[0], dealt - hidden[1])
        outcome += counter.insures[bucket] * table.insurance_halves[table.endings[0, dealer]]
    return place, outcome

"""Who is paid what. The table game, the simulator and the exact solver all settle by this.

A hand's *ending* is its total, or one of the three values below.
"""

from fractions import Fraction

import numpy as np

from sim.blackjack.holdings import Array, holdings
from sim.blackjack.rules import Rules

BUST, BLACKJACK, SURRENDERED = 22, 23, 24
ENDINGS = range(SURRENDERED + 1)

_HALF = Fraction(1, 2)


def winnings(
    rules: Rules, mine: int, dealers: int, stake: int = 1, is_first: bool = True
) -> Fraction | int:
    """What a hand wins, in initial bets. Of split hands, the first holds the original bet."""
    if mine == SURRENDERED:
        return -1 if dealers == BLACKJACK and rules.surrender != "early" else -_HALF
    if mine == BLACKJACK:
        return 0 if dealers == BLACKJACK else rules.payout
    if dealers == BLACKJACK:
        return -stake if rules.blackjack_takes_all else -int(is_first)
    if mine == BUST:
        return -stake
    return stake if dealers == BUST else stake * ((mine > dealers) - (mine < dealers))


def insurance_winnings(dealers: int) -> Fraction | int:
    """Insurance stakes half the bet, at 2 to 1."""
    return 1 if dealers == BLACKJACK else -_HALF


def insurance_ev(blackjack: float) -> float:
    """Given the chance of a dealer blackjack."""
    return blackjack * insurance_winnings(BLACKJACK) + (1 - blackjack) * insurance_winnings(BUST)


def endings_of_holdings(*, after_split: bool) -> Array:
    """The ending of each holding that stands, and last of a bust."""
    held = holdings()
    blackjacks = held.is_blackjack & (not after_split)
    return np.append(np.where(blackjacks, BLACKJACK, held.total), BUST)

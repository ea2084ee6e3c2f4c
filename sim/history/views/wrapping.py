"""Cuts sessions into the rows of a sparkline, and works out the lines laid over them."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from sim.history.hand import Hand
from sim.history.money import CENT
from sim.history.sessions import Session


class Stretch(NamedTuple):
    """The part of a session that is drawn: its last hands."""

    session: Session
    start: int

    @property
    def hands(self) -> list[Hand]:
        return self.session.hands[self.start :]


class Scale(NamedTuple):
    low: int
    high: int
    step: int

    def share(self, amount: int) -> float:
        return (amount - self.low) / (self.high - self.low)


class Strip(NamedTuple):
    """One row. It has its own scale, since a stack can grow a hundredfold in a tournament."""

    first: int
    """How many of the session's hands come before it."""
    hands: Sequence[Hand]
    luck: Sequence[int]
    """The all-in luck so far, before each hand and after the last. Empty with no all-ins."""
    scale: Scale


def latest(sessions: Sequence[Session], across: int, most_rows: int) -> list[Stretch]:
    """As many of the last hands as fit into so many rows."""
    stretches: list[Stretch] = []
    for session in reversed(sessions):
        if not most_rows:
            break
        rows = math.ceil(len(session.hands) / across)
        stretches.append(Stretch(session, max(0, rows - most_rows) * across))
        most_rows -= min(rows, most_rows)
    return stretches[::-1]


def strips_of(stretch: Stretch, across: int) -> list[Strip]:
    session, start = stretch
    hands = stretch.hands
    luck = list(itertools.accumulate((hand.luck for hand in session.hands), initial=0))[start:]
    strips = []
    for at in range(0, len(hands), across):
        some, so_far = hands[at : at + across], luck[at : at + across + 1]
        amounts = [0]
        for hand, before, after in zip(some, so_far, so_far[1:], strict=False):
            end = hand.stack + hand.net
            amounts += (hand.stack, end, hand.stack - before, end - after)
        scale = _scale(min(amounts), max(amounts))
        strips.append(Strip(start + at, some, so_far if session.all_ins else [], scale))
    return strips


def _scale(low: int, high: int) -> Scale:
    """Round ends, at most five round steps apart."""
    steps = (digit * CENT * 10**power for power in itertools.count() for digit in (1, 2, 5))
    step = next(it for it in steps if -(-high // it) - low // it <= 5)
    return Scale(low // step * step, max(step, -(-high // step) * step), step)

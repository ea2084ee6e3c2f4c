"""The `dealer` kind: how the dealer's hand ends, by upcard."""

import itertools
import math
from fractions import Fraction
from functools import cache
from typing import NamedTuple, Self

import numpy as np
from pydantic import Field, model_validator

from sim.blackjack.rules import Rules, best_total, dealer_stands
from sim.blackjack.shoe import ACE, NAMES, TEN, UPCARDS, CardValues, Shoe
from sim.core.lanes import Word, how_many, minimum, negate, resize, select
from sim.core.program import Counts
from sim.core.sampling import LaneSampler, Step, bits_for, bound_input
from sim.engine.figures import Row, Tables, exactly
from sim.engine.kind import Kind, Layout
from sim.engine.scenario import Scenario, Switch
from sim.engine.tally import Tally
from sim.errors import InputError, notice, under

ENDINGS = ("17", "18", "19", "20", "21", "bust", "blackjack")
_BUST, _BLACKJACK = 5, 6
_STEPS_A_HAND = 6
"""About three cards, and as much again for the scattered tally."""


class DealerScenario(Scenario):
    rules: Rules = Field(default_factory=Rules)
    given_no_blackjack: Switch = False
    removed: CardValues = ()

    @property
    def shoe(self) -> Shoe:
        return Shoe.of(self.rules, self.removed)

    @model_validator(mode="after")
    def _check_shoe(self) -> Self:
        with under("removed"):
            shoe = self.shoe
            if shoe.is_infinite and self.removed:
                notice("Removing cards does not change an infinite shoe.")
            if shoe.points < 17:
                raise InputError("the cards left total less than 17. Remove fewer.")
        return self


def _ending(hard: Word, has_ace: Word, is_second_card: Word) -> Word:
    """The place in ENDINGS of a hand on which the dealer stands."""
    total = best_total(hard, has_ace)
    return select(is_second_card & (total == 21), _BLACKJACK, minimum(total - 17, _BUST))


class _Shape(NamedTuple):
    bits: int
    is_infinite: bool
    hit_soft_17: bool


def _draw_one_card(step: Step, shape: _Shape) -> None:
    """Each lane adds a card to its own hand, and starts afresh when the dealer stands."""
    # The shoe is sorted by value, and ends[v] is where the cards of value v end.
    fresh = step.values("ends", len(NAMES), shape.bits)
    carried = [] if shape.is_infinite else [step.carry(end, shape.bits) for end in fresh]
    ends: list[Word] = [*carried] or fresh
    upcard, hard, held, aces = (step.carry(0) for _ in range(4))

    # A position is drawn in the full shoe, and drawn again if that end of it has been dealt.
    position = step.draw_below("size", shape.bits)
    step.require(position < ends[TEN])
    drawn = step.valid
    card = how_many(position >= end for end in ends[:TEN])

    new_upcard = select(held == 0, card, upcard)
    new_hard, new_aces = hard + card + 1, aces + resize(card == ACE, 16)
    step.require(dealer_stands(new_hard, new_aces != 0, shape.hit_soft_17))
    ending = _ending(new_hard, new_aces != 0, held == 1)
    step.counter("endings", len(NAMES), len(ENDINGS)).add(new_upcard, ending)

    step.update(upcard, new_upcard)
    for kept, new in ((hard, new_hard), (held, held + 1), (aces, new_aces)):
        step.update(kept, select(step.valid, 0, select(drawn, new, kept)))
    for end, full in zip(carried, fresh, strict=False):
        shrunk = end - resize(drawn & negate(position >= end), shape.bits)
        step.update(end, select(step.valid, full, shrunk))


def _sampler(scenario: DealerScenario) -> LaneSampler:
    shoe = scenario.shoe
    shape = _Shape(bits_for(shoe.size), shoe.is_infinite, scenario.rules.hit_soft_17)
    inputs = {"size": bound_input(shoe.size), "ends": list(itertools.accumulate(shoe.counts))}
    return LaneSampler(_draw_one_card, shape, inputs, _STEPS_A_HAND)


class _Solver:
    """Recursion over the dealer's draws, one part for each upcard."""

    seconds = 0.04
    size = "every hand that the dealer can draw"

    def __init__(self, scenario: DealerScenario) -> None:
        self._shoe, self._hit_soft_17 = scenario.shoe, scenario.rules.hit_soft_17

    def prepare(self, backend: str) -> int:
        return len(NAMES)

    def solve(self, part: int) -> Counts:
        # Counting whole sequences of one length, longer than any hand, keeps to integers.
        longest = 13 if self._shoe.is_infinite else min(13, self._shoe.size)

        @cache
        def sequences(shoe: Shoe, hard: int, has_ace: bool, held: int) -> tuple[int, ...]:
            ways = [0] * len(ENDINGS)
            if dealer_stands(hard, has_ace, self._hit_soft_17):
                ending, unseen = _ending(hard, has_ace, held == 2), longest - held
                assert isinstance(ending, int)
                ways[ending] = (
                    shoe.size**unseen if shoe.is_infinite else math.perm(shoe.size, unseen)
                )
                return tuple(ways)
            for card in range(len(NAMES)) if held else [part]:
                if count := shoe.counts[card]:
                    after = shoe.without(card), hard + card + 1, has_ace or card == ACE, held + 1
                    ways = [
                        sofar + count * more
                        for sofar, more in zip(ways, sequences(*after), strict=True)
                    ]
            return tuple(ways)

        endings = np.zeros((len(NAMES), len(ENDINGS)), object)
        endings[part] = sequences(self._shoe, 0, False, 0)
        return {"endings": endings}


def _tables(scenario: DealerScenario, tally: Tally) -> Tables:
    endings, counts = tally.counts["endings"].copy(), scenario.shoe.counts
    if scenario.given_no_blackjack:
        endings[:, _BLACKJACK] = 0

    def row(upcard: str, seen: list[int]) -> Row:
        cells: Row = {
            name: tally.chance(hits, sum(seen)) for name, hits in zip(ENDINGS, seen, strict=True)
        }
        if scenario.given_no_blackjack or upcard not in ("10", "A", "all"):
            cells["blackjack"] = exactly(Fraction(0))
        cells["bust"] = cells.pop("bust")  # the last column
        return {"upcard": upcard, **cells}

    def can_show(card: int) -> bool:
        partner = {ACE: TEN, TEN: ACE}.get(card)
        always_blackjack = partner is not None and counts[partner] == sum(counts) - 1
        return counts[card] > 0 and not (scenario.given_no_blackjack and always_blackjack)

    upcards = filter(can_show, UPCARDS)
    rows = [row(NAMES[card], list(endings[card])) for card in upcards]
    return {"dealer": [*rows, row("all", list(endings.sum(axis=0)))]}


def _question(scenario: DealerScenario) -> str:
    rules = scenario.rules
    parts = [
        f"The dealer's final total with {rules.decks} deck{'s' * (rules.decks != 1)}",
        f"{'hitting' if rules.hit_soft_17 else 'standing on'} soft 17",
    ]
    parts += ["given no blackjack"] * scenario.given_no_blackjack
    parts += [f"without {' '.join(scenario.removed)}"] * bool(scenario.removed)
    return ", ".join(parts)


KIND = Kind(
    DealerScenario,
    _sampler,
    _Solver,
    _tables,
    _question,
    {"dealer": Layout(("upcard",), "bust", plot="heat")},
)

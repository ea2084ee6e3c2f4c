"""Counts each question by itself, since each can tell fewer cards apart than all together."""

import math
from collections.abc import Sequence

import numpy as np

from sim.core.program import Array, Counts
from sim.draw.exact import by_card, by_class
from sim.draw.exact.states import Budget, Outcomes
from sim.draw.plan import Plan
from sim.draw.scenario import DrawScenario
from sim.engine.kind import NoExactMethodError
from sim.errors import quote

PATIENCE = 2.0
"""Rough seconds that `method: auto` spends before it samples instead."""
LONGEST = 14.0
"""The same for a method that insists."""

_MOST_BITS = 12_000
"""Python refuses to print integers that are much longer."""


class Solver:
    """Counts as it is made, because only counting shows whether the states stay few enough."""

    def __init__(self, scenario: DrawScenario) -> None:
        plan, budget = scenario.plan, Budget(PATIENCE if scenario.method == "auto" else LONGEST)
        kept = _outcomes(plan, [plan.given], budget, "given")
        self._counts = {"given": _reduced(np.array([kept.get((it,), 0) for it in (0, 1)], object))}
        for number, (name, question) in enumerate(zip(scenario.ask, plan.questions, strict=True)):
            roots = [plan.given, question.top, question.bottom]
            lows = plan.terms[question.top].low, plan.terms[question.bottom].low
            cells = np.zeros(plan.cells(question), object)
            for (is_kept, top, bottom), weight in _outcomes(
                plan, roots, budget, quote(name)
            ).items():
                if is_kept:
                    cells[top - lows[0], bottom - lows[1]] = weight
            self._counts[f"answer{number}"] = _reduced(cells)
        self.seconds = max(budget.seconds, 1e-4)
        self.size = f"{budget.states:,} cases"

    def prepare(self, backend: str) -> int:
        return 1

    def solve(self, part: int) -> Counts:
        return self._counts


def _outcomes(plan: Plan, roots: Sequence[int], budget: Budget, name: str) -> Outcomes:
    scope = plan.scope(roots)
    classes = len(plan.classes(scope.columns))
    budget.reason = f"{name} tells {classes:,} sorts of card apart"
    if scope.is_ordered:
        budget.reason += " and depends on their order"
        return by_card.count(plan, scope, roots, budget)
    budget.reason += f" among {sum(pile.size for pile in scope.piles):,} dealt"
    return by_class.count(plan, scope, roots, budget)


def _reduced(weights: Array) -> Array:
    weights = weights // (math.gcd(*weights.flat) or 1)
    if int(weights.sum()).bit_length() > _MOST_BITS:
        raise NoExactMethodError("the exact fractions would run to thousands of digits.")
    return weights

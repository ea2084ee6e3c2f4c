"""The `blackjack` kind, as the engine sees it."""

import numpy as np

from sim.blackjack.chart import LEGEND, wishes_of
from sim.blackjack.exact import strategies
from sim.blackjack.game.sampling import GameSampler
from sim.blackjack.game.scenario import GameScenario
from sim.blackjack.game.tables import tables
from sim.core.program import Counts
from sim.engine.kind import Kind, Layout, NoExactMethodError


class _Solver:
    """Other seats change nothing: on average, their cards might as well be in the shoe."""

    size = "every hand that a player can hold"

    def __init__(self, scenario: GameScenario) -> None:
        if scenario.penetration:
            raise NoExactMethodError("a shoe dealt to a cut card has no exact answer.")
        self._scenario = scenario
        self.seconds = 0.08 * scenario.rules.max_split_hands

    def prepare(self, backend: str) -> int:
        return 1

    def solve(self, part: int) -> Counts:
        rules, strategy = self._scenario.rules, self._scenario.strategy
        if isinstance(strategy, dict):
            ev = strategies.ev_of(rules, wishes_of(strategy, rules))
        else:
            ev = (strategies.basic if strategy == "basic" else strategies.optimal)(rules).ev
        if self._scenario.insurance == "always":
            ev += strategies.insurance_ev(rules)
        return {"ev": np.array([ev])}


def _question(scenario: GameScenario) -> str:
    strategy, count = scenario.strategy, scenario.count
    parts = ["your chart" if isinstance(strategy, dict) else f"{strategy} strategy"]
    parts += [f"{scenario.seats} seats"] * (scenario.seats > 1)
    parts += [f"{100 * scenario.penetration:.4g}% dealt" if scenario.penetration else "fresh shoes"]
    if count:
        parts += [f"the {count} count" if isinstance(count, str) else "your own count"]
    return f"Blackjack with {', '.join(parts)}: {scenario.rules.describe()}"


LAYOUTS = {
    "summary": Layout((), "ev"),
    "results": Layout(("result",), "probability", plot="histogram"),
    "true_counts": Layout(("true_count",), "ev", plot="line"),
    "chart": Layout(("hand",), "hand", most_rows=54, legend=LEGEND),
}
KIND = Kind(GameScenario, GameSampler, _Solver, tables, _question, LAYOUTS)

"""The result of a run, as programs see it."""

import platform
from typing import Any

import numpy as np

from sim.engine.figures import Figure
from sim.engine.study import Outcome
from sim.version import FORMAT, STREAM, VERSION


class Result:
    """The tables of a run. `print` draws them, and `to_dict` gives them as plain data."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints and result.json holds."""
        outcome, scenario = self._outcome, self._outcome.scenario
        is_sampled = scenario.method != "exact"
        return {
            "format": FORMAT,
            "scenario": scenario.model_dump(mode="json"),
            "method": scenario.method,
            "trials": outcome.trials if is_sampled else None,
            "seed": scenario.seed if is_sampled else None,
            "seconds": round(outcome.seconds, 6),
            "versions": {
                "cardsim": VERSION,
                "stream": STREAM,
                "python": platform.python_version(),
                "numpy": np.__version__,
            },
            "tables": {
                name: [
                    {key: it.to_dict() if isinstance(it, Figure) else it for key, it in row.items()}
                    for row in rows
                ]
                for name, rows in outcome.tables.items()
            },
        }

    def __repr__(self) -> str:
        import io

        from sim.report.console import Screen
        from sim.report.terminal import draw

        text = io.StringIO()
        draw(self._outcome, Screen(text))
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

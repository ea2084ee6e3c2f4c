"""cardsim: Monte Carlo odds for card games, with exact answers to check them against."""

from typing import TYPE_CHECKING

from sim.api import compare, equity, rank, read_history, run
from sim.errors import InputError, InputWarning
from sim.version import VERSION

if TYPE_CHECKING:
    from sim.report.result import Result

__all__ = [
    "InputError",
    "InputWarning",
    "Result",
    "compare",
    "equity",
    "rank",
    "read_history",
    "run",
]
__version__ = VERSION


def __getattr__(name: str) -> object:
    if name == "Result":  # imported late, with NumPy, so that `sim --help` starts at once
        from sim.report.result import Result

        return Result
    raise AttributeError(f"module 'sim' has no attribute {name!r}")

"""Cuts a job into tasks, and gathers what they return into a tally."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Protocol

from sim.core.program import Counts, added
from sim.engine.kind import Sampler, Solver
from sim.engine.tally import Tally


class Piece(NamedTuple):
    """What a task returns."""

    counts: Counts
    trials: int = 0
    shards: int = 1


Task = Callable[[], Piece]

_TASK_SECONDS = 0.1
"""Long enough to hide joblib's overhead, short enough for a prompt Ctrl-C."""

_MOST_SHARDS_A_TASK = 256
"""Keeps a task's 64-bit counts far from overflow."""


class Work(Protocol):
    tally: Tally
    seconds: float
    share_done: float

    def tasks(self, jobs: int) -> Iterator[Task]: ...

    def absorb(self, piece: Piece) -> None:
        """Take the result of the next task, in the order that `tasks` gave them."""


class Solving:
    def __init__(self, solver: Solver, backend: str) -> None:
        self.tally, self.seconds, self.share_done = Tally(exact=True), solver.seconds, 0.0
        self._solver, self._parts = solver, solver.prepare(backend)

    def tasks(self, jobs: int) -> Iterator[Task]:
        return (partial(_solve, self._solver, part) for part in range(self._parts))

    def absorb(self, piece: Piece) -> None:
        self.tally.add(piece.counts)
        self.share_done += 1 / self._parts


class Sampling:
    """Deals `trials` trials, or stops sooner once `shortfall(tally)` falls below 1.

    The shortfall is tested only on fixed prefixes of the shards, and shards past the stopping
    point are discarded. So where a run stops does not depend on the number of jobs.
    """

    def __init__(
        self,
        sampler: Sampler,
        backend: str,
        seed: int,
        trials: int,
        *,
        likely_trials: int,
        shortfall: Callable[[Tally], float] | None = None,
    ) -> None:
        sampler.prepare(backend, likely_trials)
        self.tally, self.share_done = Tally(exact=False), 0.0
        self.seconds = sampler.seconds(likely_trials)
        self._sampler, self._seed, self._trials, self._shortfall = sampler, seed, trials, shortfall
        self._shards = -(-trials // sampler.shard_trials)
        self._next_test = 1 if shortfall else self._shards
        self._needed = float(trials)
        self._shards_done, self._stopped = 0, False

    def tasks(self, jobs: int) -> Iterator[Task]:
        shard_seconds = self._sampler.seconds(self._sampler.shard_trials)
        usual = min(_MOST_SHARDS_A_TASK, math.ceil(_TASK_SECONDS / shard_seconds))
        first, test = 0, self._next_test
        while first < self._shards and not self._stopped:
            # Tasks shrink towards the end, so that all cores finish together.
            size = max(1, min(usual, (self._shards - first) // (2 * jobs)))
            end = min(first + size, test)
            yield partial(_sample, self._sampler, self._seed, range(first, end), self._trials)
            first, test = end, _test_after(test) if end == test else test

    def absorb(self, piece: Piece) -> None:
        if self._stopped:
            return
        self.tally.add(piece.counts, piece.trials)
        self._shards_done += piece.shards
        if self._shortfall and self._shards_done == self._next_test:
            self._next_test = _test_after(self._next_test)
            shortfall = self._shortfall(self.tally)
            self._stopped = shortfall < 1
            self._needed = min(self._trials, self.tally.trials * shortfall**2)
        self.share_done = 1.0 if self._stopped else min(1.0, self.tally.trials / self._needed)


def _test_after(shards: int) -> int:
    """Tests thin out as a run grows, at a cost of at most a sixteenth more trials."""
    return shards + max(1, shards // 16)


def _solve(solver: Solver, part: int) -> Piece:
    return Piece(solver.solve(part))


def _sample(sampler: Sampler, seed: int, shards: range, run_trials: int) -> Piece:
    counts: Counts = {}
    dealt = 0
    for shard in shards:
        trials = min(sampler.shard_trials, run_trials - shard * sampler.shard_trials)
        more = sampler.sample(seed, shard, trials)
        dealt += int(more.pop("trials").sum()) if "trials" in more else trials
        counts = added(counts, more)
    return Piece(counts, dealt, len(shards))

"""Cuts a job into tasks, and gathers what they return into a tally."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Protocol

from sim.core.program import Counts, added
from sim.engine.kind import Sampler, Solver
from sim.engine.tally import Tally

Task = Callable[[], tuple[Counts, int]]
"""Returns counts and the number of trials in them."""

_TASK_SECONDS = 0.1
"""Long enough to hide joblib's overhead, short enough for a prompt Ctrl-C."""

_MOST_SHARDS_A_TASK = 256
"""Keeps a task's 64-bit counts far from overflow."""


class Work(Protocol):
    tally: Tally
    seconds: float
    share_done: float

    def tasks(self, jobs: int) -> Iterator[Task]: ...

    def absorb(self, counts: Counts, trials: int) -> None:
        """Take the result of the next task, in the order that `tasks` gave them."""


class Solving:
    def __init__(self, solver: Solver, backend: str) -> None:
        self.tally, self.seconds, self.share_done = Tally(exact=True), solver.seconds, 0.0
        self._solver, self._parts = solver, solver.prepare(backend)

    def tasks(self, jobs: int) -> Iterator[Task]:
        return (partial(_solve, self._solver, part) for part in range(self._parts))

    def absorb(self, counts: Counts, trials: int) -> None:
        self.tally.add(counts)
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
        self._stopped = False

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

    def absorb(self, counts: Counts, trials: int) -> None:
        if self._stopped:
            return
        self.tally.add(counts, trials)
        if self._shortfall and self.tally.trials >= self._next_test * self._sampler.shard_trials:
            self._next_test = _test_after(self._next_test)
            shortfall = self._shortfall(self.tally)
            self._stopped = shortfall < 1
            self._needed = min(self._trials, self.tally.trials * shortfall**2)
        self.share_done = 1.0 if self._stopped else min(1.0, self.tally.trials / self._needed)


def _test_after(shards: int) -> int:
    """Tests thin out as a run grows, at a cost of at most a sixteenth more trials."""
    return shards + max(1, shards // 16)


def _solve(solver: Solver, part: int) -> tuple[Counts, int]:
    return solver.solve(part), 0


def _sample(sampler: Sampler, seed: int, shards: range, run_trials: int) -> tuple[Counts, int]:
    counts: Counts = {}
    dealt = 0
    for shard in shards:
        trials = min(sampler.shard_trials, run_trials - shard * sampler.shard_trials)
        counts = added(counts, sampler.sample(seed, shard, trials))
        dealt += trials
    return counts, dealt

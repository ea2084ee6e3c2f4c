"""Cuts a job into tasks, and gathers what they return into a tally."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple, Protocol

from sim.core.program import Counts, added
from sim.core.sampling import LaneSampler
from sim.engine.kind import Sampler, Solver
from sim.engine.tally import Tally

_MOST_SHARDS_A_TASK = 1024
"""Keeps a task's 64-bit counts from overflowing."""


class Piece(NamedTuple):
    """What a task returns."""

    counts: Counts
    trials: int = 0
    shards: int = 1


Task = Callable[[], Piece]


class Prefix(NamedTuple):
    """The tally of the first so many shards. It is replaced whole, so Ctrl-C cannot tear it."""

    shards: int
    tally: Tally

    def plus(self, piece: Piece) -> "Prefix":
        tally = Tally(self.tally.exact, self.tally.trials, self.tally.counts)
        tally.add(piece.counts, piece.trials)
        return Prefix(self.shards + piece.shards, tally)


class Work(Protocol):
    seconds: float
    done: Prefix

    @property
    def share_done(self) -> float: ...

    def tasks(self, jobs: int, seconds: float) -> Iterator[Task]:
        """What is left to do, in tasks of about so many seconds."""

    def absorb(self, piece: Piece) -> None:
        """Take the result of the next task, in the order that `tasks` gave them."""


class Solving:
    """An exact count, whose parts play the role of shards."""

    def __init__(self, solver: Solver, backend: str) -> None:
        self._solver, self.seconds = solver, solver.seconds
        self.parts = solver.prepare("cpu" if backend == "gpu" else backend)
        self.done = Prefix(0, Tally(exact=True))

    @property
    def share_done(self) -> float:
        return self.done.shards / self.parts

    def tasks(self, jobs: int, seconds: float) -> Iterator[Task]:
        size = max(
            1, min(int(seconds * self.parts / (self.seconds or 1)), self.parts // (4 * jobs))
        )
        for first in range(self.done.shards, self.parts, size):
            yield partial(_solve, self._solver, range(first, min(first + size, self.parts)))

    def absorb(self, piece: Piece) -> None:
        self.done = self.done.plus(piece)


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
        self.seconds = sampler.seconds(likely_trials)
        self.shard_trials = sampler.shard_trials
        self.whole_shards, self._rest = divmod(trials, self.shard_trials)
        self.done = self.kept = Prefix(0, Tally(exact=False))
        """`kept` leaves out a short last shard, which a longer run would have to deal again."""
        self._sampler, self._seed, self._trials, self._shortfall = sampler, seed, trials, shortfall
        self._needed, self._stopped = float(trials), False

    @property
    def share_done(self) -> float:
        return 1.0 if self._stopped else min(1.0, self.done.tally.trials / self._needed)

    def is_met_by(self, kept: Prefix) -> bool:
        return bool(self._shortfall and kept.shards and self._shortfall(kept.tally) < 1)

    def resume(self, kept: Prefix) -> None:
        self.done = self.kept = kept
        self._test()

    def tasks(self, jobs: int, seconds: float) -> Iterator[Task]:
        deal = partial(_sample, self._sampler, self._seed)
        usual = math.ceil(seconds / self._sampler.seconds(self.shard_trials))
        first = self.kept.shards
        while first < self.whole_shards and not self._stopped:
            # Tasks shrink towards the end, so that all cores finish together.
            size = min(usual, _MOST_SHARDS_A_TASK, (self.whole_shards - first) // (2 * jobs))
            end = first + max(1, size)
            if self._shortfall:
                end = min(end, _first_test_from(first + 1))
            yield partial(deal, range(first, end), self.shard_trials)
            first = end
        if self._rest and not self._stopped:
            yield partial(deal, range(first, first + 1), self._rest)

    def absorb(self, piece: Piece) -> None:
        if self._stopped:
            return
        self.done = self.done.plus(piece)
        if self.done.shards <= self.whole_shards:
            self.kept = self.done
            self._test()

    def _test(self) -> None:
        shards, tally = self.kept
        if self._shortfall and shards == _first_test_from(shards):
            shortfall = self._shortfall(tally)
            self._stopped = shortfall < 1
            self._needed = max(1, min(self._trials, tally.trials * shortfall**2))


def _first_test_from(shards: int) -> int:
    """Tests thin out as a run grows, at a cost of at most a sixteenth more trials."""
    test = 1
    while test < shards:
        test += max(1, test // 16)
    return test


def _solve(solver: Solver, parts: range) -> Piece:
    tally = Tally(exact=True)
    for part in parts:
        tally.add(solver.solve(part))
    return Piece(tally.counts, 0, len(parts))


def _sample(sampler: Sampler, seed: int, shards: range, trials: int) -> Piece:
    """`trials` trials from each of the shards."""
    if isinstance(sampler, LaneSampler):  # a GPU needs many shards in one launch
        return Piece(sampler.sample_shards(seed, shards, trials), trials * len(shards), len(shards))
    counts: Counts = {}
    dealt = 0
    for shard in shards:
        more = sampler.sample(seed, shard, trials)
        dealt += int(more.pop("trials").sum()) if "trials" in more else trials
        counts = added(counts, more)
    return Piece(counts, dealt, len(shards))

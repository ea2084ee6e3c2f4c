"""Runs a recorded step on the random streams of a shard.

A shard is STREAMS streams, and its trial t belongs to stream t mod STREAMS. Each stream takes
steps until it has finished its quota of trials. A step that meets a biased word or an illegal
deal counts for nothing, and only that stream takes an extra step. Hardware merely tiles this
layout, so every backend gives the same counts.
"""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from sim.core import backends, generator
from sim.core.lanes import Lanes, Word, high_product, lift, resize
from sim.core.program import Counts, Program, Trace

STREAMS = 4096
SHARD_TRIALS = 256 * STREAMS

_WORST_REJECTION = 0.006
"""Past this share of biased words, a fresh word costs less than the wasted steps."""

_MANY_STEPS = 64

_CALL_SECONDS = 0.05
"""The most work for one call of a kernel. Ctrl-C is seen only between calls."""


class Step(Trace):
    """One attempt by every stream to finish a trial."""

    def __init__(self) -> None:
        super().__init__()
        key, trials = self.values("shard", 2, bits=64)
        stream = Lanes("stream", 64)
        self._start = [self.carry(word, 32) for word in generator.first_state(key, stream)]
        self._state: generator.State = tuple(self._start)
        self._spare_half: Word | None = None
        later_streams = (STREAMS - 1) - (stream & (STREAMS - 1))
        self._quota = self.carry(resize((trials + later_streams) >> STREAMS.bit_length() - 1, 16))
        self.valid: Word = True
        """Set where everything required so far holds."""

    def require(self, flag: Word) -> None:
        """Count this step as a finished trial only where `flag` is set."""
        self.valid &= flag

    def word(self, bits: int = 16) -> Word:
        """16 or 32 fresh random bits."""
        if bits == 16 and self._spare_half is not None:
            half, self._spare_half = self._spare_half, None
            return half
        word, self._state = generator.advance(self._state)
        if bits == 16:
            self._spare_half = resize(word >> 16, 16)
        return resize(word, bits)

    def draw(self, bounds: Sequence[int]) -> list[Word]:
        """An independent, exactly uniform number below each bound (at most 65,536).

        A word times the bound has the number in its upper half, and its lower half can feed the
        next draw. Rejecting a last lower half below 2^16 mod the product of the bounds leaves
        each outcome with the same number of words (Lemire's method, batched).
        """
        numbers: list[Word] = []
        for batch in _share_words(bounds):
            word = self.word()
            for bound in batch:
                numbers.append(word if bound == 1 << 16 else high_product(word, bound))
                word *= bound
            self.require(word >= (1 << 16) % math.prod(batch))
        return numbers

    def draw_below(self, name: str, bits: int) -> Word:
        """An exactly uniform number below a bound that `bound_input` supplies at run time."""
        bound, biased = self.values(name, 2, bits)
        word = self.word(bits)
        self.require(word * bound >= biased)
        return high_product(word, bound)

    def build(self) -> Program:
        for current, following in zip(self._start, self._state, strict=True):
            self.update(current, following)
        counted = lift(self.valid & (self._quota != 0), 1)
        left = self._quota - resize(counted, 16)
        self.update(self._quota, left)
        return self._build(counted, left != 0, is_grid=False)


def bits_for(bound: int) -> int:
    """The narrowest word that `draw_below` can use for this bound without much waste."""
    return 16 if bound < 1 << 16 and (1 << 16) % bound <= 1 << 10 else 32


def bound_input(bound: int) -> list[int]:
    return [bound, (1 << bits_for(bound)) % bound]


def _share_words(bounds: Sequence[int]) -> list[list[int]]:
    batches: list[list[int]] = []
    for bound in bounds:
        product = math.prod(batches[-1]) * bound if batches else math.inf
        if (1 << 16) % product <= _WORST_REJECTION * (1 << 16):
            batches[-1].append(bound)
        else:
            batches.append([bound])
    return batches


class LaneSampler(backends.Job):
    """Deals shards by `rules(step, shape)`."""

    trace = Step

    def __init__(
        self,
        rules: Callable[[Step, Any], None],
        shape: Hashable,
        inputs: Mapping[str, object],
        steps_a_trial: float = 1,
    ) -> None:
        super().__init__(rules, shape, inputs)
        self._inputs = self._program.arrange({**inputs, "shard": [0, 0]})
        self._steps_a_trial = steps_a_trial
        # Where a trial takes many steps, a smaller shard keeps checkpoints and progress coming.
        halvings = int(steps_a_trial / _MANY_STEPS).bit_length()
        self.shard_trials = max(2 * STREAMS, SHARD_TRIALS >> halvings)

    def seconds(self, trials: int) -> float:
        return self._seconds(
            trials * self._steps_a_trial, "gpu" if self._backend == "gpu" else "cpu"
        )

    def prepare(self, backend: str, trials: int) -> None:
        self._choose(backend, max(trials, STREAMS) * self._steps_a_trial)

    def sample(self, seed: int, shard: int, trials: int) -> Counts:
        return self.sample_shards(seed, range(shard, shard + 1), trials)

    def sample_shards(self, seed: int, shards: range, trials: int) -> Counts:
        """The counts of `trials` trials from each of some consecutive shards."""
        program, run = self._program, self._runner()
        inputs = program.arrange({**self._inputs, "shard": [generator.key_of(seed), trials]})
        output = program.new_output()
        streams = STREAMS * len(shards) if self._backend == "gpu" else STREAMS
        while self._backend == "cpu" and streams > backends.WIDEST:
            if self.seconds(trials) * streams / STREAMS <= _CALL_SECONDS:
                break
            streams //= 2
        for first in range(shards.start * STREAMS, shards.stop * STREAMS, streams):
            if first % STREAMS < trials:
                run(first, streams, inputs, output)
        return program.split(output)

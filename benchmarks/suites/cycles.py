"""How near the kernels come to the processor's limit on vector instructions (x86 only).

One chain of dependent vector additions takes a cycle for each, which gives the clock. Eight
independent chains give the most vector instructions that the processor finishes in a cycle.
"""

import re

from benchmarks.harness import Line, median_seconds, one_core
from sim.config.source import Source
from sim.core import llvm
from sim.core.lanes import total
from sim.core.sampling import SHARD_TRIALS, LaneSampler

LINKS = 4096
SHARDS = 40


def chains(step, count):
    plus, flip = step.values("operands", 2)
    starts = [step.carry(number) for number in range(count)]
    values = list(starts)
    for _ in range(LINKS // count // 8):
        values = [(value + plus) ^ flip for value in values]
    for start, value in zip(starts, values, strict=True):
        step.update(start, value)
    step.counter("sum", 1).add(0, amount=total(values))


def vector_instructions(sampler):
    """Arithmetic instructions in the step loop. Plain loads and stores have their own units."""
    blocks = re.split(r"^\.LBB", llvm.assembly(sampler._program, llvm.host()), flags=re.M)
    loop = max(blocks[1:], key=len)
    return len(re.findall(r"^\s+(?:v(?!mov\w+\s[^{\n]*$|pbroadcast|zeroupper)|k)", loop, re.M))


def measure():
    spots = {"AhKh v QsQd": ["AhKh", "QsQd"], "six random hands": ["random"] * 6}
    samplers = [LaneSampler(chains, count, {"operands": [3, 5]}) for count in (1, 8)]
    for players in spots.values():
        study = Source({"kind": "equity", "players": players}).study()
        samplers.append(study.kind.sampler(study.scenario))
    for sampler in samplers:
        sampler.prepare("cpu", SHARD_TRIALS)
    with one_core():
        times = median_seconds(
            *(lambda it=it: it.sample_shards(1, range(SHARDS), SHARD_TRIALS) for it in samplers)
        )

    trials = SHARDS * SHARD_TRIALS
    steps, links = trials / llvm.host().lanes, LINKS // 4
    hertz = steps * links / times[0]
    most_a_cycle = times[0] / times[1]
    for work, sampler, seconds in zip(spots, samplers[2:], times[2:], strict=True):
        cycles = seconds * hertz / trials
        count = vector_instructions(sampler)
        least = count / llvm.host().lanes / most_a_cycle
        rate = f"{most_a_cycle:.1f} a cycle at {hertz / 1e9:.1f} GHz"
        limit = f"limit {least:.1f}: {count} instructions a step, {rate}"
        yield Line(f"cycles a trial, {work}", f"{cycles:.1f}", limit, cycles / least)

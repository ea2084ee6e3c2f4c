"""Every operation, on every backend, against Python's own integers."""

import platform

import numpy as np
import pytest

from sim.core import arrays, bits, llvm
from sim.core.grid import Cell, Columns
from sim.core.lanes import bit, high_product, maximum, minimum, popcount, resize, select

OPERATIONS = [
    lambda a, b: a + b,
    lambda a, b: a - b,
    lambda a, b: 7 - a,
    lambda a, b: a * b,
    lambda a, b: a & ~b,
    lambda a, b: (a | b) ^ 0x1234,
    lambda a, b: a << 3,
    lambda a, b: a >> (b & 15),
    lambda a, b: select(a < b, a, 5),
    lambda a, b: select((a >= b) & (a != 0) | (b == 1), 1, b),
    lambda a, b: (a & 7) + resize((b >> 13) >= (a & 7), 16) + resize((a >> 1) < (b >> 1), 16),
    minimum,
    maximum,
    high_product,
    lambda a, b: popcount(a),
    lambda a, b: bit(a & 15),
    lambda a, b: resize(a, 32) * resize(b, 32) >> 9,
    lambda a, b: resize(a <= b, 16),
]
EDGES = [0, 1, 2, 0x7FFF, 0x8000, 0xFFFF]
PAIRS = [(a, b) for a in EDGES for b in EDGES] + np.random.default_rng(1).integers(
    0, 1 << 16, (65, 2)
).tolist()


def runners():
    yield "numpy", lambda program: lambda *args: arrays.run(program, *args)
    yield "this processor", lambda program: llvm.Kernel(program, llvm.host())
    if platform.machine() in ("x86_64", "AMD64"):
        yield "sse2", lambda program: llvm.Kernel(program, llvm.Processor("x86-64", ""))
    if llvm.host().has("avx2"):
        yield "avx2", lambda program: llvm.Kernel(program, llvm.Processor("x86-64", "+avx2"))


@pytest.mark.parametrize("make", dict(runners()).values(), ids=list(dict(runners())))
def test_lanes_compute_what_integers_do(make):
    cell = Cell()
    place, a, b = cell.column(3)
    results = cell.counter("results", len(OPERATIONS), len(PAIRS))
    for number, operation in enumerate(OPERATIONS):
        results.add(number, place, amount=resize(operation(a, b), 16))
    cell.counter("sum", 1).add(0, when=a > b, amount=cell.table("squares")[a & 7])
    program = cell.build()

    columns = Columns(np.column_stack([np.arange(len(PAIRS)), PAIRS]))
    inputs = {"columns": columns.blocks, "column_count": [columns.count], "weights": [1]}
    output = program.new_output()
    make(program)(0, 1, program.arrange({**inputs, "squares": np.arange(8) ** 2}), output)
    counts = program.split(output)
    assert counts["results"].tolist() == [
        [it(a, b) & 0xFFFF for a, b in PAIRS] for it in OPERATIONS
    ]
    assert counts["sum"][0] == sum((a & 7) ** 2 for a, b in PAIRS if a > b)


def test_lanes_refuse_to_steer_a_branch_or_mix_widths():
    (a,) = Cell().column(1)
    with pytest.raises(TypeError, match="branch"):
        bool(a > 1)
    with pytest.raises(TypeError, match="resize"):
        a + resize(a, 32)


def test_bit_tricks_on_every_mask_of_ranks():
    for mask in range(1 << 13):
        ones = [1 << place for place in range(13) if mask >> place & 1]
        assert bits.keep_lowest(mask, 3) == sum(ones[:3])
        assert bits.keep_highest(mask, 2) == sum(ones[-2:])
        assert bits.drop_lowest_but_one(mask, 2) == sum(ones[2:] or ones[-1:])

"""Turns recorded lane operations into a program that a backend can run.

Every program is two nested loops. The outer one visits tiles of random streams (`sampling`) or
the rows of a grid (`grid`). The inner one takes steps until no lane wants another, and adds to
named counters as it goes.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim.core.lanes import Lanes, Word, lift, resize

Array = NDArray[Any]
Inputs = Mapping[str, Array]
Counts = dict[str, Array]


def added(counts: Counts, more: Counts) -> Counts:
    return counts | {name: counts.get(name, 0) + array for name, array in more.items()}


class Level(IntEnum):
    """How often a value changes, which is how deep in the loops it is computed."""

    FIXED = 0
    OUTER = 1
    STEP = 2


_SOURCES = {"stream": Level.OUTER, "row": Level.OUTER} | dict.fromkeys(
    ("carried", "column", "position"), Level.STEP
)


class Instruction(NamedTuple):
    op: str
    bits: int
    args: tuple[int, ...]
    detail: Any
    level: Level


class Carry(NamedTuple):
    """A value kept from step to step, as the numbers of three instructions."""

    current: int
    first: int
    following: int


class Addition(NamedTuple):
    """Where `when` is set, add `amount` (or 1) to output cell `offset + cell`."""

    offset: int
    cell: int | None
    when: int
    amount: int | None


@dataclass(frozen=True, eq=False)
class Program:
    instructions: tuple[Instruction, ...]
    carries: tuple[Carry, ...]
    additions: tuple[Addition, ...]
    again: int
    inputs: Mapping[str, int]
    """The width in bits of each input array."""
    counters: Mapping[str, tuple[int, ...]]
    """The shape of each counter, in output order."""
    is_grid: bool

    @cached_property
    def step_size(self) -> int:
        """Operations in one step: a measure of cost that is the same on every machine."""
        return sum(instruction.level == Level.STEP for instruction in self.instructions)

    def ceilings(self) -> list[int]:
        """For each instruction, a number that its value cannot exceed."""
        most: list[int] = []
        for op, bits, args, detail, _ in self.instructions:
            limits, ceiling = [most[arg] for arg in args], (1 << bits) - 1
            match op:
                case "constant":
                    ceiling = detail
                case "add":
                    ceiling = min(ceiling, sum(limits))
                case "and" | "min" | "resize":
                    ceiling = min(ceiling, *limits)
                case "max" | "select":
                    ceiling = max(limits[-2:])
                case "mulhi":
                    ceiling = math.prod(limits) >> bits
                case "shr" if self.instructions[args[1]].op == "constant":
                    ceiling = limits[0] >> limits[1]
            most.append(ceiling)
        return most

    def arrange(self, inputs: Mapping[str, object]) -> Inputs:
        """The inputs in the order, width and memory layout that a backend expects."""
        return {
            name: np.ascontiguousarray(inputs[name], dtype=f"uint{bits}")
            for name, bits in self.inputs.items()
        }

    def new_output(self) -> Array:
        return np.zeros(sum(map(math.prod, self.counters.values())), np.int64)

    def split(self, output: Array) -> Counts:
        counts, start = {}, 0
        for name, shape in self.counters.items():
            end = start + math.prod(shape)
            counts[name], start = output[start:end].reshape(shape), end
        return counts


@dataclass(frozen=True)
class Table:
    """An input array. Its contents can change from run to run without a new compilation."""

    name: str
    bits: int

    def __getitem__(self, index: Word) -> Lanes:
        """The entry at `index`, which must lie inside the array in every lane."""
        if isinstance(index, Lanes):
            return Lanes("gather", self.bits, lift(resize(index, 32), 32), detail=self.name)
        return Lanes("entry", self.bits, detail=(self.name, index))


class Trace:
    """Collects the inputs, carried values and counters of a program while its rules run."""

    def __init__(self) -> None:
        self._inputs: dict[str, int] = {}
        self._counters: dict[str, tuple[int, ...]] = {}
        self._carries: dict[int, tuple[Lanes, Lanes, Lanes]] = {}
        self._additions: list[tuple[int, Word, Word, Word | None]] = []

    def table(self, name: str, bits: int = 16) -> Table:
        self._inputs[name] = bits
        return Table(name, bits)

    def values(self, name: str, count: int, bits: int = 16) -> list[Word]:
        """The entries of a short input array."""
        table = self.table(name, bits)
        return [table[index] for index in range(count)]

    def carry(self, first: Word, bits: int = 16) -> Lanes:
        """A value that starts as `first` and from then on is what `update` last gave it."""
        current = Lanes("carried", bits, detail=len(self._carries))
        self._carries[current.serial] = (current, lift(first, bits), current)
        return current

    def update(self, current: Lanes, following: Word) -> None:
        _, first, _ = self._carries[current.serial]
        self._carries[current.serial] = (current, first, lift(following, current.bits))

    def counter(self, name: str, *shape: int) -> Counter:
        offset = sum(map(math.prod, self._counters.values()))
        self._counters[name] = shape
        return Counter(self._additions, offset, shape)

    def _build(self, counted: Word, again: Word, *, is_grid: bool) -> Program:
        """The program that counts only where `counted` and steps while any lane is `again`."""
        additions = [
            (
                offset + (0 if isinstance(cell, Lanes) else cell),
                cell if isinstance(cell, Lanes) else None,
                lift(when & counted, 1),
                None if amount is None else lift(amount, getattr(amount, "bits", 16)),
            )
            for offset, cell, when, amount in self._additions
        ]
        again = lift(again, 1)
        roots = [again, *(lanes for carry in self._carries.values() for lanes in carry)]
        roots += [lanes for _, *used in additions for lanes in used if lanes is not None]
        instructions, numbers = _in_order(roots)

        def number(lanes: Lanes | None) -> int | None:
            return None if lanes is None else numbers[lanes.serial]

        return Program(
            instructions,
            tuple(Carry(*(numbers[x.serial] for x in carry)) for carry in self._carries.values()),
            tuple(
                Addition(offset, number(cell), numbers[when.serial], number(amount))
                for offset, cell, when, amount in additions
            ),
            numbers[again.serial],
            self._inputs,
            self._counters,
            is_grid,
        )


@dataclass(frozen=True)
class Counter:
    """An array of integers that a program adds to."""

    _additions: list[tuple[int, Word, Word, Word | None]]
    _offset: int
    shape: tuple[int, ...]

    def add(self, *index: Word, when: Word = True, amount: Word | None = None) -> None:
        """Add 1, or `amount`, at `index`, which must be in range wherever `when` is set.

        An index of plain integers costs one vector addition. One that differs between lanes
        costs a scalar addition for each lane where `when` is set.
        """
        bits = 16 if math.prod(self.shape) <= 1 << 16 else 32
        offset = self._offset
        cell: Word = 0
        for axis, position in zip(range(len(self.shape)), index, strict=True):
            stride = math.prod(self.shape[axis + 1 :])
            if isinstance(position, Lanes):
                cell += resize(position, bits) * stride
            else:
                offset += position * stride
        self._additions.append((offset, cell, when, amount))


def _in_order(roots: list[Lanes]) -> tuple[tuple[Instruction, ...], dict[int, int]]:
    """What the roots depend on, each computed once, and the number of each by its serial."""
    needed: dict[int, Lanes] = {}
    waiting = list(roots)
    while waiting:
        lanes = waiting.pop()
        if lanes.serial not in needed:
            needed[lanes.serial] = lanes
            waiting += lanes.args

    instructions: list[Instruction] = []
    numbers: dict[int, int] = {}
    seen: dict[Hashable, int] = {}
    for serial, lanes in sorted(needed.items()):
        args = tuple(numbers[arg.serial] for arg in lanes.args)
        key = (lanes.op, lanes.bits, args, lanes.detail)
        if key not in seen:
            seen[key] = len(instructions)
            levels = (instructions[arg].level for arg in args)
            level = max(levels, default=_SOURCES.get(lanes.op, Level.FIXED))
            instructions.append(Instruction(*key, level))
        numbers[serial] = seen[key]
    return tuple(instructions), numbers

"""Chooses between running a program on NumPy arrays and compiling it."""

import threading
from collections.abc import Callable
from functools import partial
from weakref import WeakKeyDictionary, WeakSet

from sim.core import arrays
from sim.core.program import Array, Inputs, Program

BACKENDS = ("auto", "numpy", "cpu")

WIDEST = 32
"""The most lanes that compiled code works on at once."""

Runner = Callable[[int, int, Inputs, Array], None]
"""Adds the counts of (first stream, number of streams or rows, inputs) to an output."""

# Seconds on a modest processor. They are constants so that choices made from them, such as
# `method: auto`, come out the same everywhere.
_COMPILED_OPERATION = 1.2e-11
_NUMPY_OPERATION = 8e-10
_START_COMPILER = 0.1
_COMPILE_INSTRUCTION = 1.5e-4

_kernels: WeakKeyDictionary[Program, Runner] = WeakKeyDictionary()
_asked_before: WeakSet[Program] = WeakSet()
_compiling = threading.Lock()


def compiled_seconds(operations: float) -> float:
    return operations * _COMPILED_OPERATION


def should_compile(program: Program, backend: str, operations: float) -> bool:
    """`auto` compiles a job that would take NumPy longer, and any program that comes back."""
    if backend != "auto":
        return backend == "cpu"
    if program in _asked_before or program in _kernels:
        return True
    _asked_before.add(program)
    compiling = _START_COMPILER + _COMPILE_INSTRUCTION * len(program.instructions)
    return operations * _NUMPY_OPERATION > compiling


def runner(program: Program, *, compiled: bool) -> Runner:
    if not compiled:
        return partial(arrays.run, program)
    with _compiling:
        if program not in _kernels:
            from sim.core import llvm

            _kernels[program] = llvm.Kernel(program, llvm.host())
        return _kernels[program]

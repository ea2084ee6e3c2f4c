"""Runs a sampling program on an NVIDIA GPU, through CuPy."""

from importlib import import_module
from typing import Any

import numpy as np

from sim.core import cuda
from sim.core.program import Array, Inputs, Program
from sim.errors import InputError


def device() -> Any:
    """CuPy, once it is known to have a GPU."""
    try:
        cupy = import_module("cupy")
    except ImportError:
        raise InputError(
            "backend: gpu needs CuPy and an NVIDIA GPU. Install cardsim's gpu extra, or use cpu."
        ) from None
    try:
        count = cupy.cuda.runtime.getDeviceCount()
    except RuntimeError:  # no driver, or none new enough
        count = 0
    if not count:
        raise InputError("backend: no NVIDIA GPU with a working driver was found. Use auto or cpu.")
    return cupy


class Kernel:
    def __init__(self, program: Program) -> None:
        self._cupy = device()
        self._kernel = self._cupy.RawKernel(cuda.source(program), "deal")

    def __call__(self, first: int, count: int, inputs: Inputs, output: Array) -> None:
        cupy = self._cupy
        counts = cupy.zeros(len(output), np.int64)
        arguments = (np.uint64(first), *map(cupy.asarray, inputs.values()), counts)
        self._kernel((count // cuda.THREADS,), (cuda.THREADS,), arguments)
        output += cupy.asnumpy(counts)

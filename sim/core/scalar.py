"""Compiles scalar kernels with Numba, for work that has loops and branches of its own."""

import hashlib
import threading
import types
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from sim.errors import InputError

_compiling = threading.Lock()


def refuse_numpy(backend: str, work: str) -> None:
    """For work that runs only as a scalar kernel."""
    if backend == "numpy":
        raise InputError(f"backend: {work} runs only as compiled code. Use auto or cpu.")


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """`function` as machine code that releases the GIL, kept on disk where that is possible."""
    with _compiling:
        return _compile(function)


@cache
def _compile(function: Callable[..., Any]) -> Callable[..., Any]:
    import numba

    # Numba notices edits only to a kernel's own file. The name is part of its cache key, so a
    # digest of every source file in the name makes any edit or upgrade refresh the cache.
    renamed = types.FunctionType(function.__code__, function.__globals__)
    renamed.__qualname__ = f"{function.__qualname__}_{_source_digest()}"
    kernel: Callable[..., Any]
    try:
        kernel = numba.njit(renamed, nogil=True, cache=True)
    except RuntimeError:  # no folder is writable
        kernel = numba.njit(renamed, nogil=True)
    return kernel


@cache
def _source_digest() -> str:
    digest = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]

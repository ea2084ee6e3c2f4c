"""A stand-in for CuPy that compiles the generated CUDA C for the host and runs each thread."""

import ctypes
import re
import subprocess
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np

CUDA_ON_THE_HOST = """
#define __global__
#define __shared__ static thread_local
static thread_local struct { unsigned x; } blockIdx, threadIdx, blockDim{1};
static void __syncthreads() {}
static void atomicAdd(unsigned long long* cell, unsigned long long amount) { *cell += amount; }
static unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
#define __popc __builtin_popcount
#define __popcll __builtin_popcountll
"""


class RawKernel:
    """Blocks have one thread here, so a barrier has nothing to wait for."""

    def __init__(self, code, name):
        parameters = re.search(rf"void {name}\((.*)\)", code)[1]
        arguments = ", ".join(it.split()[-1] for it in parameters.split(","))
        launch = f"""extern "C" void launch(u64 threads, {parameters}) {{
            for (blockIdx.x = 0; blockIdx.x < threads; blockIdx.x++) {name}({arguments}); }}"""
        with tempfile.TemporaryDirectory() as folder:
            library = Path(folder, "kernel.so")
            command = ["c++", "-O1", "-shared", "-fPIC", "-x", "c++", "-", "-o", library]
            subprocess.run(command, input=CUDA_ON_THE_HOST + code + launch, text=True, check=True)
            self.launch = ctypes.CDLL(str(library)).launch

    def __call__(self, grid, block, arguments):
        first, *arrays = arguments
        numbers = map(ctypes.c_uint64, (grid[0] * block[0], int(first)))
        self.launch(*numbers, *(ctypes.c_void_p(array.ctypes.data) for array in arrays))


def cupy(devices=1):
    runtime = SimpleNamespace(getDeviceCount=lambda: devices)
    arrays = {"zeros": np.zeros, "asarray": np.array, "asnumpy": np.array}
    return SimpleNamespace(RawKernel=RawKernel, cuda=SimpleNamespace(runtime=runtime), **arrays)

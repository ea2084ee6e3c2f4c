import os
import subprocess
import sys
from pathlib import Path

import sim

KERNEL = """
from callee import step
from sim.core.scalar import compiled

def kernel(x):
    return step(x) * 2

print(compiled(kernel)(1))
"""


def test_a_kernel_compiles_once_and_again_when_a_callee_changes(tmp_path):
    paths = {"PYTHONPATH": str(Path(sim.__file__).parents[1]), "NUMBA_CACHE_DIR": str(tmp_path)}

    def run(step):
        (tmp_path / "callee.py").write_text(f"def step(x):\n    return x + {step}\n")
        command = [sys.executable, "-B", tmp_path / "kernel.py"]
        done = subprocess.run(command, env=os.environ | paths, capture_output=True, text=True)
        return done.stdout.strip(), done.stderr.count("Compiling")

    (tmp_path / "kernel.py").write_text(KERNEL)
    assert [run(1), run(1), run(2)] == [("4", 1), ("4", 0), ("6", 1)]

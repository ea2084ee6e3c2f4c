"""The generated GPU kernel against the CPU: on a real GPU if there is one, else on the host."""

import os
import shutil
import sys

import pytest

import sim
from sim.core import gpu
from sim.poker.games import GAMES
from tests.core import host_gpu
from tests.helpers import tables


@pytest.fixture
def _gpu(monkeypatch):
    try:
        gpu.device()
    except sim.InputError:
        if not shutil.which("c++") and not os.environ.get("CI"):
            pytest.skip("there is neither a GPU nor a C++ compiler")
        monkeypatch.setitem(sys.modules, "cupy", host_gpu.cupy())


SCENARIOS = [
    {"kind": "equity", "game": game, "players": ["AsKs", "Qh", "random"]} for game in GAMES
]
SCENARIOS += [
    {"kind": "equity", "players": ["AhKh", "QsQd"], "trials": 5_300_001},
    {"kind": "equity", "players": ["QQ+,AK:0.37", "random:0.5,AA", "22+"], "by": ["hand", "flop"]},
    {
        "kind": "equity",
        "players": ["QQ+,AK"] * 5,
        "board": "2c7d9h",
        "by": ["next-card", "category"],
    },
    {"kind": "hands", "cards": 7, "wheel": False},
    {"kind": "dealer", "rules": {"decks": 2000}},
]


@pytest.mark.usefixtures("_gpu")
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_the_gpu_kernel_gives_the_cpus_tables(scenario):
    scenario = {"trials": 30_011, "seed": 9, **scenario}
    assert tables(scenario, backend="gpu", jobs=1) == tables(scenario, backend="cpu")


@pytest.mark.parametrize(
    ("cupy", "message"), [(None, "needs CuPy"), (host_gpu.cupy(0), "no NVIDIA GPU")]
)
def test_with_no_gpu_asking_for_one_is_an_error_and_auto_uses_the_cpu(monkeypatch, cupy, message):
    monkeypatch.setitem(sys.modules, "cupy", cupy)
    with pytest.raises(sim.InputError, match=message):
        sim.equity("AhKh", "QsQd", backend="gpu")
    assert sim.equity("AhKh", "QsQd", trials=10**6).to_dict()["trials"] == 10**6

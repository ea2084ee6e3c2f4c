"""More cores, a Dask cluster on this machine, and a GPU if there is one."""

import os
import sys

import distributed

import sim
from benchmarks.harness import Line, median_seconds
from sim.core import gpu
from sim.engine.cluster import on_cluster
from tests.cluster import local_cluster

HEADS_UP = ["AhKh", "QsQd"]
CLUSTER_SECONDS = 20


def deal(trials, players=HEADS_UP, **options):
    return sim.equity(*players, trials=trials, seed=1, **options).to_dict()["tables"]


def rate(trials, seconds):
    return f"{trials / seconds / 1e6:,.0f} M/s"


def measure():
    cores, trials = os.cpu_count(), 400_000_000
    counts = sorted({cores, *(2**power for power in range(cores.bit_length()))})
    times = median_seconds(
        *(lambda jobs=jobs: deal(trials * jobs, jobs=jobs) for jobs in counts), warm_ups=1
    )
    for jobs, seconds in zip(counts[1:], times[1:], strict=True):
        shown = rate(trials * jobs, seconds), f"one core {rate(trials, times[0])}"
        yield Line(f"AhKh v QsQd on {jobs} cores", *shown, jobs * times[0] / seconds)
    yield cluster(int(CLUSTER_SECONDS * 2 * trials / times[0]))
    yield from on_gpu()


def cluster(trials):
    tables = []

    def remotely(count):
        with on_cluster(address):
            return deal(count)

    with local_cluster(2) as (address, _), distributed.Client(address) as client:
        client.wait_for_workers(2)
        remotely(10**9)
        seconds, local_seconds = median_seconds(
            lambda: tables.append(remotely(trials)),
            lambda: tables.append(deal(trials, jobs=2)),
            rounds=3,
            warm_ups=0,
        )
    if any(it != tables[0] for it in tables):
        raise SystemExit("the cluster's tables differ from the local ones")
    shown = rate(trials, seconds), f"two local threads {rate(trials, local_seconds)}"
    return Line(
        f"a {seconds:.0f}-second job on two Dask workers", *shown, local_seconds / seconds, 0.85
    )


def on_gpu():
    try:
        gpu.device()
    except sim.InputError:
        print("There is no GPU, so its rows are left out.", file=sys.stderr)
        return
    trials = 10**10
    for work, players in (("AhKh v QsQd", HEADS_UP), ("six random hands", ["random"] * 6)):
        if deal(10**8, players, backend="gpu") != deal(10**8, players, backend="cpu"):
            raise SystemExit(f"{work}: the GPU's tables differ from the CPU's")
        there, here = median_seconds(
            lambda it=players: deal(trials, it, backend="gpu", jobs=1),
            lambda it=players: deal(trials // 100, it, jobs=1),
        )
        shown = rate(trials, there), f"one core {rate(trials // 100, here)}"
        yield Line(f"{work} on the GPU", *shown, 100 * here / there)

"""Spreads the tasks of one or more jobs over cores or machines, through joblib."""

import itertools
import sys
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing

from sim.engine.progress import Progress
from sim.engine.work import Piece, Task, Work

_WORTH_THREADS = 0.05
"""Seconds of work below which starting joblib would only add to the wait."""

# A task must be long enough to hide the cost of handing it out. Here it must also be short
# enough for a prompt Ctrl-C.
_LOCAL_TASK_SECONDS = 0.1
_REMOTE_TASK_SECONDS = 1.5

Done = tuple[int, Piece]


def complete(
    works: Sequence[Work], jobs: int | None, name: str, after_task: Callable[[], None] | None = None
) -> None:
    """Finish every work. `jobs` of None means all cores, or what joblib is configured for."""
    seconds = sum(work.seconds for work in works)
    is_small = jobs == 1 or (jobs is None and seconds < _WORTH_THREADS)
    results = _inline(works) if is_small and runs_here() else _through_joblib(works, jobs)
    seconds_done = sum(work.seconds * work.share_done for work in works)
    trials_done = sum(work.done.tally.trials for work in works)
    with closing(Progress(name)) as progress, closing(results):
        for index, piece in results:
            work = works[index]
            before = work.share_done
            work.absorb(piece)
            if after_task:
                after_task()
            seconds_done += work.seconds * (work.share_done - before)
            trials_done += piece.trials
            note = f"{trials_done:,} trials" if piece.trials else "counting exactly"
            progress.show(min(1.0, seconds_done / seconds) if seconds else 1.0, note)


def runs_here() -> bool:
    """False inside a `joblib.parallel_config` that asks for processes or a cluster."""
    if "joblib" not in sys.modules:
        return True
    backend, _ = sys.modules["joblib"].parallel.get_active_backend(prefer="threads")
    return getattr(backend, "uses_threads", False)


def _numbered(works: Sequence[Work], jobs: int, seconds: float) -> Iterator[tuple[int, Task]]:
    return ((index, task) for index, work in enumerate(works) for task in work.tasks(jobs, seconds))


def _do(index: int, task: Task) -> Done:
    return index, task()


def _inline(works: Sequence[Work]) -> Generator[Done]:
    return (_do(*numbered) for numbered in _numbered(works, 1, _LOCAL_TASK_SECONDS))


def _through_joblib(works: Sequence[Work], jobs: int | None) -> Generator[Done]:
    import joblib

    backend, configured = joblib.parallel.get_active_backend()
    jobs = joblib.effective_n_jobs(jobs or configured or -1)
    seconds = _LOCAL_TASK_SECONDS
    if not runs_here():
        seconds, jobs = _REMOTE_TASK_SECONDS, max(jobs, 2)  # joblib keeps one job in this process
    calls = (joblib.delayed(_do)(*numbered) for numbered in _numbered(works, jobs, seconds))
    if not backend.supports_return_generator:
        while batch := list(itertools.islice(calls, 4 * jobs)):
            yield from joblib.Parallel(jobs)(batch)
        return

    # Kernels release the GIL, so threads scale, and they share one compilation.
    pool = joblib.Parallel(
        jobs, prefer="threads", return_as="generator", batch_size=1, pre_dispatch="3*n_jobs"
    )
    results = pool(calls)
    try:
        for result in results:  # noqa: UP028 (yield from would close it before the filter is on)
            yield result
    finally:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # joblib remarks on tasks that Ctrl-C left unused
            results.close()

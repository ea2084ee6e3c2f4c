"""Spreads the tasks of one or more jobs over the cores."""

import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from sim.engine.progress import Progress
from sim.engine.work import Piece, Task, Work

_WORTH_THREADS = 0.05
"""Seconds of work below which starting joblib would only add to the wait."""

Done = tuple[int, Piece]


def complete(works: Sequence[Work], jobs: int | None, name: str) -> None:
    """Fill the tally of every work. `jobs` of None means all cores."""
    seconds = sum(work.seconds for work in works)
    inline = jobs == 1 or (jobs is None and seconds < _WORTH_THREADS)
    results = _inline(works) if inline else _through_joblib(works, jobs)
    seconds_done, trials_done = 0.0, 0
    with closing(Progress(name)) as progress, closing(results):
        for index, piece in results:
            work = works[index]
            before = work.share_done
            work.absorb(piece)
            seconds_done += work.seconds * (work.share_done - before)
            trials_done += piece.trials
            note = f"{trials_done:,} trials" if piece.trials else "counting exactly"
            progress.show(min(1.0, seconds_done / seconds) if seconds else 1.0, note)


def _numbered(works: Sequence[Work], jobs: int) -> Iterator[tuple[int, Task]]:
    return ((index, task) for index, work in enumerate(works) for task in work.tasks(jobs))


def _do(index: int, task: Task) -> Done:
    return index, task()


def _inline(works: Sequence[Work]) -> Generator[Done]:
    return (_do(*numbered) for numbered in _numbered(works, 1))


def _through_joblib(works: Sequence[Work], jobs: int | None) -> Generator[Done]:
    import joblib

    jobs = jobs or joblib.cpu_count()
    # Kernels release the GIL, so threads scale, and they share one compilation.
    pool = joblib.Parallel(jobs, prefer="threads", return_as="generator", batch_size=1)
    results = pool(joblib.delayed(_do)(*numbered) for numbered in _numbered(works, jobs))
    try:
        for result in results:  # noqa: UP028 (yield from would close it before the filter is on)
            yield result
    finally:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # joblib remarks on tasks that Ctrl-C left unused
            results.close()

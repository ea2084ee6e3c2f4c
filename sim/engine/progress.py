"""A progress bar that costs a quick job nothing, not even an import."""

import time
from typing import Any

_QUIET_SECONDS = 0.7


class Progress:
    """Shows on stderr, when that is a terminal, once a job has proved long."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._started = time.monotonic()
        self._bar: Any = None

    def show(self, share: float, note: str) -> None:
        if self._bar is None:
            if time.monotonic() - self._started < _QUIET_SECONDS:
                return
            from tqdm import tqdm

            self._bar = tqdm(
                desc="".join(filter(str.isprintable, self._name[:30])),
                total=1.0,
                initial=share,
                postfix=note,
                miniters=0,
                disable=None,
                leave=False,
                dynamic_ncols=True,
                bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}",
            )
        self._bar.set_postfix_str(note, refresh=False)
        self._bar.update(share - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

"""Keeps the tallies of a run on disk, so that it can be resumed or extended.

A checkpoint is JSON: the scenario, and for each job the tally of a prefix of its whole shards. A
digest of all that tells a damaged file from a sound one.
"""

import hashlib
import json
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sim.engine.scenario import Scenario
from sim.engine.tally import Tally
from sim.engine.work import Prefix, Sampling, Solving
from sim.errors import InputError, notice
from sim.version import CHECKPOINT, STREAM, VERSION

INTERVAL_SECONDS = 2.0

_MAY_CHANGE = ("trials", "precision", "name", "expect", "format")
_WAY_OUT = "Run without --resume to start again, or choose another folder with --out."


class Checkpoint:
    def __init__(self, path: Path, write: Callable[[bytes], None], *, resume: bool) -> None:
        """`write` must replace the file at `path` whole or not at all."""
        self._path, self._write = path, write
        self._stored = self._read() if resume else None
        self._may_replace = resume
        self._due = time.monotonic() + INTERVAL_SECONDS
        self._has_warned = False
        self.is_saved = False

    def inherited(self, scenario: Scenario) -> dict[str, object]:
        """What the stored run settled and the scenario leaves open."""
        if self._stored is None:
            return {}
        stored = self._stored["scenario"]
        settings = {"seed": stored["seed"]} if scenario.seed is None else {}
        if not (scenario.trials or scenario.precision):
            settings |= {key: stored[key] for key in ("trials", "precision")}
        return settings

    def attach(
        self, scenario: Scenario, solving: Sequence[Solving], sampling: Sequence[Sampling]
    ) -> None:
        """Follow these jobs from now on, and bring them up to the stored state."""
        self._scenario = scenario.model_dump(mode="json")
        self._solving, self._sampling = solving, sampling
        if (stored := self._stored) is None:
            return
        for key, value in self._scenario.items():
            if key not in _MAY_CHANGE and stored["scenario"].get(key, value) != value:
                raise self._refusal(f"is from another scenario: {key} differs")
        if sampling and stored["stream"] != STREAM:
            notice(
                f"{self._path} was dealt by stream version {stored['stream']} and this cardsim has "
                f"{STREAM}. The run goes on, but its digits will differ from an unbroken run's."
            )
        for work, entry in zip(sampling, stored["sampling"], strict=True):
            if entry["shards"] > work.whole_shards:
                raise self._refusal(
                    f"already holds {entry['trials']:,} trials, more than are asked for"
                )
            kept = _prefix(entry, exact=False)
            if stored["scenario"]["precision"] != scenario.precision and work.is_met_by(kept):
                raise self._refusal("is already more precise than is asked for")
            work.resume(kept)
        for job, entry in zip(solving, stored["solving"], strict=True):
            # How an exact count is cut into parts may change between versions.
            if (stored["cardsim"], entry["parts"]) == (VERSION, job.parts):
                job.done = _prefix(entry, exact=True)

    def save_if_due(self) -> None:
        if time.monotonic() >= self._due:
            self.save()

    def save(self, *, is_finished: bool = False) -> None:
        started = time.monotonic()
        body = {
            "format": CHECKPOINT,
            "cardsim": VERSION,
            "stream": STREAM,
            "finished": is_finished,
            "scenario": self._scenario,
            "sampling": [
                _entry(it.kept) | {"shard_trials": it.shard_trials} for it in self._sampling
            ],
            "solving": [_entry(it.done) | {"parts": it.parts} for it in self._solving],
        }
        try:
            self._set_aside_unfinished()
            self._write(json.dumps({**body, "digest": _digest(body)}).encode())
            self.is_saved = True
        except (InputError, OSError) as error:
            if not self._has_warned:
                notice(f"The checkpoint is not up to date: {error}")
            self._has_warned = True
        now = time.monotonic()
        self._due = now + max(INTERVAL_SECONDS, 20 * (now - started))

    def _set_aside_unfinished(self) -> None:
        """A run that forgot --resume must not destroy the one before it."""
        if not self._may_replace and self._path.exists():
            with self._path.open("rb") as file:
                is_finished = b'"finished": true' in file.read(200)
            if not is_finished:
                aside = self._path.replace(self._path.with_suffix(".previous.json"))
                notice(f"An unfinished run was here. Its checkpoint is now {aside}.")
        self._may_replace = True

    def _read(self) -> dict[str, Any] | None:
        try:
            stored: dict[str, Any] = json.loads(self._path.read_bytes())
            is_newer = stored["format"] > CHECKPOINT
            is_sound = is_newer or stored.pop("digest") == _digest(stored)
        except FileNotFoundError:
            notice(f"There is no {self._path} to resume, so the run starts from the beginning.")
            return None
        except OSError as error:
            raise self._refusal(f"cannot be read ({error.strerror})") from None
        except (ValueError, KeyError, TypeError, RecursionError):
            raise self._refusal("is damaged") from None
        if is_newer:
            raise InputError(f"{self._path} is from a newer cardsim. Upgrade to resume it.")
        if not is_sound:
            raise self._refusal("is damaged")
        return stored

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{self._path} {cause}. {_WAY_OUT}")


def _digest(body: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


def _entry(prefix: Prefix) -> dict[str, Any]:
    counts = {
        name: {"shape": array.shape, "values": array.ravel().tolist()}
        for name, array in prefix.tally.counts.items()
    }
    return {"shards": prefix.shards, "trials": prefix.tally.trials, "counts": counts}


def _prefix(entry: dict[str, Any], *, exact: bool) -> Prefix:
    counts = {
        name: np.array(stored["values"], object).reshape(stored["shape"])
        for name, stored in entry["counts"].items()
    }
    return Prefix(entry["shards"], Tally(exact, entry["trials"], counts))

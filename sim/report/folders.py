"""Writes result folders, whole or not at all."""

import contextlib
import json
import os
import re
import secrets
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from sim.errors import InputError, notice
from sim.report.formats import RESULT

CHECKPOINT = "checkpoint.json"

_TEMPORARY = ".cardsim-tmp"
_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def folder_name(name: str) -> str:
    """One harmless path component for a scenario's name."""
    safe = re.sub(r"[^\w.+-]+", "-", unicodedata.normalize("NFC", name))
    safe = safe.strip(".-").encode()[:120].decode(errors="ignore").rstrip(".-") or "run"
    return f"run-{safe}" if _RESERVED_ON_WINDOWS.match(safe) else safe


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make sure, before the work starts, that `folder` can be written and by this run alone.

    Folders that were made for it are removed again if they stay empty.
    """
    made = [it for it in (folder, *folder.parents) if not os.path.lexists(it)]
    if folder.is_symlink():
        raise InputError(f"{folder} is a link, which could lead anywhere. Use another name.")
    with contextlib.ExitStack() as undo:
        for empty in reversed(made):
            undo.callback(_remove_if_empty, empty)
        with _naming_failures(folder):
            folder.mkdir(parents=True, exist_ok=True)
            try:
                undo.callback(os.close, _lock(folder))
            except (BlockingIOError, FileExistsError):
                undo.pop_all()
                raise InputError(
                    f"another run is writing to {folder}. Wait for it, or use another --out."
                ) from None
            _temporary(folder / "probe").touch()
            for left_over in folder.glob(f".*{_TEMPORARY}"):
                left_over.unlink()
        yield


def _remove_if_empty(folder: Path) -> None:
    with contextlib.suppress(OSError):
        folder.rmdir()


def _lock(folder: Path) -> int:
    """A descriptor that holds the folder until it is closed or the process dies."""
    if sys.platform == "win32":
        return os.open(folder / ".lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise
    except OSError:
        notice(f"{folder} is on a file system with no locks. Start only one run in it at a time.")
    return descriptor


def write_files(folder: Path, files: Mapping[str, bytes | Iterable[bytes]]) -> None:
    """Replace the files of an earlier run, but only once all the new ones are on disk.

    A large file can come in pieces.
    """
    staged = {name: _temporary(folder / name) for name in files}
    earlier = _files_of_earlier_run(folder) if RESULT in files else []
    with _naming_failures(folder):
        try:
            for name, path in staged.items():
                with path.open("xb") as file:
                    data = files[name]
                    file.writelines([data] if isinstance(data, bytes) else data)
                    file.flush()
                    os.fsync(file.fileno())
            for name, path in staged.items():
                path.replace(folder / name)
        finally:
            for path in staged.values():
                path.unlink(missing_ok=True)
        for path in folder.iterdir():
            if path.name in earlier and path.name not in files:
                path.unlink()


def write_checkpoint(folder: Path, data: bytes) -> None:
    write_files(folder, {CHECKPOINT: data})


def _temporary(path: Path) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}{_TEMPORARY}")


def _files_of_earlier_run(folder: Path) -> list[str]:
    """Other objects are dropped as they are read, since a history's tables can be very large."""
    try:
        text = (folder / RESULT).read_bytes()
        return list(json.loads(text, object_hook=lambda it: it if "files" in it else None)["files"])
    except (OSError, ValueError, TypeError, RecursionError):
        return []


@contextlib.contextmanager
def _naming_failures(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write to {folder} ({error.strerror}). Choose another folder with --out."
        ) from None

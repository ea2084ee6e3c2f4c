"""Writes result folders, whole or not at all."""

import contextlib
import json
import os
import re
import secrets
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from sim.errors import InputError
from sim.report.formats import RESULT

_RESERVED_ON_WINDOWS = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")


def folder_name(name: str) -> str:
    """One harmless path component for a scenario's name."""
    safe = re.sub(r"[^\w.+-]+", "-", unicodedata.normalize("NFC", name))
    safe = safe.strip(".-").encode()[:120].decode(errors="ignore").rstrip(".-") or "run"
    return f"run-{safe}" if _RESERVED_ON_WINDOWS.match(safe) else safe


@contextlib.contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """Make sure that `folder` can be written before the work starts.

    If the block fails, the folders that were made for it are removed again.
    """
    made = [it for it in (folder, *folder.parents) if not os.path.lexists(it)]
    try:
        if folder.is_symlink():
            raise InputError(f"{folder} is a link, which could lead anywhere. Use another name.")
        with _naming_failures(folder):
            folder.mkdir(parents=True, exist_ok=True)
            probe = _temporary(folder / "probe")
            probe.touch()
            probe.unlink()
        yield
    finally:
        for empty in made:
            with contextlib.suppress(OSError):
                empty.rmdir()


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace the files of an earlier run, but only once all the new ones are on disk."""
    staged = {name: _temporary(folder / name) for name in files}
    earlier = _files_of_earlier_run(folder) if RESULT in files else []
    with _naming_failures(folder):
        try:
            for name, path in staged.items():
                with path.open("xb") as file:
                    file.write(files[name])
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


def _temporary(path: Path) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")


def _files_of_earlier_run(folder: Path) -> list[str]:
    try:
        return list(json.loads((folder / RESULT).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return []


@contextlib.contextmanager
def _naming_failures(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write to {folder} ({error.strerror}). Choose another folder with --out."
        ) from None

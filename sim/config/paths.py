"""Dotted keys such as `rules.decks` and `players.2`, for `--set` and `sweep`."""

import re
from collections.abc import Mapping
from typing import Any

from sim.engine.values import squash
from sim.errors import InputError, KeyPath, quote, shorten

_LONGEST = 10


def split_key(key: str) -> list[str]:
    steps = [step.strip() for step in re.sub(r"\[(\d+)\]", r".\1", key).split(".")]
    if not all(steps) or len(steps) > _LONGEST:
        raise InputError(f"{quote(key)} is not a key. Write it like trials or rules.decks.")
    return steps


def dotted(path: KeyPath) -> str:
    """A path as users write it, with list items counted from 1."""
    return ".".join(str(key + 1) if isinstance(key, int) else shorten(key) for key in path)


def starts_with(path: KeyPath, key: str) -> bool:
    steps = split_key(key)
    return squash(dotted(path[: len(steps)])) == squash(".".join(steps))


def with_value(data: object, steps: list[str], value: object) -> Any:
    """A copy of `data` with the value at `steps` replaced. What is off the path is shared."""
    if not steps:
        return value
    step, rest = steps[0], steps[1:]
    if isinstance(data, list | tuple):
        index = _position(data, step)
        return [*data[:index], with_value(data[index], rest, value), *data[index + 1 :]]
    if data is not None and not isinstance(data, Mapping):
        raise InputError(f"{quote(data)} is one value, so it has no part named {quote(step)}.")
    data = data or {}
    key = _spelling(data, step)
    return {**data, key: with_value(data.get(key), rest, value)}


def value_at(data: Any, steps: list[str]) -> tuple[str, Any]:
    """The key as `data` spells it, and the value there or None."""
    spelled = []
    for step in steps:
        if isinstance(data, list | tuple):
            data = data[_position(data, step)]
        else:
            data = data if isinstance(data, Mapping) else {}
            step = _spelling(data, step)
            data = data.get(step)
        spelled.append(str(step))
    return ".".join(spelled), data


def _spelling(data: Mapping[Any, Any], step: str) -> Any:
    if step in data:
        return step
    return next((key for key in data if squash(key) == squash(step)), step)


def _position(items: list[Any] | tuple[Any, ...], step: str) -> int:
    if not re.fullmatch(r"[0-9]{1,6}", step) or not 1 <= int(step) <= len(items):
        raise InputError(f"the list has no item {quote(step)}. Count from 1 to {len(items)}.")
    return int(step) - 1

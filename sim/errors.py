"""How the package tells a user that something is wrong with their input."""

import difflib
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

KeyPath = tuple[str | int, ...]


class InputError(ValueError):
    """Bad input. The message names the place, the cause and the way out."""

    def __init__(self, message: str, *at: str | int) -> None:
        super().__init__(message)
        self.at: KeyPath = at
        """The scenario keys that lead to the fault, until a loader turns them into a line."""


class InputWarning(UserWarning):
    """Input that was accepted but may not mean what its author thinks."""


def notice(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


@contextmanager
def under(*keys: str | int) -> Iterator[None]:
    """Place any InputError from the block below these scenario keys."""
    try:
        yield
    except InputError as error:
        error.at = (*keys, *error.at)
        raise


def shorten(text: str, limit: int = 60) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def quote(value: object) -> str:
    """A user's value, made short and harmless for a message."""
    return repr(shorten(str(value)))


def suggest(word: str, choices: Iterable[str]) -> str:
    """The way out of a misspelling: the nearest choice, or else all of them."""
    choices = list(choices)
    nearest = difflib.get_close_matches(word[:100].lower(), choices, n=1, cutoff=0.7)
    return f"Did you mean {nearest[0]}?" if nearest else f"Use one of: {', '.join(choices)}."

"""Reads a text file in whichever encoding an editor saved it."""

import codecs
from pathlib import Path

from sim.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path, most_bytes: int) -> str:
    """The file's text with plain line ends. Errors leave it to the caller to name the file."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except IsADirectoryError:
        raise InputError("this is a folder. Name a file inside it.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot read the file ({cause}). Check the path.") from None
    if len(data) > most_bytes:
        raise InputError(too_large(most_bytes))
    text = _decode(data).replace("\ufeff", "").rstrip("\x00\x1a")
    if "\x00" in text:
        raise InputError("this is not a text file. Save it as plain text, in UTF-8.")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def too_large(most_bytes: int) -> str:
    return f"the file is over the size limit of {most_bytes >> 20} MiB. Is it the right one?"


def _decode(data: bytes) -> str:
    encodings = [encoding for mark, encoding in _MARKS if data.startswith(mark)][:1]
    start = data[:200]
    if not encodings and start.count(0) > len(start) // 4:  # UTF-16 with no mark
        encodings = ["utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"]
    for encoding in encodings or ["utf-8", "cp1252"]:
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    raise InputError("the text is in no known encoding. Save it as UTF-8.")

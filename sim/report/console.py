"""Prints lines and aligned columns. Text is never read as markup."""

from collections.abc import Sequence
from typing import IO, Protocol

from rich.console import Console
from rich.table import Table
from rich.text import Text

from sim.report.text import printable

GAP = 2
_WIDTH_OF_A_PIPE = 120


class TextColumn(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def cells(self) -> list[str]: ...
    @property
    def is_number(self) -> bool: ...


class Screen:
    def __init__(self, file: IO[str] | None = None) -> None:
        self.console = Console(file=file, markup=False, highlight=False, emoji=False)
        if not self.console.is_terminal:
            self.console.width = max(self.console.width, _WIDTH_OF_A_PIPE)

    @property
    def width(self) -> int:
        return self.console.width

    def line(self, *pieces: str | tuple[str, str]) -> None:
        """Print pieces of text, each plain or paired with its style."""
        pairs = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
        text = Text.assemble(*((self._spelled(words), style) for words, style in pairs))
        self.console.print(text, soft_wrap=not self.console.is_terminal)

    def columns(self, columns: Sequence[TextColumn]) -> None:
        table = Table(box=None, pad_edge=False, padding=(0, GAP // 2), header_style="bold")
        for column in columns:
            table.add_column(
                Text(self._spelled(column.title)),
                justify="right" if column.is_number else "left",
                no_wrap=column.is_number,
                overflow="fold",
            )
        for cells in zip(*(column.cells for column in columns), strict=True):
            # rich strips the padding that keeps decimal points in line, unless it cannot break.
            table.add_row(*(Text(self._spelled(it), justify="left") for it in cells))
        self.console.print(table)

    def _spelled(self, text: str) -> str:
        text, encoding = printable(text), self.console.encoding
        if encoding.startswith("utf"):
            return text
        return text.replace("±", "+-").encode(encoding, "replace").decode(encoding)

"""Lays a table out as columns of text, for the terminal and for Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sim.engine.figures import Cell, Figure, Row
from sim.engine.kind import Layout
from sim.report import numbers
from sim.report.text import printable

_MOST_PAGE_ROWS = 2000
_MOST_CUT_COLUMNS = 14


class Column(NamedTuple):
    title: str
    cells: list[str]
    is_number: bool

    @property
    def width(self) -> int:
        return max(map(len, [self.title, *self.cells]))


class Sheet(NamedTuple):
    labels: list[Column]
    values: list[Column]
    extras: list[Column]
    """Other ways to read the main column, to be shown where there is room."""


def sheet(rows: Sequence[Row], layout: Layout, *, margins: bool = True) -> Sheet:
    if any(figure.truth for figure in figures_in(rows)):
        return _compared(rows, layout)
    if layout.across:
        rows, layout = _pivoted(rows, layout)
    names = list({name: None for row in rows for name in row if name not in layout.keys})
    columns = [_column(name, [row.get(name) for row in rows], margins) for name in names]
    main = [row.get(layout.main) for row in rows]
    extras = [_numbers("fraction", map(numbers.fraction, main), "/")]
    if sum(isinstance(cell, Figure) for cell in rows[0].values()) == 1:
        extras.insert(0, _numbers("1 in", map(numbers.one_in, main)))
    return Sheet(_labels(rows, layout), columns, [it for it in extras if any(it.cells)])


def for_a_page(rows: Sequence[Row], layout: Layout) -> tuple[list[Column], bool]:
    """The columns to show where width is no object, and whether some of the table is left out."""
    shown = rows[: layout.most_rows or _MOST_PAGE_ROWS]
    columns = [column for part in sheet(shown, layout) for column in part]
    is_cut = len(shown) < len(rows)
    return columns[:_MOST_CUT_COLUMNS] if is_cut else columns, is_cut


def on_end(columns: Sequence[Column]) -> list[Column]:
    """A table of one row, with a line for each of its columns."""
    values = _numbers("value", (column.cells[0].strip() for column in columns))
    return [Column("figure", [column.title for column in columns], False), values]


def charted(rows: Sequence[Row], layout: Layout) -> Iterator[tuple[str, dict[Cell, Figure]]]:
    """The title of each chart that a table fills, with its main figures by place."""
    *keys, place = layout.keys
    for title, group in groupby(rows, lambda row: ", ".join(f"{key} {row[key]}" for key in keys)):
        figures = {row[place]: it for row in group if isinstance(it := row[layout.main], Figure)}
        yield f"{layout.main.capitalize()} in % by {place}: {title}", figures


def figures_in(rows: Sequence[Row]) -> list[Figure]:
    return [cell for row in rows for cell in row.values() if isinstance(cell, Figure)]


def _compared(rows: Sequence[Row], layout: Layout) -> Sheet:
    """A line for each figure, with its estimate, its exact value and z."""
    lines = [
        (row, name, cell)
        for row in rows
        for name, cell in row.items()
        if isinstance(cell, Figure) and (name == layout.main or not (layout.across or layout.chart))
    ]
    keys = [*layout.keys, *(it for it, cell in rows[0].items() if isinstance(cell, str))]
    labels = _labels([row for row, _, _ in lines], layout._replace(keys=tuple(dict.fromkeys(keys))))
    if len({name for _, name, _ in lines}) > 1:
        labels.append(_column("figure", [name for _, name, _ in lines], False))
    figures = [cell for _, _, cell in lines]
    columns = [
        _column("estimate", [it if it.trials else None for it in figures], True),
        _column("exact", [it.truth if it.trials else it for it in figures], False),
        _numbers("z", (f"{it.z:+z.2f}" if it.truth and it.trials else "" for it in figures)),
    ]
    counts = [it for it, cell in rows[0].items() if isinstance(cell, int) and it not in keys]
    extras = [_column(it, [row.get(it) for row, _, _ in lines], False) for it in counts]
    return Sheet(labels, columns, extras)


def _pivoted(rows: Sequence[Row], layout: Layout) -> tuple[list[Row], Layout]:
    *down, across = layout.keys
    merged: dict[tuple[Cell, ...], Row] = {}
    for row in rows:
        line = merged.setdefault(tuple(row[key] for key in down), {key: row[key] for key in down})
        line[f"{across} {row[across]}"] = row[layout.main]
    return list(merged.values()), Layout(tuple(down), "")


def _labels(rows: Sequence[Row], layout: Layout) -> list[Column]:
    return [_column(key, [row[key] for row in rows], False) for key in layout.keys]


def _column(name: str, cells: Sequence[Cell], margins: bool) -> Column:
    texts = [printable(numbers.show(cell, margin=margins)) for cell in cells]
    title = printable(name)
    if any(isinstance(cell, str | bool) for cell in cells):
        return Column(title, texts, False)
    return _numbers(title, texts)


def _numbers(title: str, texts: Iterable[str], point: str = ".% ") -> Column:
    """Numbers padded to one width, with their points in line."""
    parts = [re.split(f"(?=[{point}]|$)", text, maxsplit=1) for text in texts]
    before, after = (max(len(it[side]) for it in parts) for side in (0, 1))
    return Column(title, [whole.rjust(before) + rest.ljust(after) for whole, rest in parts], True)

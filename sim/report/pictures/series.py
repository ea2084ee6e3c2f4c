"""A table's main column as bars, a histogram or lines, each with its 95% intervals."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.colors import TABLEAU_COLORS
from matplotlib.ticker import FuncFormatter, MaxNLocator

from sim.engine.figures import Cell, Figure, Row
from sim.engine.kind import Layout
from sim.report import numbers
from sim.report.pictures.canvas import BLUE, GREY, first_of, label, panels, png

_MOST_BARS = 40
_COLOURS = [*TABLEAU_COLORS, "black"]
_MOST_LINES = len(_COLOURS)
_MOST_LINE_PANELS = 6
_WIDE_SPAN = 1000
"""Chances that differ by more than this factor get a logarithmic axis."""


class Series(NamedTuple):
    name: str
    rows: list[Row]
    figures: list[Figure]

    @property
    def values(self) -> list[float]:
        return [it.value for it in self.figures]

    @property
    def errors(self) -> list[list[float]] | None:
        sides = [
            [it.value - it.low for it in self.figures],
            [it.high - it.value for it in self.figures],
        ]
        return sides if any(it.trials for it in self.figures) else None


def name_of(row: Row, keys: Sequence[str]) -> str:
    return _joined(*(f"{key} {numbers.show(row[key])}".removeprefix("name ") for key in keys))


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def split(rows: Sequence[Row], main: str, keys: Sequence[str]) -> list[Series]:
    """One series for each combination of these keys, and for percentages apart from numbers."""
    found: dict[tuple[str, bool], Series] = {}
    for row in rows:
        if isinstance(figure := row.get(main), Figure):
            name = name_of(row, keys)
            series = found.setdefault((name, figure.percent), Series(name, [], []))
            series.rows.append(row)
            series.figures.append(figure)
    return list(found.values())


def bars_picture(title: str, groups: Sequence[Series], layout: Layout) -> bytes:
    groups = [
        Series(_joined(name, first_of(_MOST_BARS, len(rows))), rows[:_MOST_BARS], it[:_MOST_BARS])
        for name, rows, it in groups
    ]
    most = max(len(it.rows) for it in groups)
    canvas, made = panels(title, len(groups), 2, (7, 0.32 * most + 0.9))
    for axes, series in zip(made, groups, strict=False):
        places = range(len(series.rows))
        axes.barh(
            places, series.values, 0.68, xerr=series.errors, color=BLUE, ecolor="black", capsize=3
        )
        axes.set_yticks(places, [_row_name(row, layout) for row in series.rows])
        positive = [value for value in series.values if value > 0]
        is_wide = bool(positive) and max(positive) > _WIDE_SPAN * min(positive)
        if is_log := series.figures[0].law.is_event and is_wide:
            axes.set(xscale="log", xlim=(min(positive) / 3, None))
        for place, figure in zip(places, series.figures, strict=True):
            text = numbers.show(figure)
            axes.annotate(
                text, (1.01, place), xycoords=("axes fraction", "data"), va="center", size=8.5
            )
        axes.set_ylim(most - 0.4, -0.6)
        _finish(axes, axes.xaxis, series, layout.main + ", on a log scale" * is_log)
        axes.set_title(label(series.name), size=9.5)
    return png(canvas)


def histogram_picture(title: str, groups: Sequence[Series], layout: Layout) -> bytes:
    canvas, made = panels(title, len(groups), 2, (7, 3.4))
    for axes, series in zip(made, groups, strict=False):
        places = _places(axes, [row[layout.keys[-1]] for row in series.rows])
        gap = min((b - a for a, b in pairwise(sorted(set(places)))), default=1)
        axes.bar(places, series.values, 0.85 * gap, yerr=series.errors, color=BLUE, ecolor="black")
        axes.set_xlabel(label(layout.keys[-1]), size=9)
        _finish(axes, axes.yaxis, series, layout.main)
        axes.set_title(label(series.name), size=9.5)
    return png(canvas)


def lines_picture(
    title: str, headed: Mapping[str, Sequence[Series]], across: str, main: str
) -> bytes:
    """A panel for each heading and a line for each series. Percentages and numbers stay apart."""
    units = [
        (heading, alike)
        for heading, groups in headed.items()
        for percent in (True, False)
        if (alike := [it for it in groups if it.figures[0].percent == percent])
    ]
    canvas, made = panels(title, len(units), 1 + (len(units) > 2), (8.5, 4.4), _MOST_LINE_PANELS)
    for axes, (heading, alike) in zip(made, units, strict=False):
        axes.set_title(label(_joined(heading, alike[0].name * (len(alike) == 1))), size=9.5)
        every = list({row[across]: None for series in alike for row in series.rows})
        place = dict(zip(every, _places(axes, every), strict=True))
        axes.set_prop_cycle(color=_COLOURS)
        for name, rows, figures in alike[:_MOST_LINES]:
            order = sorted(range(len(rows)), key=[place[row[across]] for row in rows].__getitem__)
            series = Series(name, [rows[at] for at in order], [figures[at] for at in order])
            places = [place[row[across]] for row in series.rows]
            style = "o-" if all(map(_is_number, every[:-1])) else "o"
            axes.errorbar(
                places,
                series.values,
                series.errors,
                fmt=style,
                ms=4,
                lw=1.3,
                capsize=2,
                label=label(series.name, 40),
            )
        if len(alike) > 1:
            more = first_of(_MOST_LINES, len(alike)) or None
            axes.legend(
                loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8.5, title=more
            )
        if axes.get_ylim()[0] < 0 < axes.get_ylim()[1]:
            axes.axhline(0, color=GREY, lw=0.8)
        axes.grid(axis="y", color="#e6e6e6")
        axes.set_xlabel(label(across), size=9)
        _finish(axes, axes.yaxis, alike[0], main)
    return png(canvas)


def _is_number(cell: Cell) -> bool:
    return isinstance(cell, int | float) and not isinstance(cell, bool)


def _places(axes: Axes, cells: Sequence[Any]) -> list[float]:
    """Where the cells go along the x axis: numbers to scale, and anything else in order."""
    if all(map(_is_number, cells)):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        return [float(cell) for cell in cells]
    stride = 1 + len(cells) // 40
    names = [label(numbers.show(cell), 36) for cell in cells[::stride]]
    is_crowded = sum(map(len, names)) > 60
    axes.set_xticks(
        range(0, len(cells), stride),
        names,
        rotation=40 * is_crowded,
        ha="right" if is_crowded else "center",
    )
    return list(map(float, range(len(cells))))


def _row_name(row: Row, layout: Layout) -> str:
    """The last key, and for a mere number also the first text in the row."""
    key = row[layout.keys[-1]] if layout.keys else layout.main
    texts = [
        cell for name, cell in row.items() if isinstance(cell, str) and name not in layout.keys
    ]
    return label(
        f"{key}: {texts[0]}" if _is_number(key) and texts else str(key).replace("_", " "), 32
    )


def _finish(axes: Axes, axis: Any, series: Series, main: str) -> None:
    if series.figures[0].percent:
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{100 * value:z.6g}%"))
    axis.set_label_text(label(main) + " (whiskers: 95% interval)" * bool(series.errors), size=9)
    axes.set_axisbelow(True)

"""Draws a table whose cells are short codes, each in the colour that its legend gives it."""

import io
import itertools
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from sim.engine.figures import Row
from sim.engine.kind import Code, Layout
from sim.errors import shorten
from sim.report.console import GAP, Screen
from sim.report.text import printable

_MOST_PANELS = 6
_LONGEST_TITLE = 240


class _Panel(NamedTuple):
    """The rows that share all keys but the last, such as one point of a sweep."""

    title: str
    labels: list[str]
    cells: list[list[str]]


def _panels(rows: Sequence[Row], layout: Layout) -> tuple[list[str], list[_Panel], int]:
    """The headings, the first few panels, and how many more there are."""
    *keys, last = layout.keys
    headings = [name for name in rows[0] if name not in layout.keys]
    panels = []
    for title, group in itertools.groupby(rows, lambda row: [f"{it} {row[it]}" for it in keys]):
        lines = list(group)
        labels = [printable(str(row[last])) for row in lines]
        cells = [[printable(str(row[name])) for name in headings] for row in lines]
        panels.append(_Panel(shorten(printable(", ".join(title))), labels, cells))
    return list(map(printable, headings)), panels[:_MOST_PANELS], len(panels[_MOST_PANELS:])


def _codes_in(panels: Sequence[_Panel], layout: Layout) -> list[Code]:
    used = {cell for panel in panels for line in panel.cells for cell in line}
    return [entry for entry in layout.legend if entry.code in used]


def _starts_a_group(labels: Sequence[str], place: int) -> bool:
    """Labels such as "hard 16" and "soft 13" are grouped by their first word."""
    before, after = (labels[it].rpartition(" ")[0] for it in (max(place - 1, 0), place))
    return before != after


def _for_terminal(colour: str, screen: Screen) -> str:
    """Among sixteen colours the nearest to any pale one is grey, so there it is made vivid."""
    if screen.console.color_system not in ("standard", "windows"):
        return colour
    return "#" + "".join("ff" if it > 0xC0 else "55" for it in bytes.fromhex(colour[1:]))


def draw_coded(rows: Sequence[Row], layout: Layout, screen: Screen) -> None:
    headings, panels, left_out = _panels(rows, layout)
    styles = {it.code: f"#000000 on {_for_terminal(it.colour, screen)}" for it in layout.legend}
    for title, labels, cells in panels:
        margin = max(map(len, labels)) + 1
        width = max(map(len, itertools.chain(headings, *cells)))
        width += GAP if margin + (width + GAP) * len(headings) <= screen.width else 1
        if title:
            screen.line((title, "bold"))
        for place, (label, line) in enumerate(zip(labels, cells, strict=True)):
            if not place or _starts_a_group(labels, place):
                screen.line((" " * margin + "".join(it.center(width) for it in headings), "bold"))
            screen.line(
                label.ljust(margin), *((it.center(width), styles.get(it, "")) for it in line)
            )
        screen.line()
    for code, meaning, _ in _codes_in(panels, layout):
        screen.line((code.center(4), styles[code]), f" {meaning}")
    if left_out:
        screen.line((f"{left_out:,} more are in the table's CSV file, and in --json.", "dim"))


def coded_picture(rows: Sequence[Row], layout: Layout, title: str) -> bytes:
    """The table as a PNG file."""
    from matplotlib.figure import Figure as Canvas
    from matplotlib.patches import Patch, Rectangle

    def legible(text: str) -> str:
        return printable(text).encode("latin-1", "replace").decode("latin-1")

    headings, panels, _ = _panels(rows, layout)
    colours = {entry.code: entry.colour for entry in layout.legend}
    tallest = max(len(panel.labels) for panel in panels)
    size = (0.45 * len(headings) + 1.2) * len(panels), 0.23 * tallest + 2.4
    canvas = Canvas(figsize=size, layout="constrained")
    heading = textwrap.fill(legible(shorten(title, _LONGEST_TITLE)), 66 * len(panels))
    canvas.suptitle(heading, parse_math=False, size=10)

    for number, panel in enumerate(panels):
        axes = canvas.add_subplot(1, len(panels), number + 1)
        gaps = (0.4 * _starts_a_group(panel.labels, it) for it in range(len(panel.labels)))
        tops = [place + gap for place, gap in enumerate(itertools.accumulate(gaps))]
        for top, line in zip(tops, panel.cells, strict=True):
            for left, code in enumerate(line):
                face = colours.get(code, "white")
                axes.add_artist(Rectangle((left, top), 1, 1, fc=face, ec="white", in_layout=False))
                place = left + 0.5, top + 0.55
                axes.text(*place, legible(code), ha="center", va="center", size=9, in_layout=False)
        axes.set(xlim=(0, len(headings)), ylim=(tops[-1] + 1, 0), frame_on=False)
        axes.set_xticks([it + 0.5 for it in range(len(headings))], map(legible, headings))
        axes.set_yticks([it + 0.5 for it in tops], map(legible, panel.labels))
        axes.tick_params(length=0, labelsize=9, labeltop=True)
        axes.set_title(legible(panel.title), parse_math=False, size=9)

    key = [
        Patch(fc=it.colour, label=f"{it.code}: {it.meaning}") for it in _codes_in(panels, layout)
    ]
    canvas.legend(handles=key, loc="outside lower center", ncols=3, frameon=False, fontsize=8)
    file = io.BytesIO()
    canvas.savefig(file, format="png", dpi=110, metadata={"Software": None})
    return file.getvalue()

"""Draws charts and convergence plots as PNG files."""

import io
import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import NullFormatter

from sim.engine.figures import Z95, Cell, Figure
from sim.engine.kind import Chart
from sim.engine.study import Outcome
from sim.engine.validation import Convergence, Verdict
from sim.errors import shorten
from sim.report import numbers
from sim.report.sheets import charted
from sim.report.text import printable

_MOST_CHARTS = 12
_MOST_CURVES = 36
_BLUE, _RED, _BAND = "#1f6fb2", "#c23b22", "#dbe7f2"


def _panels(count: int, across: int, size: tuple[float, float]) -> tuple[Canvas, list[Axes]]:
    across = min(across, count)
    down = math.ceil(count / across)
    canvas = Canvas(figsize=(size[0] * across, size[1] * down + 0.5), layout="constrained")
    return canvas, [canvas.add_subplot(down, across, place + 1) for place in range(count)]


def _png(canvas: Canvas) -> bytes:
    file = io.BytesIO()
    canvas.savefig(file, format="png", dpi=110, metadata={"Software": None})
    return file.getvalue()


def _label(text: str, limit: int) -> str:
    """Users' text in characters that the bundled font has."""
    return shorten(printable(text), limit).encode("latin-1", "replace").decode("latin-1")


def chart_pictures(outcome: Outcome) -> dict[str, bytes]:
    """A picture of each table that has a chart, with a panel for each of its other keys."""
    pictures = {}
    for name, rows in outcome.tables.items():
        layout = outcome.layouts[name]
        if layout.chart is None:
            continue
        groups = list(itertools.islice(charted(rows, layout), _MOST_CHARTS))
        canvas, panels = _panels(len(groups), 3, (6.4, 6.6))
        canvas.suptitle(
            _label(outcome.question, 70 * min(3, len(groups))), parse_math=False, size=11
        )
        for axes, (title, group) in zip(panels, groups, strict=True):
            _draw_chart(axes, title, group, layout.chart)
        pictures[f"{name}.png"] = _png(canvas)
    return pictures


def _draw_chart(axes: Axes, title: str, figures: Mapping[Cell, Figure], chart: Chart) -> None:
    values = [
        [figures[it].value if it in figures else np.nan for it in line] for line in chart.places
    ]
    low, high = (pick((it.value for it in figures.values()), default=0) for pick in (min, max))
    span = high - low or 1
    axes.set_facecolor("#f2f2f2")
    axes.pcolormesh(
        values, cmap="Blues", vmin=low - span / 8, vmax=high + span / 8, ec="white", lw=0.5
    )
    for down, line in enumerate(chart.places):
        for across, name in enumerate(line):
            text, colour = name, "#999999"
            if figure := figures.get(name):
                places = min(1, numbers.decimals(100 * figure.half_width)) if figure.trials else 1
                text = f"{name}\n{100 * figure.value:.{places}f}"
                colour = "white" if figure.value > low + 0.62 * span else "black"
            axes.text(
                across + 0.5, down + 0.5, text, color=colour, size=8, ha="center", va="center"
            )
    axes.set(xticks=[], yticks=[], aspect=1, ylim=(len(chart.places), 0), frame_on=True)
    axes.spines[:].set_visible(False)
    axes.set_title(_label(title, 70), parse_math=False, size=10)


def convergence_picture(verdicts: Sequence[Verdict]) -> bytes | None:
    """A panel for each scenario, those that failed first."""
    ordered = sorted(verdicts, key=lambda verdict: verdict.status != "failed")
    curves = [(it, it.convergence) for it in ordered if it.convergence][:_MOST_CURVES]
    if not curves:
        return None
    canvas, panels = _panels(len(curves), 4, (3.8, 2.7) if len(curves) > 1 else (7, 4.5))
    canvas.suptitle(
        "Error against trials. Line: the 1/√n law. Shaded: where 95% of errors belong.", size=11
    )
    for axes, (verdict, curve) in zip(panels, curves, strict=True):
        _draw_convergence(axes, curve, _RED if verdict.status == "failed" else _BLUE)
        title = f"{_label(verdict.name, 40)}\n{_label(curve.place, 48)}"
        axes.set_title(title, parse_math=False, size=9)
    return _png(canvas)


def _draw_convergence(axes: Axes, curve: Convergence, colour: str) -> None:
    trials = np.array([estimate.trials for estimate in curve.estimates])
    span = np.array([trials.min() / 1.5, trials.max() * 1.5])
    usual = np.sqrt(curve.truth.law.variance / span)
    floor = usual[-1] / 30
    errors = [max(floor, abs(it.value - curve.truth.value)) for it in curve.estimates]
    axes.fill_between(span, floor / 2, Z95 * usual, color=_BAND, lw=0)
    axes.plot(span, usual, color="#667788", lw=1)
    axes.plot(trials, errors, "o-", color=colour, ms=3.5, lw=1)
    axes.set(xscale="log", yscale="log", xlim=span, ylim=(floor / 2, None))
    axes.set_xlabel("trials", size=8)
    axes.set_ylabel("|estimate − exact|", size=8)
    axes.tick_params(labelsize=8)
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.spines[["top", "right"]].set_visible(False)

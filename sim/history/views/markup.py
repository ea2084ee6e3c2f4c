"""Fills the SVG and HTML templates. Every value is escaped, and loses its control codes."""

from collections.abc import Sequence
from functools import cache

import jinja2
from markupsafe import Markup

from sim.history.views.shapes import Box, Boxes, Drawing, Lines, Point
from sim.report.text import printable


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sim.history"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_harmless,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"outline": _outline, "trace": _trace}
    environment.tests |= {
        "boxes": lambda shape: isinstance(shape, Boxes),
        "lines": lambda shape: isinstance(shape, Lines),
    }
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def svg(drawing: Drawing) -> bytes:
    return templates().get_template("picture.svg").render(drawing=drawing).encode()


def _harmless(value: object) -> object:
    if isinstance(value, float):
        return _length(value)
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _length(pixels: float) -> str:
    return f"{pixels:.1f}".removesuffix(".0")


def _outline(boxes: Sequence[Box]) -> Markup:
    return Markup("".join("M{0} {1}h{2}v{3}h-{2}z".format(*map(_length, box)) for box in boxes))


def _trace(runs: Sequence[Sequence[Point]]) -> Markup:
    return Markup(
        "".join("M" + " ".join(f"{_length(x)},{_length(y)}" for x, y in run) for run in runs)
    )

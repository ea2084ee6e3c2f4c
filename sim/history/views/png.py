"""Paints a drawing as a PNG file."""

import io
from functools import cache

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.image import imsave
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform

from sim.history.views.shapes import PAPER, Boxes, Drawing, Label, Lines
from sim.report.text import printable

_ZOOM = 2
"""Dots for each pixel, so that text is sharp on any screen."""
_ANCHORS = {"start": 0, "middle": 0.5, "end": 1}


def png(drawing: Drawing) -> bytes:
    # Straight onto the renderer: an artist for each of a thousand labels would take seconds.
    width, height = round(drawing.width * _ZOOM), round(drawing.height * _ZOOM)
    canvas = RendererAgg(width, height, 72 * _ZOOM)  # type: ignore[no-untyped-call]
    to_dots = Affine2D().scale(_ZOOM, -_ZOOM).translate(0, height)
    _fill(canvas, Boxes([(0, 0, drawing.width + 1, drawing.height + 1)], PAPER), to_dots)
    for (left, top), shapes in drawing.layers:
        placed = Affine2D().translate(left, top) + to_dots
        for shape in shapes:
            if isinstance(shape, Boxes):
                _fill(canvas, shape, placed)
            elif isinstance(shape, Lines):
                _stroke(canvas, shape, placed)
            else:
                _write(canvas, shape._replace(x=left + shape.x, y=top + shape.y))
    file = io.BytesIO()
    dots = np.asarray(canvas.buffer_rgba())  # type: ignore[no-untyped-call]
    imsave(file, dots, format="png", metadata={"Software": "cardsim"})
    return file.getvalue()


def _fill(canvas: RendererBase, shape: Boxes, placed: Transform) -> None:
    if shape.boxes:
        corners = [[(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h in shape.boxes]
        brush = canvas.new_gc()
        brush.set_linewidth(0)
        path = Path.make_compound_path_from_polys(np.array(corners))
        canvas.draw_path(brush, path, placed, to_rgba(shape.colour))


def _stroke(canvas: RendererBase, shape: Lines, placed: Transform) -> None:
    pen = canvas.new_gc()
    pen.set_foreground(shape.colour)
    pen.set_linewidth(shape.width)
    pen.set_dashes(0, shape.dashes)
    for run in shape.runs:
        canvas.draw_path(pen, Path(np.array(run)), placed)


def _write(canvas: RendererBase, label: Label) -> None:
    font, known = _font(label.size, label.is_bold)
    text = "".join(it if ord(it) in known else "?" for it in printable(label.text))
    pen = canvas.new_gc()
    pen.set_foreground(label.colour)
    width, _, _ = canvas.get_text_width_height_descent(text, font, False)
    left = label.x * _ZOOM - width * _ANCHORS[label.anchor]
    canvas.draw_text(pen, left, label.y * _ZOOM, text, font, 0, False)


@cache
def _font(size: float, is_bold: bool) -> tuple[FontProperties, frozenset[int]]:
    """The font that comes with Matplotlib, and the characters that it has."""
    font = FontProperties(
        family="DejaVu Sans", weight="bold" if is_bold else "normal", size=size * 0.94
    )
    return font, frozenset(get_font(findfont(font)).get_charmap())

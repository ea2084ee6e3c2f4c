"""What all pictures share: panels, colours, safe text and PNG output."""

import io
import math
import textwrap
import warnings

from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas

from sim.errors import shorten
from sim.report.text import printable

BLUE, RED, GREY, PALE = "#1f6fb2", "#c23b22", "#667788", "#dbe7f2"
MOST_PANELS = 12


def label(text: object, limit: int = 60) -> str:
    """Users' text, short and not to be read as mathematics."""
    return shorten(printable(str(text)), limit).replace("$", r"\$")


def first_of(most: int, count: int) -> str:
    return f"the first {most} of {count:,}" if count > most else ""


def panels(
    title: str, count: int, across: int, size: tuple[float, float], most: int = MOST_PANELS
) -> tuple[Canvas, list[Axes]]:
    """Up to `most` panels of this size, under a title that says if more were asked for."""
    note, count = first_of(most, count), min(count, most)
    across = min(across, count)
    down, width = math.ceil(count / across), size[0] * across
    lines = textwrap.wrap(label(title, 240), int(width * 12)) + [f"Showing {note}."] * bool(note)
    canvas = Canvas(figsize=(width, size[1] * down + 0.25 * len(lines) + 0.2), layout="constrained")
    canvas.suptitle("\n".join(lines), size=10.5)
    made = [canvas.add_subplot(down, across, place + 1) for place in range(count)]
    for axes in made:
        axes.tick_params(labelsize=8.5)
        axes.spines[["top", "right"]].set_visible(False)
    return canvas, made


def png(canvas: Canvas) -> bytes:
    file = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        canvas.savefig(file, format="png", dpi=120, metadata={"Software": None})
    return file.getvalue()

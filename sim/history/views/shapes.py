"""A drawing as plain shapes, so that its SVG and its PNG cannot differ. Lengths are in pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

INK, MUTED, RULE, PAPER = "#1b2733", "#5c6875", "#e3e7eb", "#ffffff"
BLUE, GREY, ORANGE = "#2f7fd0", "#b9c0c8", "#d9540b"

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, width and height."""


class Boxes(NamedTuple):
    boxes: Sequence[Box]
    colour: str
    role: str = ""


class Lines(NamedTuple):
    runs: Sequence[Sequence[Point]]
    colour: str
    width: float = 1
    dashes: tuple[float, float] | None = None
    role: str = ""


class Label(NamedTuple):
    x: float
    y: float
    """Of the baseline."""
    text: str
    size: float = 11
    colour: str = MUTED
    anchor: str = "start"
    is_bold: bool = False


Shape = Boxes | Lines | Label


@dataclass
class Drawing:
    width: float
    height: float
    description: str = ""
    layers: list[tuple[Point, Sequence[Shape]]] = field(default_factory=list)
    """Shapes, each set with the place of its origin."""

    def add(self, shapes: Sequence[Shape], height: float = 0, left: float = 0) -> None:
        """Puts shapes below those that are there."""
        self.layers.append(((left, self.height), shapes))
        self.height += height

"""Lays out the sparkline: a bar for each hand, the stack over it and the position below."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sim.errors import shorten
from sim.history.hand import POSITIONS
from sim.history.money import brief
from sim.history.tables import Review
from sim.history.views import wording
from sim.history.views.shapes import (
    BLUE,
    GREY,
    INK,
    MUTED,
    ORANGE,
    RULE,
    Box,
    Boxes,
    Drawing,
    Label,
    Lines,
    Point,
    Shape,
)
from sim.history.views.wrapping import Stretch, Strip, latest, strips_of

MOST_ROWS = 20

_TOP, _BOTTOM = 22, 142
_MIDDLE = (_TOP + _BOTTOM) / 2
_BAR, _DASH, _LANE = 36, 3, 10
_LANES_TOP = _BOTTOM + 10
_MARGIN = 16
_BAND = "#1b27330d"
"""Nearly clear, so that the page's cursor shows through it."""


class Measure(NamedTuple):
    """How a row is divided."""

    width: int
    left: int
    across: int
    least_pitch: int

    def pitch(self, hands: int) -> float:
        """The room for each hand: a short session spreads out."""
        return min(52.5, self.least_pitch * max(1, self.across / hands))


WIDE = Measure(1120, 56, 150, 7)
NARROW = Measure(356, 46, 50, 6)


class Row(NamedTuple):
    strip: Strip
    pitch: float
    drawing: Drawing


def rows_of(stretch: Stretch, measure: Measure, worst_group: int) -> list[Row]:
    hands = stretch.hands
    pitch = measure.pitch(len(hands))
    has_positions = any(hand.position for hand in hands)
    foot = _LANES_TOP + _LANE * len(POSITIONS) * has_positions
    rows = []
    for strip in strips_of(stretch, measure.across):
        shapes = [
            *_axis(strip, pitch, stretch.session.currency),
            *_bars(strip, pitch, worst_group),
            *_names(strip, pitch, worst_group),
            *(_positions(strip, pitch, worst_group) if has_positions else ()),
            *_stack(strip, pitch),
            *_numbers(strip, pitch, foot + 13),
        ]
        about = f"Hands {strip.first + 1:,} to {strip.first + len(strip.hands):,}"
        rows.append(Row(strip, pitch, Drawing(measure.width, 0, about)))
        rows[-1].drawing.add(shapes, foot + 24, measure.left)
    return rows


def sparkline(review: Review) -> Drawing:
    """The sessions one below another, under a title and a key."""
    verdict, evidence = wording.verdict(review.cards), wording.evidence(review.cards)
    drawing = Drawing(WIDE.width + 2 * _MARGIN, _MARGIN, f"{review.title}: {verdict}")
    stretches = latest(review.sessions, WIDE.across, MOST_ROWS)

    def write(text: str, size: float, colour: str = MUTED, is_bold: bool = False) -> None:
        if text:
            label = Label(_MARGIN, size, shorten(text, int(1750 / size)), size, colour)
            drawing.add([label._replace(is_bold=is_bold)], size * 1.55)

    write(review.title, 20, INK, True)
    write(verdict, 13, INK)
    write(evidence, 12)
    write(wording.left_out(sum(len(it.hands) for it in stretches), review), 12)
    _add_key(drawing, review)
    for stretch in stretches:
        session = stretch.session
        drawing.height += 8
        write(wording.session_title(session, review), 14, INK, True)
        write(f"{wording.session_facts(session)} {wording.all_in_luck(session)}", 12)
        for row in rows_of(stretch, WIDE, review.worst_group):
            (((left, _), shapes),) = row.drawing.layers
            drawing.add(shapes, row.drawing.height, _MARGIN + left)
    drawing.height += _MARGIN / 2
    return drawing


def _add_key(drawing: Drawing, review: Review) -> None:
    entries: list[tuple[str, Shape]] = [
        ("won", Boxes([(10, 4, 6, 10)], MUTED)),
        ("lost", Boxes([(10, 14, 6, 10)], MUTED)),
        ("folded without betting", Boxes([(8, 12.5, 9, _DASH)], MUTED)),
        (f"quality: {wording.quality_rule(review.worst_group)}", Boxes([(6, 8, 12, 12)], BLUE)),
        ("other hands", Boxes([(6, 8, 12, 12)], GREY)),
        ("stack", Lines([[(0, 14), (18, 14)]], INK, 1.6)),
    ]
    if any(session.all_ins for session in review.sessions):
        entries.append(("stack with all-ins at EV", Lines([[(0, 14), (18, 14)]], ORANGE, 1.6)))
    left = _MARGIN - 10.0
    for text, mark in entries:
        drawing.add([mark, Label(24, 18, text, 12)], left=left)
        left += 46 + 6.3 * len(text)
    drawing.height += 30


def _height(strip: Strip, amount: int) -> float:
    return _BOTTOM - (_BOTTOM - _TOP) * strip.scale.share(amount)


def _axis(strip: Strip, pitch: float, currency: str) -> Iterator[Shape]:
    low, high, step = strip.scale
    heights = {amount: _height(strip, amount) for amount in range(low, high + 1, step)}
    yield Lines([[(0, y), (pitch * len(strip.hands), y)] for y in heights.values()], RULE)
    for amount, y in heights.items():
        yield Label(-6, y + 3.5, brief(amount, currency), 10, anchor="end")


def _marks(strip: Strip, pitch: float, worst_group: int) -> dict[str, list[tuple[float, int]]]:
    """The left edge and place of each hand's mark, by colour."""
    marks: dict[str, list[tuple[float, int]]] = {GREY: [], BLUE: []}
    for place, hand in enumerate(strip.hands):
        colour = BLUE if hand.is_quality(worst_group) else GREY
        marks[colour].append(((place + 0.5) * pitch - _bar_width(pitch) / 2, place))
    return marks


def _bar_width(pitch: float) -> float:
    return min(22, max(5, round(0.72 * pitch)))


def _bars(strip: Strip, pitch: float, worst_group: int) -> Iterator[Shape]:
    spans = {
        "won": (_MIDDLE - _BAR, _BAR),
        "lost": (_MIDDLE, _BAR),
        "folded": (_MIDDLE - _DASH / 2, _DASH),
    }
    for colour, marks in _marks(strip, pitch, worst_group).items():
        boxes: list[Box] = []
        for x, place in marks:
            top, height = spans[strip.hands[place].outcome]
            boxes.append((x, top, _bar_width(pitch), height))
        yield Boxes(boxes, colour, "quality" if colour == BLUE else "other")


def _names(strip: Strip, pitch: float, worst_group: int) -> Iterator[Shape]:
    """Every hand's name if there is room, and else those of the quality hands that fit."""
    free = -pitch - 20
    for place, hand in enumerate(strip.hands):
        x, is_quality = (place + 0.5) * pitch, hand.is_quality(worst_group)
        if hand.short and (is_quality or pitch >= 24) and x - 3.6 * len(hand.short) >= free:
            colour = BLUE if is_quality else MUTED
            yield Label(x, _TOP - 7, hand.short, 10, colour, "middle", is_quality)
            free = x + 3.6 * len(hand.short) + 2


def _positions(strip: Strip, pitch: float, worst_group: int) -> Iterator[Shape]:
    tops = {name: _LANES_TOP + _LANE * lane for lane, name in enumerate(POSITIONS)}
    width = pitch * len(strip.hands)
    yield Boxes([(0, top, width, _LANE) for top in list(tops.values())[::2]], _BAND)
    for name, top in tops.items():
        yield Label(-6, top + 8, name, 9, anchor="end")
    for colour, marks in _marks(strip, pitch, worst_group).items():
        lanes = ((x, strip.hands[place].position) for x, place in marks)
        yield Boxes([(x, tops[it] + 3, _bar_width(pitch), 4) for x, it in lanes if it], colour)


def _stack(strip: Strip, pitch: float) -> Iterator[Shape]:
    if strip.luck:
        yield from _course(strip, pitch, strip.luck, ORANGE, "ev")
    yield from _course(strip, pitch, [0] * (len(strip.hands) + 1), INK, "stack")


def _course(
    strip: Strip, pitch: float, less: Sequence[int], colour: str, role: str
) -> Iterator[Shape]:
    """A line across each hand. It is dotted where the stack changes between hands."""
    runs: list[list[Point]] = []
    for place, hand in enumerate(strip.hands):
        start = place * pitch, _height(strip, hand.stack - less[place])
        if not runs or runs[-1][-1] != start:
            runs.append([start])
        runs[-1].append(
            ((place + 1) * pitch, _height(strip, hand.stack + hand.net - less[place + 1]))
        )
    yield Lines([[a[-1], b[0]] for a, b in itertools.pairwise(runs)], colour, 1, (1.5, 2.5))
    yield Lines(runs, colour, 1.6, role=role)


def _numbers(strip: Strip, pitch: float, baseline: float) -> Iterator[Shape]:
    room = 8 * len(f"{strip.first + len(strip.hands):,}") + 12
    every = next(it for it in (1, 2, 5, 10, 25) if it * pitch >= room)
    for place in range(len(strip.hands)):
        number = strip.first + place + 1
        if number % every == 0 or (not place and (number == 1 or len(strip.hands) < every)):
            is_at_edge = place == len(strip.hands) - 1 and pitch < 20 < place * pitch
            x, anchor = (
                ((place + 1) * pitch, "end") if is_at_edge else ((place + 0.5) * pitch, "middle")
            )
            yield Label(x, baseline, f"{number:,}", 10, anchor=anchor)

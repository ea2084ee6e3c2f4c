"""Lays out the 13×13 grid of starting hands by Sklansky group, with the hands dealt marked."""

from collections.abc import Iterator

from sim.errors import shorten
from sim.history.hand import short_form
from sim.history.summary import GROUPS, Cards
from sim.history.tables import Review
from sim.history.views.shapes import INK, MUTED, ORANGE, PAPER, Boxes, Drawing, Label, Shape
from sim.history.views.wording import counted, quality_rule
from sim.poker.starting_hands import GRID, SKLANSKY_GROUPS

_CELL, _GAP, _MARGIN = 42, 2, 16
_SIDE = _CELL * len(GRID) - _GAP
_BLUES = ((16, 66, 122), (176, 210, 242))
_GREYS = ((184, 191, 199), (229, 232, 236))
_NO_GROUP = "#f6f7f9"


def colours(group: int | None, worst_group: int) -> tuple[str, str]:
    """The fill of a group, darker for a better one, and the ink that shows on it."""
    if group is None:
        return _NO_GROUP, MUTED
    is_quality = group <= worst_group
    ramp, first, last = (_BLUES, 1, worst_group) if is_quality else (_GREYS, worst_group + 1, 8)
    share = (group - first) / (last - first or 1)
    fill = "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in zip(*ramp, strict=True))
    return fill, PAPER if is_quality and share < 0.45 else INK


def grid(cards: Cards) -> Drawing:
    drawing = Drawing(_SIDE, 0, "Starting hands by Sklansky group, with how often each was dealt")
    drawing.add(list(_cells(cards)), _SIDE + 12)
    drawing.add(list(_key(cards.worst_group)), 42)
    return drawing


def titled_grid(review: Review) -> Drawing:
    bare = grid(review.cards)
    drawing = Drawing(bare.width + 2 * _MARGIN, _MARGIN, bare.description)
    dealt = counted(review.cards.hands, "hand")
    about = f"{dealt} dealt. Suited hands are above the diagonal."
    heading = [
        Label(0, 16, shorten(review.title, 44), 16, INK, is_bold=True),
        Label(0, 36, about, 12),
    ]
    drawing.add(heading, 48, _MARGIN)
    drawing.layers += [((_MARGIN, drawing.height + y), shapes) for (_, y), shapes in bare.layers]
    drawing.height += bare.height + _MARGIN
    return drawing


def _cells(cards: Cards) -> Iterator[Shape]:
    side = _CELL - _GAP
    for down, names in enumerate(GRID):
        for across, name in enumerate(names):
            x, y, group = across * _CELL, down * _CELL, SKLANSKY_GROUPS.get(name)
            fill, ink = colours(group, cards.worst_group)
            yield Boxes([(x, y, side, side)], fill)
            count = cards.dealt[name]
            yield Label(x + side / 2, y + 17, short_form(name), 13, ink, "middle", bool(count))
            if group:
                yield Label(x + 4, y + side - 5, str(group), 10, ink)
            if count:
                yield from _badge(x + side - 2, y + side - 2, str(count))


def _badge(right: float, bottom: float, text: str) -> Iterator[Shape]:
    size = 11 if len(text) < 4 else 8
    width = 7 + 0.65 * size * len(text)
    yield Boxes([(right - width, bottom - 14, width, 14)], ORANGE, "dealt")
    yield Label(right - width / 2, bottom - 3, text, size, PAPER, "middle", True)


def _key(worst_group: int) -> Iterator[Shape]:
    yield Label(0, 14, "Group", 12)
    for group in GROUPS:
        fill, ink = colours(group, worst_group)
        yield Boxes([(18 + 24 * group, 0, 22, 20)], fill)
        yield Label(29 + 24 * group, 14, str(group), 11, ink, "middle")
    yield from _badge(_SIDE - 76, 17, "2")
    yield Label(_SIDE - 70, 14, "times dealt", 12)
    yield Label(0, 38, f"Blue is for quality hands: {quality_rule(worst_group)}.", 12)

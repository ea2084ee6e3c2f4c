"""Draws the sparkline and the grid in characters. They read without colour too."""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sim.history.hand import short_form
from sim.history.money import brief
from sim.history.summary import Cards
from sim.history.views.grid import colours
from sim.history.views.shapes import BLUE, ORANGE
from sim.history.views.wording import quality_rule
from sim.history.views.wrapping import Stretch, Strip, strips_of
from sim.poker.starting_hands import GRID, SKLANSKY_GROUPS

Piece = tuple[str, str]
"""Text and its style."""

MARGIN = 8
_GREY = "#8a929b"
_LETTERS = {"button": "D", "late": "l", "middle": "m", "early": "e", "blinds": "b", None: " "}


class Glyphs(NamedTuple):
    bars: str
    dashes: str
    """Both for other hands, and then for quality hands."""
    stack: str
    """From the bottom of a line to its top."""
    ev: str


UNICODE = Glyphs("▒█", "-━", "⣀⠤⠒⠉", "·")
ASCII = Glyphs("|#", "-=", "_.*'", "+")


def across(width: int) -> int:
    """Hands in a row: whole tens, so that their numbers line up."""
    return max(10, (width - MARGIN) // 10 * 10)


def sparkline(
    stretch: Stretch, width: int, worst_group: int, glyphs: Glyphs
) -> Iterator[list[Piece]]:
    count = len(stretch.hands)
    pitch = max(1, min(3, across(width) // count))
    reach = 3 if count <= 3 * across(width) else 2
    for strip in strips_of(stretch, across(width)):
        cells = [
            _column(strip, place, hand.is_quality(worst_group), reach, glyphs)
            for place, hand in enumerate(strip.hands)
        ]
        labels = {0: strip.scale.high, 2 * reach: strip.scale.low}
        for line in range(2 * reach + 1):
            label = brief(labels[line], stretch.session.currency) if line in labels else ""
            pieces = (piece for it in cells for piece in _widened(it[line], pitch, glyphs))
            yield [(f"{label:>{MARGIN - 1}} ", "dim"), *_joined(pieces)]
        if any(hand.position for hand in strip.hands):
            letters = "".join(_LETTERS[hand.position].ljust(pitch) for hand in strip.hands)
            yield [(f"{'seat':>{MARGIN - 1}} {letters}", "dim")]
        every = 5 if pitch > 1 else 10
        numbers = range(strip.first + 1, strip.first + len(strip.hands) + 1, every)
        ticks = "".join(f"{it:<{every * pitch},}" for it in numbers).rstrip()
        yield [(f"{'hand':>{MARGIN - 1}} {ticks}", "dim")]
        yield []


def _column(strip: Strip, place: int, is_quality: bool, reach: int, glyphs: Glyphs) -> list[Piece]:
    """One hand from top to bottom. The lines pass over the middle, so they hide no dash."""
    hand = strip.hands[place]
    colour = BLUE if is_quality else _GREY
    bar, blank = (glyphs.bars[is_quality], colour), (" ", "")
    rising = [bar if hand.outcome == it else blank for it in ("lost", "won") for _ in range(reach)]

    def plot(amount: int, marks: str, style: str) -> None:
        steps = len(rising) * len(marks)
        line, step = divmod(min(steps - 1, int(strip.scale.share(amount) * steps)), len(marks))
        is_on_bar = hand.outcome == ("lost" if line < reach else "won")
        rising[line] = marks[step], f"{style} on {colour}" if is_on_bar else style

    # With two lines to a bar, a second mark could hide all of it.
    if strip.luck and strip.luck[place] and (reach > 2 or hand.outcome == "folded"):
        plot(hand.stack - strip.luck[place], glyphs.ev, f"bold {ORANGE}")
    plot(hand.stack, glyphs.stack, "bold")
    middle = (glyphs.dashes[is_quality], colour) if hand.outcome == "folded" else bar
    return [*rising[:reach], middle, *rising[reach:]][::-1]


def _widened(piece: Piece, pitch: int, glyphs: Glyphs) -> list[Piece]:
    """Bars keep a gap between them, and the stack runs across it."""
    glyph, style = piece
    gap = (glyph, "bold") if glyph in glyphs.stack else (" ", "")
    return [(glyph * (pitch - 1), style), gap] if pitch > 1 else [piece]


def _joined(pieces: Iterable[Piece]) -> list[Piece]:
    runs = itertools.groupby(pieces, key=lambda piece: piece[1])
    return [("".join(text for text, _ in run), style) for style, run in runs]


def key(worst_group: int, glyphs: Glyphs, *, has_ev: bool) -> list[list[Piece]]:
    return [
        [
            ("Up: won. Down: lost. Dash: folded. ", "dim"),
            (glyphs.bars[1] + glyphs.dashes[1], BLUE),
            (f" {quality_rule(worst_group)}, ", "dim"),
            (glyphs.bars[0] + glyphs.dashes[0], _GREY),
            (" other hands.", "dim"),
        ],
        [
            (glyphs.stack[1:3], "bold"),
            (" the stack before each hand", "dim"),
            *[(", ", "dim"), (glyphs.ev * 2, ORANGE), (" with all-ins at their EV", "dim")]
            * has_ev,
            (".", "dim"),
        ],
        [("Seat: D button, l late, m middle, e early, b blinds.", "dim")],
    ]


def grid(cards: Cards, width: int) -> Iterator[list[Piece]]:
    """Two lines for each row: a hand's name, and below it its group and how often it came."""
    size = 6 if width >= 6 * len(GRID) else 4
    for names in GRID:
        above, below = [], []
        for name in names:
            group, count = SKLANSKY_GROUPS.get(name), cards.dealt[name]
            fill, ink = colours(group, cards.worst_group)
            style = f"{'bold ' * bool(count)}{ink} on {fill}"
            star = "*" * (group is not None and group <= cards.worst_group)
            above.append((f"{short_form(name)}{star}".ljust(size), style))
            times = "" if not count else f"x{count}" if count < 10 ** (size - 3) else "++"
            below.append((f"{group or '.'} {times}".ljust(size), style))
        yield above
        yield below

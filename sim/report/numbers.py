"""Writes figures with the digits that their errors justify, and no more."""

import math

from sim.engine.figures import Cell, Figure

_EXACT_DIGITS = 4
_LONGEST_FRACTION = 25
_LOPSIDED = 1.25


def scale(figure: Figure) -> int:
    return 100 if figure.percent else 1


def decimals(margin: float) -> int:
    """Enough to show the first digit of a margin of error."""
    return max(0, -math.floor(math.log10(float(f"{margin:.1g}")))) if margin else 0


def show(cell: Cell, *, margin: bool = True) -> str:
    if isinstance(cell, Figure):
        return _estimate(cell, margin) if cell.trials else _exact(cell)
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, int):
        return f"{cell:,}"
    return "-" if cell is None else str(cell)


def _estimate(figure: Figure, with_margin: bool) -> str:
    value, margin = figure.value * scale(figure), figure.half_width * scale(figure)
    places, unit = decimals(margin), "%" * figure.percent
    if figure.percent and figure.law.is_share and figure.value in (0, 1) and margin:
        bound = math.ceil(margin * 10**places) / 10**places
        return f">{100 - bound:.{places}f}%" if figure.value else f"<{bound:.{places}f}%"
    if _is_lopsided(figure):
        ends = figure.value, figure.low, figure.high
        return "{} ({} to {})".format(*(_two_digits(it * scale(figure)) + unit for it in ends))
    if margin >= 100:
        value, margin = (round(it, 1 - math.floor(math.log10(margin))) for it in (value, margin))
    return f"{value:z,.{places}f}{unit}" + f" ±{margin:,.{places}f}" * with_margin


def _is_lopsided(figure: Figure) -> bool:
    """Whether ± would mislead, as it can for a function of an estimate, which has no bounds."""
    nearer = min(figure.value - figure.low, figure.high - figure.value)
    return math.isinf(figure.law.most) and figure.half_width > _LOPSIDED * nearer


def _two_digits(value: float) -> str:
    rounded = float(f"{value:.2g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 10 else f"{rounded:g}"


def _exact(figure: Figure) -> str:
    value, unit = figure.value * scale(figure), "%" * figure.percent
    if value == round(value):
        return f"{value:z,.0f}{unit}"
    gap = min(abs(value), abs(100 - value)) if figure.percent else abs(value)
    places = max(
        _EXACT_DIGITS, _EXACT_DIGITS - 1 - math.floor(math.log10(gap)) if gap < 0.01 else 0
    )
    return f"{value:,.{places}f}{unit}"


def one_in(cell: Cell) -> str:
    """The N of "1 in N", for a probability that is known well enough to have one."""
    if not isinstance(cell, Figure) or not cell.law.is_event or cell.value <= cell.half_width:
        return ""
    cases = 1 / cell.value
    if not cell.trials:
        return f"{cases:,.{2 if cases < 100 else 0}f}"
    places = min(2, -math.floor(math.log10(cases * cell.half_width / cell.value)))
    return f"{round(cases, places):,.{max(places, 0)}f}"


def fraction(cell: Cell) -> str:
    text = str(cell.fraction) if isinstance(cell, Figure) and cell.fraction is not None else ""
    return text if len(text) <= _LONGEST_FRACTION else ""

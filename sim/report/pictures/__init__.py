"""Chooses and draws the picture that fits each table."""

from collections.abc import Sequence

from sim.engine.figures import Row
from sim.engine.kind import Layout
from sim.engine.study import Outcome
from sim.report.pictures import coded, grids, series


def pictures_of(outcome: Outcome) -> dict[str, bytes]:
    """PNG files by the name of their table."""
    pictures = {}
    swept = len(outcome.scenario.sweep)
    has_plots = any(
        outcome.layouts[name].plot or outcome.layouts[name].legend for name in outcome.tables
    )
    for position, (name, rows) in enumerate(outcome.tables.items()):
        layout = outcome.layouts[name]
        if swept and position == 0:
            picture = _sweep(outcome.question, rows, layout, swept)
        elif position == 0 and not has_plots:
            picture = _picture(outcome.question, rows, layout._replace(plot="bars"))
        else:
            picture = _picture(outcome.question, rows, layout)
        if picture:
            pictures[name] = picture
    return pictures


def _picture(title: str, rows: Sequence[Row], layout: Layout) -> bytes | None:
    if rows and layout.legend:
        return coded.coded_picture(rows, layout, title)
    if rows and layout.chart:
        return grids.chart_picture(title, rows, layout, layout.chart)
    if rows and layout.plot == "heat":
        return grids.heat_picture(title, rows, layout)
    groups = series.split(rows, layout.main, layout.keys[:-1])
    if not groups or not layout.plot:
        return None
    if layout.plot == "line":
        return series.lines_picture(title, {"": groups}, layout.keys[-1], layout.main)
    draw = series.bars_picture if layout.plot == "bars" else series.histogram_picture
    return draw(title, groups, layout)


def _sweep(title: str, rows: Sequence[Row], layout: Layout, swept: int) -> bytes | None:
    """The main column against the last swept key. If others are swept too, each row has a panel."""
    *others, across = layout.keys[:swept]
    own = layout.keys[swept:]
    by_heading: dict[str, list[Row]] = {}
    for row in rows:
        by_heading.setdefault(series.name_of(row, own) if others else "", []).append(row)
    headed = {name: series.split(it, layout.main, others or own) for name, it in by_heading.items()}
    if not any(headed.values()):
        return None
    return series.lines_picture(title, headed, across, layout.main)

"""A run's results as the contents of files."""

import csv
import io
import json
from collections.abc import Sequence
from typing import Any

from sim.engine.figures import Figure, Row
from sim.engine.kind import Layout
from sim.engine.study import Outcome
from sim.report.result import Result
from sim.report.sheets import sheet
from sim.report.terminal import how_it_ran
from sim.report.text import for_markdown, for_spreadsheet

RESULT = "result.json"

_MOST_MARKDOWN_COLUMNS = 14


def as_json(data: object) -> str:
    return json.dumps(data, indent=1, allow_nan=False) + "\n"


def result_files(outcome: Outcome, *, pictures: bool = True) -> dict[str, bytes]:
    """Every file of a result folder, by name."""
    files = {f"{name}.csv": _csv(rows) for name, rows in outcome.tables.items()}
    if pictures and any(outcome.layouts[name].chart for name in outcome.tables):
        from sim.report.pictures import chart_pictures

        files |= chart_pictures(outcome)
    files["summary.md"] = _markdown(outcome).encode()
    files[RESULT] = as_json(Result(outcome).to_dict() | {"files": sorted(files)}).encode()
    return files


def _csv(rows: Sequence[Row]) -> bytes:
    lines = [_flattened(row) for row in rows]
    columns = list({name: None for line in lines for name in line})
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(for_spreadsheet, columns))
    writer.writerows([line.get(name) for name in columns] for line in lines)
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    return text.getvalue().encode("utf-8" if text.getvalue().isascii() else "utf-8-sig")


def _flattened(row: Row) -> dict[str, Any]:
    line: dict[str, Any] = {}
    for name, cell in row.items():
        if not isinstance(cell, Figure):
            line[name] = for_spreadsheet(cell) if isinstance(cell, str) else cell
            continue
        for part, value in cell.to_dict().items():
            if part.endswith("fraction"):  # in one cell, a spreadsheet would take 1/13 for a date
                line[f"{name}_numerator"], line[f"{name}_denominator"] = value.split("/")
            else:
                line[name if part == "value" else f"{name}_{part}"] = value
    return line


def _markdown(outcome: Outcome) -> str:
    lines = [f"# {for_markdown(outcome.scenario.name)}", ""]
    lines += [f"{for_markdown(outcome.question)}.", "", how_it_ran(outcome), ""]
    for name, rows in outcome.tables.items():
        lines += [f"## {name}", "", *_markdown_table(name, rows, outcome.layouts[name]), ""]
    return "\n".join([*lines, f"To repeat this run: `sim run {RESULT}`", ""])


def _markdown_table(name: str, rows: Sequence[Row], layout: Layout) -> list[str]:
    labels, values, extras = sheet(rows[: layout.most_rows], layout)
    columns = [*labels, *values, *extras]
    is_cut = len(rows[: layout.most_rows]) < len(rows)
    columns = columns[:_MOST_MARKDOWN_COLUMNS] if is_cut else columns
    grid = [
        [for_markdown(column.title) for column in columns],
        ["---:" if column.is_number else "---" for column in columns],
        *zip(*([for_markdown(cell.strip()) for cell in it.cells] for it in columns), strict=True),
    ]
    lines = [f"| {' | '.join(cells)} |" for cells in grid]
    return lines + ["", f"The whole table is in {name}.csv."] * is_cut

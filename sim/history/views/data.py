"""A history as JSON and CSV."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

from sim.engine.figures import Figure, Row
from sim.history.hand import Skipped
from sim.history.tables import TABLES, Review
from sim.report.text import for_spreadsheet
from sim.version import FORMAT, VERSION

_MONEY = {"stack", "bet", "net", "cash_out", "all_in_ev", "all_in_net", "adjusted_net"}
"""Numbers that are held as text. Their minus signs start no formula."""


def preamble(review: Review) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "history": {
            "name": review.title,
            "paths": list(review.paths),
            "hero": review.hero,
            "group": review.worst_group,
            "all_in_ev": review.has_ev,
        },
        "versions": {"cardsim": VERSION},
    }


def plain_row(row: Row) -> dict[str, Any]:
    return {key: it.to_dict() if isinstance(it, Figure) else it for key, it in row.items()}


def numeric_row(row: Row) -> dict[str, Any]:
    """With money and figures as floats, ready to be summed and plotted."""
    values = {key: it.value if isinstance(it, Figure) else it for key, it in row.items()}
    return values | {key: float(str(row[key] or "nan")) for key in _MONEY & row.keys()}


def json_pieces(review: Review, **more: object) -> Iterator[str]:
    """The JSON text with a row on each line, so that it need never be in memory as objects."""
    yield json.dumps(preamble(review) | more, indent=1).removesuffix("\n}") + ',\n "tables": {'
    for place, (name, rows) in enumerate(TABLES.items()):
        yield f'{"," * bool(place)}\n  "{name}": ['
        for number, row in enumerate(rows(review)):
            yield f"{',' * bool(number)}\n   {json.dumps(plain_row(row))}"
        yield "\n  ]"
    yield "\n }\n}\n"


def csv_text(review: Review, table: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in TABLES[table](review):
        if not text.tell():
            writer.writerow(row)
        writer.writerow([it if key in _MONEY else _cell(it) for key, it in row.items()])
    # Only the table of skipped hands can be empty.
    return text.getvalue() or ",".join(Skipped._fields) + "\n"


def _cell(value: object) -> object:
    if isinstance(value, str):
        return value if value.isalnum() else for_spreadsheet(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return value.value if isinstance(value, Figure) else value

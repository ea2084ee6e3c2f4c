"""The files of a history's result folder."""

from collections.abc import Iterable, Mapping

from sim.history.tables import TABLES, Review
from sim.history.views.data import csv_text, json_pieces
from sim.report.formats import RESULT


def history_files(
    review: Review, sources: Mapping[str, str], *, report: bool
) -> Mapping[str, bytes | Iterable[bytes]]:
    """Every file by name. `sources` are texts to keep beside the results."""
    files = {name: text.encode() for name, text in sources.items()}
    if report:
        files |= _report(review)
    for table in TABLES:
        text = csv_text(review, table)
        # Excel takes a file for UTF-8 only if it has a byte-order mark.
        files[f"{table}.csv"] = text.encode("utf-8" if text.isascii() else "utf-8-sig")
    return {**files, RESULT: map(str.encode, json_pieces(review, files=sorted(files)))}


def _report(review: Review) -> dict[str, bytes]:
    from sim.history.views.grid import titled_grid
    from sim.history.views.markup import svg
    from sim.history.views.page import page
    from sim.history.views.png import png
    from sim.history.views.sparkline import sparkline

    drawings = {"sparkline": sparkline(review)}
    if review.cards.hands:
        drawings["starting_hands"] = titled_grid(review)
    files = {"report.html": page(review)}
    for name, drawing in drawings.items():
        files |= {f"{name}.svg": svg(drawing), f"{name}.png": png(drawing)}
    return files

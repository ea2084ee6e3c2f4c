"""Runs recorded rules on every pairing of a row with a column, for exact counting.

Rows and columns are records of 16-bit fields. Lanes run along the columns, so whatever depends
on the row alone is computed once a row.
"""

import numpy as np

from sim.core import backends
from sim.core.lanes import Lanes, Word
from sim.core.program import Array, Counts, Program, Trace

_LIMB_BITS = 20
MOST_ROWS = 1 << 16
"""With this many rows, each counting below 2^27, a limb of weight keeps a counter in 63 bits."""


class Cell(Trace):
    """One row met with one column."""

    def __init__(self) -> None:
        super().__init__()
        self.table("weights", 64)

    def row(self, fields: int) -> list[Word]:
        self.table("rows")
        return [Lanes("row", 16, detail=(field, fields)) for field in range(fields)]

    def column(self, fields: int) -> list[Word]:
        self.table("columns")
        return [Lanes("column", 16, detail=(field, fields)) for field in range(fields)]

    def build(self) -> Program:
        position = Lanes("position", 32)
        (columns,) = self.values("column_count", 1, bits=32)
        return self._build(position < columns, position + 1 < columns, is_grid=True)


class Columns:
    """Records laid out for vector loads: blocks of WIDEST columns, field by field."""

    def __init__(self, records: Array) -> None:
        self.count, fields = records.shape
        blocks = self.count // backends.WIDEST + 2  # a last, idle step reads past the end
        padded = np.zeros((blocks * backends.WIDEST, fields), np.uint16)
        padded[: self.count] = records
        self.blocks = padded.reshape(blocks, backends.WIDEST, fields).transpose(0, 2, 1).copy()


class Grid(backends.Job):
    """Counts by `rules(cell, shape)`."""

    trace = Cell

    def seconds(self, cells: float) -> float:
        return self._seconds(cells)

    def prepare(self, backend: str, cells: float) -> None:
        self._choose(backend, cells)

    def count(self, rows: Array, columns: Columns, weights: Array) -> Array:
        """All the cells as Python integers, each row's part multiplied by its weight."""
        assert len(rows) <= MOST_ROWS
        bits = int(weights.max()).bit_length()
        if bits <= _LIMB_BITS:
            return self._run(rows, columns, weights).astype(object)
        counted = self._program.new_output().astype(object)
        for shift in range(0, bits, _LIMB_BITS):
            limbs = (weights >> shift) & ((1 << _LIMB_BITS) - 1)
            counted += self._run(rows, columns, limbs).astype(object) << shift
        return counted

    def split(self, cells: Array) -> Counts:
        return self._program.split(cells)

    def count_once(self, rows: Array, columns: Columns) -> Counts:
        """The counters as 64-bit integers, with no weights."""
        return self._program.split(self._run(rows, columns, np.ones(len(rows))))

    def _run(self, rows: Array, columns: Columns, weights: Array) -> Array:
        inputs = {"rows": rows, "weights": weights, "columns": columns.blocks}
        arranged = self._program.arrange(
            {**self._inputs, **inputs, "column_count": [columns.count]}
        )
        output = self._program.new_output()
        self._runner()(0, len(rows), arranged, output)
        return output

"""The cards still to deal, in lanes: which card lies at a position, and taking it out.

The stock is sorted by class, and `ends[c]` is where the cards of class c end.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.core.lanes import Lanes, Word, bit, high_product, how_many, lift, popcount, resize, select
from sim.core.program import Array
from sim.core.sampling import Step

_WORD = 16


class Faces(NamedTuple):
    """The number that each class shows in each column."""

    classes: int
    columns: tuple[tuple[int, ...], ...]

    @property
    def changes(self) -> int:
        """What `by_comparing` costs, in selections."""
        return sum(a != b for column in self.columns for a, b in itertools.pairwise(column))

    def by_comparing(self, position: Word, ends: Sequence[Word]) -> list[Word]:
        shown = []
        for column in self.columns:
            number: Word = column[0]
            for end, (before, after) in zip(ends, itertools.pairwise(column), strict=False):
                if before != after:
                    number = select(position >= end, after, number)
            shown.append(number)
        return shown

    def _packing(self) -> list[tuple[int, int, int]]:
        """For each column: its table of 32-bit words, its shift there, and its width."""
        fields, table, used = [], 0, 0
        for column in self.columns:
            width = max(column).bit_length()
            if used + width > 32:
                table, used = table + 1, 0
            fields.append((table, used if width else 0, width))
            used += width
        return fields

    def by_looking_up(self, step: Step, position: Word) -> list[Word]:
        shown = []
        for table, shift, width in self._packing():
            word = step.table(f"faces{table}", 32)[position]
            is_low = shift + width <= 16
            field = resize(word, 16) >> shift if is_low else resize(word >> shift, 16)
            shown.append(field & (1 << width) - 1)
        return shown

    def inputs(self, copies: Sequence[int]) -> dict[str, object]:
        tables: dict[str, Array] = {}
        for column, (table, shift, _) in zip(self.columns, self._packing(), strict=True):
            name = f"faces{table}"
            tables[name] = tables.get(name, 0) + (np.repeat(column, copies) << shift)
        biased = [(1 << 16) % max(left, 1) for left in range(sum(copies) + 1)]
        return {**tables, "ends": list(itertools.accumulate(copies)), "biased": biased}


class Memory:
    """Words that a lane keeps through the steps of one deal, and resets for the next."""

    def __init__(self, step: Step) -> None:
        self.step = step
        self._firsts: dict[int, Word] = {}
        self._changes: list[tuple[Lanes, Word]] = []

    def word(self, first: Word, bits: int = 16) -> Lanes:
        kept = self.step.carry(first, bits)
        self._firsts[kept.serial] = first
        return kept

    def change(self, kept: Lanes, following: Word) -> None:
        self._changes.append((kept, following))

    def reset_where(self, flag: Word) -> None:
        for kept, following in self._changes:
            fresh = lift(self._firsts[kept.serial], kept.bits)
            self.step.update(kept, select(flag, fresh, following))


class Drawn(NamedTuple):
    is_fair: Word
    """Unset where the random word was a biased one, and nothing was drawn."""
    face: list[Word]
    left: Word


def draw_card(memory: Memory, faces: Faces, size: int) -> Drawn:
    """Take one uniformly random card from each lane's stock, which must not be empty."""
    step, left = memory.step, memory.word(size)
    word = step.word()
    # Lemire's method, with 2^16 mod the bound looked up because the bound differs by lane.
    is_fair = word * left >= resize(step.table("biased", 32)[left], 16)
    position = high_product(word, left)
    memory.change(left, after := left - resize(is_fair, 16))

    if faces.classes + faces.changes // 4 <= 2 * size // _WORD + 24:
        ends = _shrinking(memory, step.values("ends", faces.classes)[:-1], position, is_fair)
        return Drawn(is_fair, faces.by_comparing(position, ends), after)
    return Drawn(is_fair, faces.by_looking_up(step, _take(memory, size, position, is_fair)), after)


def _shrinking(memory: Memory, fresh: Sequence[Word], position: Word, taken: Word) -> list[Lanes]:
    """Ends that move down past each position taken."""
    ends = [memory.word(end) for end in fresh]
    gone = select(taken, position, 0xFFFF)
    for end in ends:
        memory.change(end, end - resize(gone < end, 16))
    return ends


def _take(memory: Memory, size: int, position: Word, taken: Word) -> Word:
    """Where the card at `position` lay in the full stock, by one bit for each card left.

    With many classes this is less work than an end for each.
    """
    starts = range(0, size, _WORD)
    masks = [memory.word((1 << min(_WORD, size - start)) - 1) for start in starts]
    ends = _shrinking(memory, starts[1:], position, taken)
    mask: Word = masks[0]
    skipped: Word = 0
    for end, later in zip(ends, masks[1:], strict=True):
        mask, skipped = select(position >= end, later, mask), select(position >= end, end, skipped)
    index, rest = how_many(position >= end for end in ends), position - skipped

    offset: Word = 0
    for width in (8, 4, 2, 1):
        below = popcount(mask & (1 << width) - 1)
        is_above = rest >= below
        rest, mask = select(is_above, rest - below, rest), select(is_above, mask >> width, mask)
        offset += select(is_above, width, 0)
    gone = select(taken, bit(offset), 0)
    for number, kept in enumerate(masks):
        memory.change(kept, select(index == number, kept ^ gone, kept))
    return index * _WORD + offset

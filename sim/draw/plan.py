"""A checked scenario in the form that the sampler and the solver share."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import groupby
from typing import NamedTuple

from sim.draw.measures import Column, Measure, State
from sim.draw.terms import Term, needed_by


class Reading(NamedTuple):
    """A measure of some known cards and then of the cards dealt to some places."""

    measure: Measure
    known: tuple[int, ...]
    places: frozenset[int]

    @property
    def start(self) -> State:
        measure = self.measure
        return reduce(measure.plus, map(measure.face, self.known), measure.empty)


class Question(NamedTuple):
    """An answer of `scale * top / bottom`, where those two are terms. A condition is 0 or 1."""

    top: int
    bottom: int
    scale: Fraction
    is_condition: bool
    labels: tuple[str, ...] = ()
    """Names for the values 0, 1, 2 and so on, if they have names."""

    @property
    def roots(self) -> tuple[int, int]:
        return self.top, self.bottom


class Pile(NamedTuple):
    """Cards that are dealt one after another and go to the same readings."""

    size: int
    until: int | None
    """The term that ends the pile, in place of a size."""
    readings: frozenset[int]


class Scope(NamedTuple):
    """As much of the deal as some terms depend on."""

    readings: dict[int, Reading]
    outputs: dict[int, tuple[int, ...]]
    """The results that are read from each reading."""
    piles: tuple[Pile, ...]

    @property
    def is_ordered(self) -> bool:
        """Whether more matters than which cards end up in which pile."""
        return any(pile.until is not None for pile in self.piles) or any(
            reading.measure.is_ordered for reading in self.readings.values()
        )

    @property
    def columns(self) -> tuple[Column, ...]:
        measures = (reading.measure for reading in self.readings.values())
        return tuple({column: None for measure in measures for column in measure.columns})


class Class(NamedTuple):
    """Cards that some columns cannot tell apart."""

    card: int
    """Any one of them."""
    copies: int


@dataclass(frozen=True)
class Plan:
    stock: tuple[int, ...]
    """The copies of each different card that are left once the known cards are out."""
    places: tuple[int | None, ...]
    """The deal in order: None for one random card, or the term that ends a hand."""
    readings: tuple[Reading, ...]
    terms: tuple[Term, ...]
    given: int
    questions: tuple[Question, ...]

    def cells(self, question: Question) -> tuple[int, int]:
        """The shape of a question's tally: a cell for each top and bottom, from their least."""
        top, bottom = self.terms[question.top], self.terms[question.bottom]
        return top.high - top.low + 1, bottom.high - bottom.low + 1

    def scope(self, roots: Sequence[int]) -> Scope:
        used = (self.readings[reading].places for reading in self._outputs(roots))
        places = self.places[: max((max(places) + 1 for places in used), default=0)]
        untils = [until for until in places if until is not None]
        outputs = self._outputs([*roots, *untils])
        readings = {number: self.readings[number] for number in outputs}

        def destination(place: int) -> tuple[int | None, frozenset[int], int]:
            takers = frozenset(number for number, it in readings.items() if place in it.places)
            return places[place], takers, 0 if places[place] is None else place

        piles = [
            Pile(len(list(run)) if until is None else 0, until, takers)
            for (until, takers, _), run in groupby(range(len(places)), destination)
        ]
        if not untils:  # any cards of a shuffled deck are as good as any others
            piles = [pile for pile in piles if pile.readings]
        return Scope(readings, outputs, tuple(piles))

    def _outputs(self, roots: Iterable[int]) -> dict[int, tuple[int, ...]]:
        terms = (self.terms[place] for place in needed_by(self.terms, roots))
        reads = sorted({term.detail for term in terms if term.op == "read"})
        return {
            reading: tuple(output for _, output in group)
            for reading, group in groupby(reads, lambda read: read[0])
        }

    def classes(self, columns: Sequence[Column]) -> list[Class]:
        found: dict[tuple[int, ...], Class] = {}
        for card, copies in enumerate(self.stock):
            if copies:
                face = tuple(column[card] for column in columns)
                first, before = found.get(face, (card, 0))
                found[face] = Class(first, before + copies)
        return [found[face] for face in sorted(found)]

"""Finds the five cards that play, and puts them into words."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sim.core.cards import RANKS, card_name
from sim.poker.games import Game
from sim.poker.holding import card_of
from sim.poker.lowball import qualifying_low, razz
from sim.poker.strength import Category, Ranking, Strength, best_five

_NAMES = (
    *("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king", "ace"),
)
_ACE = len(RANKS) - 1
_STRAIGHTS = (Category.straight, Category.straight_flush, Category.royal_flush)
_FIRST_KICKER = {
    Category.high_card: 1,
    Category.pair: 2,
    Category.two_pair: 4,
    Category.three_of_a_kind: 3,
    Category.four_of_a_kind: 4,
}
_CODED_PLACES = {
    Category.pair: (0, 2, 3, 4),
    Category.two_pair: (0, 2, 4),
    **dict.fromkeys((Category.high_card, Category.straight, Category.flush), (0, 1, 2, 3, 4)),
}
"""The cards whose ranks go into the 24-bit code. Other categories need only the first."""


def rank_name(card: int) -> str:
    return _NAMES[card // 4]


def _plural(card: int) -> str:
    return rank_name(card) + ("es" if rank_name(card) == "six" else "s")


@dataclass(frozen=True)
class BestHand:
    five: tuple[int, ...]
    """The cards that play, most significant first."""
    kind: Category
    strength: Strength
    is_low: bool = False

    @property
    def category(self) -> str:
        return self.kind.name

    @property
    def cards(self) -> list[str]:
        return [card_name(card) for card in self.five]

    @property
    def ranks(self) -> str:
        return "".join(RANKS[card // 4] for card in self.five)

    @property
    def kickers(self) -> str:
        return self.ranks[_FIRST_KICKER.get(self.kind, 5) :]

    @property
    def code(self) -> int:
        """Six nibbles: the category, then the ranks that order five-card hands from one deck."""
        ranks = [card // 4 + 2 for card in self.five]
        if self.kind in _STRAIGHTS and self.five[4] // 4 == _ACE:
            ranks[4] = 1
        nibbles: list[int] = [min(self.kind, Category.straight_flush)]
        nibbles += [ranks[place] for place in _CODED_PLACES.get(self.kind, (0,))]
        return sum(nibble << 4 * (5 - place) for place, nibble in enumerate(nibbles))

    @property
    def description(self) -> str:
        five = self.five
        if self.is_low and self.kind == Category.high_card:
            return f"{rank_name(five[0])} low, {'-'.join(self.ranks)}"
        title, rest = self.kind.name.replace("_", " "), [rank_name(card) for card in five[1:]]
        made = {
            Category.high_card: f"{rank_name(five[0])} high",
            Category.pair: f"pair of {_plural(five[0])}",
            Category.two_pair: f"{title}, {_plural(five[0])} and {_plural(five[2])}",
            Category.straight: f"{title}, {rank_name(five[0])} high",
            Category.flush: f"{title}, {rank_name(five[0])} high, then {'-'.join(rest)}",
            Category.full_house: f"{title}, {_plural(five[0])} full of {_plural(five[3])}",
            Category.straight_flush: f"{title}, {rank_name(five[0])} high",
            Category.royal_flush: title,
        }.get(self.kind, f"{title}, {_plural(five[0])}")
        if not (count := len(self.kickers)):
            return made
        return f"{made}, {'-'.join(rest[-count:])} kicker{'s' * (count > 1)}"

    def what_beats(self, other: "BestHand") -> str:
        """Why this hand, which must be the stronger, beats the other."""
        if self.kind != other.kind:
            winner, loser = (it.kind.name.replace("_", " ") for it in (self, other))
            return f"the category: {winner} beats {loser}"
        place = next(place for place in range(5) if self.ranks[place] != other.ranks[place])
        ordinals = ("first", "second", "third", "fourth", "fifth")
        first_kicker = 5 - len(self.kickers)
        is_group = self.ranks.count(self.ranks[place]) > 1
        if is_group:
            group = {2: "pair", 3: "three of a kind", 4: "four of a kind"}
            what = group[self.ranks.count(self.ranks[place])]
            if self.kind == Category.two_pair:
                what = "lower pair" if place else "higher pair"
            return f"the {what}: {_plural(self.five[place])} beat {_plural(other.five[place])}"
        if place < first_kicker or self.kind == Category.high_card:
            what = f"{ordinals[place]} card" if place else "top card"
        else:
            what = f"{ordinals[place - first_kicker]} kicker" if first_kicker < 4 else "kicker"
        return f"the {what}: {rank_name(self.five[place])} beats {rank_name(other.five[place])}"

    def to_dict(self) -> dict[str, Any]:
        names = ("category", "cards", "ranks", "kickers", "description")
        return {name: getattr(self, name) for name in names}


def best_hand(game: Game, hand: Sequence[int], board: Sequence[int]) -> BestHand:
    """The hand that plays for the pot, or for its high half."""
    ranker = razz if game.is_lowball else best_five
    strength, five = max(
        (ranker([card_of(card) for card in five], (), game.ranking), five)
        for five in _choices(game, hand, board)
    )
    kind = Category(_plain_integer(game.category(strength)))
    ace_is_low = game.is_lowball or (
        kind in _STRAIGHTS and not _plain_integer(strength.major) >> 12 & 1
    )
    return BestHand(_in_order(five, ace_is_low), kind, strength, game.is_lowball)


def best_low(game: Game, hand: Sequence[int], board: Sequence[int]) -> BestHand | None:
    """The hand that plays for the low half, if one qualifies."""
    strength, five = max(
        (qualifying_low([card_of(card) for card in five], (), Ranking()), five)
        for five in _choices(game, hand, board)
    )
    if not strength.major:
        return None
    return BestHand(_in_order(five, True), Category.high_card, strength, True)


def _plain_integer(word: object) -> int:
    assert isinstance(word, int)
    return word


def _choices(game: Game, hand: Sequence[int], board: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Sets of five that the rules allow, among them one of the best."""
    if game.uses_two:
        pairs = itertools.product(itertools.combinations(hand, 2), itertools.combinations(board, 3))
        yield from (two + three for two, three in pairs)
        return
    # Suits matter only in a flush, so beyond flushes one set for each mix of ranks is enough.
    cards = sorted([*hand, *board], reverse=True)
    for suit in range(4):
        yield from itertools.combinations([card for card in cards if card % 4 == suit], 5)
    by_rank = {rank: list(alike) for rank, alike in itertools.groupby(cards, lambda it: it // 4)}
    for ranks in itertools.combinations_with_replacement(by_rank, 5):
        five = [
            card for rank in dict.fromkeys(ranks) for card in by_rank[rank][: ranks.count(rank)]
        ]
        if len(five) == 5:
            yield tuple(five)


def _in_order(five: Sequence[int], ace_is_low: bool) -> tuple[int, ...]:
    sizes = Counter(card // 4 for card in five)

    def significance(card: int) -> tuple[int, int]:
        return sizes[card // 4], card - 52 * (ace_is_low and card // 4 == _ACE)

    return tuple(sorted(five, key=significance, reverse=True))

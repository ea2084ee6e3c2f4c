"""Hands given card by card: AhKh, AsKs**, AA** and KK**ds."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sim.core.cards import RANKS, SUITS, mask_of, parse_cards
from sim.core.masks import suit_lengths
from sim.core.program import Array
from sim.errors import InputError, quote
from sim.poker.games import Game
from sim.poker.ranges.notation import Item

_PATTERN = re.compile(rf"((?:[{RANKS}][{SUITS}]??|\*){{1,60}}?)(ds|ss|r)?")
_PLACE = re.compile(rf"[{RANKS}][{SUITS}]?|\*")


class Pattern(NamedTuple):
    """Every hand that has these cards, and besides them at least these ranks."""

    cards: int
    ranks: tuple[int, ...] = ()
    suiting: str = ""

    def count(self, game: Game) -> int:
        """The number of hands that match, before the suiting narrows them."""
        ways = {0: 1}
        for choices, room in self._choices(game):
            grown: dict[int, int] = {}
            for (size, count), (more, masks) in itertools.product(ways.items(), choices.items()):
                if size + more <= room:
                    grown[size + more] = grown.get(size + more, 0) + count * len(masks)
            ways = grown
        return ways.get(game.hole, 0)

    def hands(self, game: Game) -> Array:
        """The masks of the hands that match, built up a rank at a time so that none repeats."""
        if self.cards.bit_count() == game.hole and not self.suiting:
            return np.array([self.cards], np.uint64)
        partial = {0: np.zeros(1, np.uint64)}
        for choices, room in self._choices(game):
            grown: dict[int, list[Array]] = {}
            for (size, hands), (more, masks) in itertools.product(partial.items(), choices.items()):
                if size + more <= room:
                    grown.setdefault(size + more, []).extend(hands | mask for mask in masks)
            partial = {size: np.concatenate(pieces) for size, pieces in grown.items()}
        hands = partial.get(game.hole, np.zeros(0, np.uint64))
        return hands[_is_suited(hands, self.suiting, game.hole)] if self.suiting else hands

    def _choices(self, game: Game) -> Iterator[tuple[dict[int, list[int]], int]]:
        """For each rank: its allowed sets of cards by size, and the most cards held so far."""
        owed = self.cards.bit_count() + len(self.ranks)
        for rank in range(game.ranking.lowest_rank, len(RANKS)):
            named = self.cards >> 4 * rank & 15
            least = named.bit_count() + self.ranks.count(rank)
            choices: dict[int, list[int]] = {}
            for suits in range(16):
                if suits & named == named and suits.bit_count() >= least:
                    choices.setdefault(suits.bit_count(), []).append(suits << 4 * rank)
            owed -= least
            yield choices, game.hole - owed


def _is_suited(hands: Array, suiting: str, hole: int) -> Array:
    lengths = suit_lengths(hands)
    repeated = (lengths > 1).sum(axis=0, dtype=np.uint8)
    matches: dict[str, Array] = {
        "ds": repeated > 1,
        "ss": (repeated == 1) & (lengths.max(axis=0) == max(2, hole - 3)),
        "r": repeated == 0,
    }
    return matches[suiting]


def read_pattern(item: Item, game: Game) -> Pattern:
    if item.hands == "random":
        return Pattern(0)
    if not (match := _PATTERN.fullmatch(item.hands)):
        raise _unreadable(item, game)
    places, suiting = _PLACE.findall(match[1]), match[2] or ""
    cards = parse_cards([place for place in places if len(place) == 2])
    ranks = tuple(RANKS.index(place) for place in places if place in RANKS and len(place) == 1)
    if suiting and not game.uses_two:
        raise _unreadable(item, game)
    if len(places) > game.hole:
        raise InputError(
            f"{quote(item.typed)} is {len(places)} cards, but a player in {game.title} has "
            f"{game.hole}. Remove some, or choose another game."
        )
    if (ranks or suiting) and not game.board:
        raise InputError(
            f"{quote(item.typed)} needs suits: in {game.title} a player is their known cards, "
            "as in As2d4c, or random."
        )
    if (ranks or suiting) and len(places) < game.hole:
        raise InputError(
            f"{quote(item.typed)} is too short for {game.title}. Give all {game.hole} cards, "
            f"with * for any card, as in {'AA'[: game.hole - 1].ljust(game.hole, '*')}."
        )
    game.check_in_deck(cards)
    if min(ranks, default=12) < game.ranking.lowest_rank:
        raise game.no_such(RANKS[min(ranks)])
    return Pattern(mask_of(cards), ranks, suiting)


def _unreadable(item: Item, game: Game) -> InputError:
    if re.match(rf"[{RANKS}][{SUITS}][^-+*]", item.hands):  # meant as cards: name the bad one
        try:
            parse_cards(item.typed.lstrip("!").partition(":")[0])
        except InputError as error:
            return InputError(f"in {quote(item.typed)}, {error}")
    if game.hole == 2:
        forms = "AhKh, AK, AKs, QQ+, A2s+, 99-55, 15%, AKs:0.5, !AKo"
    else:
        forms = "AsKsQdJd, AA**, AsKs**, KK**ds" if game.uses_two else "As2d4c"
    return InputError(
        f"{quote(item.typed)} is not a hand or a range. Write it like {forms} or random."
    )

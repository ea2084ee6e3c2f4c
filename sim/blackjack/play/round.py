"""One round, in which a player is asked for each decision."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Protocol

from sim.blackjack.actions import DOUBLE, SPLIT, STAND, SURRENDER, UNSPLIT, origin_after_splitting
from sim.blackjack.hand.spot import Spot
from sim.blackjack.holdings import holdings
from sim.blackjack.play.dealing_shoe import value_of
from sim.blackjack.rules import Rules, dealer_stands
from sim.blackjack.settling import (
    BLACKJACK,
    BUST,
    SURRENDERED,
    endings_of_holdings,
    insurance_winnings,
    winnings,
)
from sim.blackjack.shoe import ACE, TEN, Shoe


class Cards(Protocol):
    @property
    def left(self) -> Shoe: ...

    def draw(self) -> str: ...


class Player(Protocol):
    def insures(self, table: "Round") -> bool: ...

    def surrenders_early(self, table: "Round") -> bool: ...

    def acts(self, table: "Round", hand: "Hand", actions: list[int]) -> int:
        """One of `actions`."""


@dataclass(eq=False)
class Hand:
    ranks: list[str]
    origin: int = UNSPLIT
    stake: int = 1
    has_surrendered: bool = False

    @property
    def cards(self) -> tuple[int, ...]:
        return tuple(map(value_of, self.ranks))

    @property
    def hard_total(self) -> int:
        return sum(self.cards) + len(self.cards)

    @property
    def ending(self) -> int:
        endings = endings_of_holdings(after_split=self.origin != UNSPLIT)
        return SURRENDERED if self.has_surrendered else int(endings[holdings().of(self.cards)])


class Round:
    """Cards come off the shoe in the simulator's order. Money is in initial bets."""

    def __init__(self, rules: Rules, shoe: Cards, bankroll: Fraction) -> None:
        self._rules, self._shoe, self._bankroll = rules, shoe, bankroll
        first, upcard, second = shoe.draw(), shoe.draw(), shoe.draw()
        self.hands, self.dealer = [Hand([first, second])], Hand([upcard])
        """The dealer's hand has only the cards that are face up."""
        self._hole = shoe.draw() if rules.peek else None
        self.is_insured = False

    def spot(self, hand: Hand) -> Spot:
        unseen = self._shoe.left
        if self._hole and not unseen.is_infinite:
            hole = value_of(self._hole)
            counts = (count + (card == hole) for card, count in enumerate(unseen.counts))
            unseen = unseen._replace(counts=tuple(counts))
        place = hand.origin, len(self.hands) - 1, hand is self.hands[0]
        return Spot(self._rules, hand.cards, self.dealer.cards[0], unseen, *place)

    def play(self, player: Player) -> None:
        hand, upcard = self.hands[0], self.dealer.cards[0]
        if upcard == ACE and self._spare >= Fraction(1, 2):
            self.is_insured = player.insures(self)
        is_over = False
        if self._hole and upcard in (ACE, TEN):
            if self._rules.surrender == "early" and hand.ending != BLACKJACK:
                hand.has_surrendered = player.surrenders_early(self)
            is_over = Hand([*self.dealer.ranks, self._hole]).ending == BLACKJACK
        if not (is_over or hand.has_surrendered):
            for hand in self.hands:  # a split adds the next hand to the list
                self._play_hand(player, hand)
        self._play_dealer()

    def won_by(self, hand: Hand) -> Fraction | int:
        is_first = hand is self.hands[0]
        return winnings(self._rules, hand.ending, self.dealer.ending, hand.stake, is_first)

    @property
    def won_by_insurance(self) -> Fraction | int:
        return insurance_winnings(self.dealer.ending) * self.is_insured

    @property
    def won(self) -> Fraction | int:
        return sum(map(self.won_by, self.hands)) + self.won_by_insurance

    @property
    def _spare(self) -> Fraction:
        return self._bankroll - sum(it.stake for it in self.hands) - Fraction(self.is_insured, 2)

    def _play_hand(self, player: Player, hand: Hand) -> None:
        while hand.ending != BUST and hand.stake == 1:
            if len(hand.ranks) == 1:
                hand.ranks.append(self._shoe.draw())
            actions = self.spot(hand).actions()
            actions = [it for it in actions if it not in (DOUBLE, SPLIT) or self._spare >= 1]
            action = player.acts(self, hand, actions) if len(actions) > 1 else STAND
            if action in (STAND, SURRENDER):
                hand.has_surrendered = action == SURRENDER
                return
            if action == SPLIT:
                hand.origin = origin_after_splitting(hand.cards[0])
                self.hands.insert(self.hands.index(hand) + 1, Hand([hand.ranks.pop()], hand.origin))
            hand.stake += action == DOUBLE
            hand.ranks.append(self._shoe.draw())

    def _play_dealer(self) -> None:
        dealer, hits_soft_17 = self.dealer, self._rules.hit_soft_17
        dealer.ranks.append(self._hole or self._shoe.draw())
        self._hole = None
        is_needed = any(hand.ending < BUST for hand in self.hands)
        while is_needed and not dealer_stands(dealer.hard_total, ACE in dealer.cards, hits_soft_17):
            dealer.ranks.append(self._shoe.draw())

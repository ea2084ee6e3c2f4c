"""What each all-in was worth when the betting ended, from exact equities."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from sim.config.source import Source
from sim.engine.figures import Figure
from sim.engine.progress import Progress
from sim.engine.study import run_study
from sim.history.hand import AllIn, Hand
from sim.history.money import CENT


def value_all_ins(hands: Sequence[Hand]) -> None:
    """Fills in `equity` and `ev` for each hand that has an all-in."""
    all_ins = [(hand, hand.all_in) for hand in hands if hand.all_in]
    progress = Progress("all-in EV")
    try:
        for done, (hand, all_in) in enumerate(all_ins):
            progress.show(done / len(all_ins), f"{done:,} of {len(all_ins):,}")
            worth = _worth(hand, all_in)
            hand.equity = worth / (sum(pot.size for pot in all_in.pots) or 1)
            hand.ev = round(worth * all_in.after_rake / CENT) * CENT - hand.bet
    finally:
        progress.close()


def _worth(hand: Hand, all_in: AllIn) -> Fraction:
    """The hero's expected share of each pot, added up."""
    assert hand.cards
    worth = Fraction(0)
    for size, rivals in all_in.pots:
        # A player who is out of a side pot still holds cards that cannot come.
        dead = "".join(cards for cards in all_in.pots[0].rivals if cards not in rivals)
        players = (hand.cards.replace(" ", ""), *rivals)
        worth += size * (_equity(hand.game, players, all_in.board, dead) if rivals else 1)
    return worth


@lru_cache(maxsize=1 << 14)
def _equity(game: str, players: tuple[str, ...], board: str, dead: str) -> Fraction:
    spot = {"game": game, "players": list(players), "board": board, "dead": dead}
    study = Source({"kind": "equity", "method": "exact", **spot}).study()
    figure = run_study(study, 1, "auto").tables["equity"][0]["equity"]
    assert isinstance(figure, Figure)
    assert figure.fraction is not None
    return figure.fraction

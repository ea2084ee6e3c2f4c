"""The other poker games against poker-equity."""

import poker_equity

from benchmarks.harness import exact, sampled

PEER_TRIALS = 300_000
OMAHA = ["AsAhKsKh", "JdTd9c8c"]

# Our game, the peer's name for it, the players and the target
CASES = [
    ("omaha", "omaha", OMAHA, 10),
    ("omaha", "omaha", ["AsAhKsKh", "random"], 5),
    ("omaha-hilo", "omaha_hi_lo", ["As2s3dKd", "QhQcJhTc"], 5),
    ("stud", "stud", ["AsAhKd", "9c8c7c"], 5),
    ("stud-hilo", "stud_hi_lo", ["As2d4c", "QcQd9h"], 5),
    ("razz", "razz", ["As2d4c", "3c5d6h"], 5),
    ("shortdeck", "short_deck", ["AhKh", "QsQd"], 5),
]


def measure():
    for game, variant, players, target in CASES:
        hands = [player.replace("random", "****") for player in players]

        def peer(variant=variant, hands=hands):
            result = poker_equity.chunk_from_text(variant, hands, samples=PEER_TRIALS, threads=1)
            return result["players"][0]["equity"]

        scenario = {"kind": "equity", "game": game, "players": players, "trials": 20_000_000}
        work = f"{game}, {' v '.join(players)}"
        yield sampled(work, scenario, "poker-equity", peer, PEER_TRIALS, at_least=target)

    yield exact(
        f"exact omaha, {' v '.join(OMAHA)}",
        {"kind": "equity", "game": "omaha", "players": OMAHA},
        "poker-equity",
        lambda: poker_equity.exact_from_text("omaha", OMAHA)["players"][0]["equity"],
        at_least=5,
    )

"""Writes small hand histories for the tests."""

import textwrap

import sim

CASH = "Hold'em No Limit ($1/$2 USD)"


def stars(play, *, stacks=(100, 100, 100), number=1001, about=CASH, time="2024/03/01 20:00:00 ET"):
    """A PokerStars hand. Seat 1 is Hero and has the button; the others are B, C and so on."""
    names = ["Hero", *"BCDEFGHI"]
    seats = "".join(
        f"Seat {seat}: {name} (${stack} in chips)\n"
        for seat, (name, stack) in enumerate(zip(names, stacks, strict=False), start=1)
    )
    header = f"PokerStars Hand #{number}: {about} - {time}\n"
    table = "Table 'Test' 9-max Seat #1 is the button\n"
    return header + table + seats + textwrap.dedent(play).strip() + "\n\n\n"


STEAL = """
    B: posts small blind $1
    C: posts big blind $2
    *** HOLE CARDS ***
    Dealt to Hero [Td Kh]
    Hero: raises $4 to $6
    B: folds
    C: folds
    Uncalled bet ($4) returned to Hero
    Hero collected $5 from pot
    *** SUMMARY ***
    Total pot $5 | Rake $0
    Seat 1: Hero (button) collected ($5)
"""
"""Hero nets the blinds: $3."""

FULL_TILT = """\
Full Tilt Poker Game #77: Made-up Cup (4242), Table 3 - 500/1,000 Ante 100 - No Limit Hold'em - \
21:05:09 CET - 2010/02/03 [15:05:09 ET - 2010/02/03]
Seat 2: Hero (12,000)
Seat 4: Seat Four (3,100)
Seat 5: Seat Five (20,000), is sitting out
Hero antes 100
Seat Four antes 100
Seat Five antes 100
Seat Four posts the small blind of 500
Seat Five posts the big blind of 1,000
The button is in seat #2
*** HOLE CARDS ***
Dealt to Hero [8s 9s]
Hero raises to 2,500
Seat Four raises to 3,000, and is all in
Seat Five folds
Hero calls 500
Seat Four shows [Ac Ad]
Hero shows [8s 9s]
*** FLOP *** [2c 7d Jh] (Total Pot: 7,300, 2 Players, 1 All-In)
*** TURN *** [2c 7d Jh] [3c]
*** RIVER *** [2c 7d Jh 3c] [4d]
Seat Four wins the pot (7,300) with a pair of Aces
*** SUMMARY ***
Total pot 7,300 | Rake 0
Board: [2c 7d Jh 3c 4d]
Seat 2: Hero (button) showed [8s 9s] and lost with Jack Nine high
Seat 4: Seat Four (small blind) showed [Ac Ad] and won (7,300) with a pair of Aces
Seat 5: Seat Five (big blind) folded before the Flop

"""

PHH = """\
variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [100, 100, 100]
actions = ["d dh p1 ????", "d dh p2 ????", "d dh p3 AsKs", "p3 cbr 6", "p1 f", "p2 f"]
"""
"""p3 nets the blinds: 3."""


def tables(folder, text, **options):
    path = folder / "hands.txt"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return sim.read_history(path, **{"all_in_ev": False, **options}).to_dict()["tables"]


def only_hand(folder, text, **options):
    found = tables(folder, text, **options)
    assert found["skipped"] == []
    (hand,) = found["hands"]
    return hand


def pick(row, *names):
    return tuple(row[name] for name in names)

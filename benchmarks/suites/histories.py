"""Reading made-up PokerStars hands: against pokerkit, and at 100,000 hands."""

import re
import subprocess
import sys
import tempfile
import warnings
from decimal import Decimal
from pathlib import Path

import pokerkit

import sim
from benchmarks.harness import Line, median_seconds, one_core
from sim.history.sample import made_up_hands

PEER_HANDS = 500
FEW, MANY = 10_000, 100_000
WHOLE_COMMAND = """
import sys, time
from sim.cli.main import main
try:
    main()
finally:
    peak = open("/proc/self/status").read().split("VmHWM:")[1].split()[0]
    print(time.process_time(), int(peak) / 1024, file=sys.stderr)
"""


def measure():
    hands = [text for text, _ in made_up_hands(FEW, seed=1)]
    with tempfile.TemporaryDirectory() as folder:
        yield against_pokerkit(Path(folder, "peer.txt"), hands[:PEER_HANDS])
        if sys.platform.startswith("linux"):
            yield from at_scale(Path(folder), hands)


def against_pokerkit(path, hands):
    path.write_text("".join(hands))

    def ours():
        return sim.read_history(path, all_in_ev=False).to_dict()["tables"]["hands"]

    def theirs():
        with warnings.catch_warnings(action="ignore"):  # about a field that it adds itself
            return list(pokerkit.HandHistory.from_pokerstars(path.read_text()))

    stacks = [Decimal(hand["stack"]) for hand in ours()]
    if stacks != [it.starting_stacks[it.players.index("Hero")] for it in theirs()]:
        raise SystemExit("hand histories: cardsim and pokerkit read different hands")
    with one_core():
        our_rate, their_rate = (
            len(hands) / it for it in median_seconds(ours, theirs, rounds=5, warm_ups=0)
        )
    shown = f"{our_rate:,.0f} hands/s", f"pokerkit {their_rate:,.0f} hands/s"
    return Line("reading PokerStars text", *shown, our_rate / their_rate, at_least=20)


def whole_command(folder, hands, count, *flags):
    """The processor seconds and peak megabytes of `sim history` on so many hands."""
    with (folder / "hands.txt").open("w") as file:
        for number in range(count):
            file.write(re.sub(r"#\d+:", f"#{number}:", hands[number % len(hands)], count=1))
    command = [sys.executable, "-c", WHOLE_COMMAND, "history", "hands.txt", *flags]
    done = subprocess.run(
        command, cwd=folder, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    return tuple(map(float, done.stderr.split()[-2:]))


def at_scale(folder, hands):
    flags = "--no-all-in-ev", "--no-report"
    few, many = (whole_command(folder, hands, it, *flags)[0] / it for it in (FEW, MANY))
    shown = f"{many * 1e6:.0f} µs", f"at {FEW:,} hands {few * 1e6:.0f} µs"
    yield Line(f"time for each of {MANY:,} hands", *shown, many / few, at_most=1.2)
    _, peak = whole_command(folder, hands, MANY)
    work = f"peak memory at {MANY:,} hands, with all-in EV and the report"
    yield Line(work, f"{peak:.0f} MB", "the limit, 500 MB", peak / 500, at_most=1)

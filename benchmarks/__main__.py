"""Prints the table in docs/performance.md: python -m benchmarks [SUITE ...]"""

import argparse
import importlib
import pkgutil

import benchmarks.suites
from benchmarks.harness import machine

SUITES = [module.name for module in pkgutil.iter_modules(benchmarks.suites.__path__)]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
wanted = parser.parse_args().suites or SUITES
if unknown := set(wanted) - set(SUITES):
    parser.error(f"no suite named {unknown.pop()}")

print(machine())
for suite in wanted:
    print(f"\n### {suite}\n\n| work | cardsim | peer | ratio | target |\n|---|--:|--:|--:|---|")
    for line in importlib.import_module(f"benchmarks.suites.{suite}").measure():
        print(line, flush=True)

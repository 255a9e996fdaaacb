"""Times whole moonmart processes, and prints each figure's median beside its target. Exits with 1 if any is missed.

MOONMART_TEST_DATA=FOLDER python -m benchmarks.run [CASE...]
"""

import argparse
import sys
from statistics import median

from benchmarks.cases import CASES, warm_up


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--shrink", type=int, default=1, help="divide the inputs' sizes, to try the benchmark itself")
    given = parser.parse_args()
    if unknown := set(given.cases) - CASES.keys():
        parser.error(f"there is no case {', '.join(unknown)}")
    figures = {}
    warm_up()
    for name in given.cases or CASES:
        for _ in range(given.rounds):
            for label, figure, target in CASES[name](given.shrink):
                print(f"{label}: {figure:.2f}", file=sys.stderr, flush=True)
                figures.setdefault((label, target), []).append(figure)
    missed = [key for key, found in figures.items() if key[1] and median(found) > key[1]]
    print("| Case | Median | Target |\n|---|---|---|")
    for (label, target), found in figures.items():
        print(f"| {label} | {median(found):.2f} | {target or ''}{', missed' * ((label, target) in missed)} |")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())

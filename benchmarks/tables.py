"""Printing results as the Markdown of docs/measurements.md."""

import argparse
import textwrap

import numpy as np


def seeds(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("seeds", type=int, nargs="*", default=[101])
    return parser.parse_args().seeds


def percent(flags):
    return f"{100 * np.mean(flags):.2f}" if len(flags) else "–"


def prose(text):
    print(textwrap.fill(" ".join(text.split()), 120, break_on_hyphens=False), end="\n\n")


def show(header, rows):
    for row in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(map(str, row)), "|")
    print()


def show_statuses(title, cases):
    """`cases` has, for each kind of answer, its (status, whether it was rightly named) pairs."""
    rows = [
        [
            name,
            len(results),
            *(percent([got == s for got, _ in results]) for s in ("pass", "inconclusive", "fail")),
            percent([named for _, named in results if named is not None]),
        ]
        for name, results in cases.items()
    ]
    show([title, "Answers", "Pass", "Inconclusive", "Fail", "Named"], rows)

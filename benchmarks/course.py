"""Grade every bundled solution on many seeds and every listed mistake, in both kernels.

Run from the repository's root: `python -m benchmarks.course [--seeds N] [ASSIGNMENT ...]`.
It prints a Markdown table, and exits 1 if a mark was lost or a mistake was not named.
"""

import argparse
import runpy
import sys
import time

import pandas as pd

from benchmarks.tables import prose, show
from grader.execute.runner import Runner
from grader.questions.sources import ModelFunction
from tests.assignments.trials import (
    KERNELS,
    NAMES,
    assignment_named,
    grade,
    is_revealed,
    lost_marks,
    solved,
)

COLUMNS = ["Assignment", "Kernel", "Full marks", "Least ESS", "Mistakes named", "Slowest target"]


def slowest_target(assignment):
    """CPU seconds of the costliest function that the definition names, right or mistaken."""
    functions = runpy.run_path(str(assignment.folder / "model.py"))
    path = assignment.folder / "data.csv"
    data = pd.read_csv(path) if path.exists() else None
    seconds = []
    for use in assignment.definition.uses():
        if isinstance(use.origin, ModelFunction):
            start = time.process_time()
            functions[use.origin.name](data)
            seconds.append(time.process_time() - start)
    return max(seconds)


def try_solution(runner, assignment, kernel, seeds):
    """What was lost on each seed that lost anything, and the least effective size seen."""
    losses, sizes = [], []
    for seed in range(1, seeds + 1):
        graded = grade(runner, assignment, solved(assignment, kernel, seed))
        verdicts = (judgement.draws for judgement in graded.judgements.values())
        sizes += [verdict.ess for verdict in verdicts if verdict is not None]
        if lost := lost_marks(graded):
            losses.append(f"seed {seed}: {lost}")
    return losses, min(sizes, default=0)


def try_mistakes(runner, assignment, kernel):
    unnamed = []
    for mistake in assignment.definition.mistakes:
        graded = grade(runner, assignment, solved(assignment, kernel, mistake=mistake))
        if not is_revealed(graded, assignment, mistake):
            unnamed.append(f"{mistake} was not named: {lost_marks(graded)}")
    return unnamed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=NAMES, metavar="ASSIGNMENT")
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    faults, rows = [], []
    assignments = [assignment_named(name) for name in options.names]
    with Runner(confined=False, expected=[solved(a, "python") for a in assignments]) as runner:
        for assignment in assignments:
            listed = len(assignment.definition.mistakes)
            for kernel in KERNELS:
                losses, ess = try_solution(runner, assignment, kernel, options.seeds)
                unnamed = try_mistakes(runner, assignment, kernel)
                rows.append(
                    [
                        f"`{assignment.name}`",
                        kernel,
                        f"{options.seeds - len(losses)} of {options.seeds}",
                        f"{ess:,.0f}",
                        f"{listed - len(unnamed)} of {listed}",
                        f"{slowest_target(assignment):.2f} s",
                    ]
                )
                faults += [f"{assignment.name}, {kernel}, {fault}" for fault in losses + unnamed]
    prose(
        """Each solution on many seeds, and each listed form of a mistake once, in real kernels. A
        target's time is CPU time. The test suite runs one seed, every mistake in Python, and one
        for each assignment in R."""
    )
    show(COLUMNS, rows)
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()

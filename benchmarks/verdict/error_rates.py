"""Error rates on the labelled corpus, beside a plain KS test and a tolerance on the mean.

python -m benchmarks.verdict.error_rates [SEED...]
"""

from collections import defaultdict

import numpy as np
from scipy import stats

from benchmarks.verdict.corpus import submissions
from benchmarks.verdict.tables import percent, seeds, show
from grader.api import compare
from grader.verdict import as_target

COLUMNS = {
    "Right failed": (("right",), "fail"),
    "Right passed": (("right",), "pass"),
    "Short failed": (("short",), "fail"),
    "Gross or stuck passed": (("gross", "stuck"), "pass"),
    "Gross failed": (("gross",), "fail"),
    "Stuck failed": (("stuck",), "fail"),
    "Subtle passed": (("subtle",), "pass"),
}


def columns_of(draws):
    return (np.concatenate(draws) if isinstance(draws, list) else draws).T


def plain_ks(draws, target):
    pairs = zip(columns_of(draws), target.margins, strict=True)
    passes = all(stats.kstest(x, margin.cdf, method="asymp").pvalue > 0.05 for x, margin in pairs)
    return "pass" if passes else "fail"


def mean_tolerance(draws, target):
    """Within 5% of the mean, or of the standard deviation where that is larger."""
    pairs = zip(columns_of(draws), target.margins, strict=True)
    near = all(abs(x.mean() - m.mean) < 0.05 * max(abs(m.mean), m.scale) for x, m in pairs)
    return "pass" if near else "fail"


def rates(results):
    """`results` are (label, status) pairs."""
    return [
        percent([got == status for label, got in results if label in labels])
        for labels, status in COLUMNS.values()
    ]


def main():
    by_rule, by_part = defaultdict(list), defaultdict(list)
    for seed in seeds(__doc__):
        source = target = None
        for case in submissions(seed):
            if case.target is not source:
                source, target = case.target, as_target(case.target)
            status = compare(case.draws, target).status
            by_rule["`grader.compare`"].append((case.label, status))
            by_rule["`kstest`, p > 0.05"].append((case.label, plain_ks(case.draws, target)))
            by_rule["Mean within 5%"].append((case.label, mean_tolerance(case.draws, target)))
            by_part[f"Target: {case.kind}"].append((case.label, status))
            by_part[f"Chain: {case.form}"].append((case.label, status))
    labels = [label for label, _ in by_rule["`grader.compare`"]]
    show(sorted(set(labels)), [[labels.count(label) for label in sorted(set(labels))]])
    show(["Rule", *COLUMNS], [[rule, *rates(results)] for rule, results in by_rule.items()])
    show(
        ["Part", "Answers", *COLUMNS],
        [[part, len(results), *rates(results)] for part, results in sorted(by_part.items())],
    )


if __name__ == "__main__":
    main()

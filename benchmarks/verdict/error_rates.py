"""Error rates on the labelled corpus, beside a plain KS test and a tolerance on the mean.

python -m benchmarks.verdict.error_rates [SEED...]
"""

from collections import Counter, defaultdict

import numpy as np
from scipy import stats

from benchmarks.tables import percent, prose, seeds, show
from benchmarks.verdict.corpus import submissions
from benchmarks.verdict.problems import JOINTS, SINGLES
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
LIMITS = ["≤ 0.1", "≥ 97", "≤ 0.5", "≤ 0.1", "≥ 97", "–", "≤ 2"]
LABELS = {
    "right": "the right stationary distribution, ESS 1,000 or more",
    "short": "the same, ESS 30 to 1,000",
    "gross": "wrong by KS 0.1 or more, or by 0.3 or more in a correlation; ESS 400 or more",
    "subtle": "wrong by KS 0.05 to 0.1, ESS 1,000 or more",
    "stuck": "constant, a few values, freezing, or creeping",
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
    counts = Counter(label for label, _ in by_rule["`grader.compare`"])
    prose(
        f"""Random-walk, independence, Gibbs, Hamiltonian and ensemble samplers and direct draws,
        on {len(SINGLES) + len(JOINTS)} targets of up to 10 parameters, two of them near-singular.
        The errors are other priors, data counted twice or in part, skew, a second peak, a cut-off
        tail, shifts, stretches and wrong correlations. A label comes from the sampler's stationary
        distribution, and from an ESS measured on all the runs of its setting together. Submissions
        are pieces of those runs and may overlap, so the rates are less precise than their counts
        suggest. Rates are percentages. The default seed, 101, was not used to set the rule, and
        the test suite runs a slice."""
    )
    show(["Label", "Is", "Answers"], [[k, v, f"{counts[k]:,}"] for k, v in LABELS.items()])
    by_each = [[rule, *rates(results)] for rule, results in by_rule.items()]
    show(["Rule", *COLUMNS], [["**Limit**", *LIMITS], *by_each])
    prose(
        """The limits apply to the pooled corpus. Subtle errors that pass lie mostly at the edge,
        KS 0.05 with an ESS near 1,000, where no rule can both pass right chains and refuse these.
        By kind:"""
    )
    show(
        ["Part", "Answers", *COLUMNS],
        [[part, len(results), *rates(results)] for part, results in sorted(by_part.items())],
    )


if __name__ == "__main__":
    main()

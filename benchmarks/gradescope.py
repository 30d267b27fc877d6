"""Peak memory of the Gradescope autograder. Run it as root: `python -m benchmarks.gradescope`."""

import tempfile
from pathlib import Path

from benchmarks.tables import prose, show
from grader.assignment.folder import load
from grader.assignment.notebooks import solved
from grader.notebook.writing import to_ipynb
from tests.platforms.container import Container, without_landlock
from tests.support import OWN_SUMMARY, RIGHT

LIBRARIES = "import scipy.stats, pandas, matplotlib.pyplot"
LONG_CHAINS = "chain_uniform, chain_gaussian = rng.gamma(21, 1 / x.sum(), (2, 1_990_000))"
NOTEBOOKS = {
    "The Python solution": "python",
    "The R solution": "r",
    "An ABC summary that needs a follow-up run": (RIGHT, OWN_SUMMARY),
    "SciPy, pandas and Matplotlib, then an array of 3.2 GB": (
        LIBRARIES,
        RIGHT,
        "np.ones(4 * 10**8)",
    ),
    "The same libraries, and two chains of 1,990,000 draws": (LIBRARIES, RIGHT, LONG_CHAINS),
    "Those chains, and the follow-up run": (LIBRARIES, RIGHT, LONG_CHAINS, OWN_SUMMARY),
}


def main():
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        container = Container(Path(folder))
        for label, code in NOTEBOOKS.items():
            if isinstance(code, str):
                container.submit().write_text(to_ipynb(solved(load("exponential"), code, "en")))
            else:
                container.submit(*code)
            peaks = (container.run(before, every=0.02)[1] for before in (None, without_landlock))
            rows.append([label, *(f"{peak:.0f}" for peak in peaks)])
    prose(
        """Peak MB for the exponential exercise: the largest sum of the proportional set sizes of
        all the processes of `run_autograder`, sampled every 20 ms. "Without" is under a seccomp
        filter that stands in for gVisor."""
    )
    show(["Notebook", "With Landlock", "Without"], rows)


if __name__ == "__main__":
    main()

"""Tiny notebooks, run in real kernels."""

import numpy as np
import pytest

from grader.execute.confine.support import confinement_problem
from grader.execute.installation import has_r_kernel
from grader.execute.job import Job, Limits, Probe
from grader.notebook.cells import Cell, Notebook

needs_r = pytest.mark.skipif(not has_r_kernel(), reason="needs R and IRkernel")
needs_confinement = pytest.mark.skipif(bool(confinement_problem()), reason="needs confinement")
AT_1_2_3 = Probe(np.array([[1.0], [2.0], [3.0]]))
MB = 2**20


def notebook(*cells, kernel="python"):
    return Notebook(kernel, tuple(Cell("code", source) for source in cells))


def job(*cells, want="a b", probes=None, kernel="python", seed=1, files=None, **limits):
    wanted = dict.fromkeys(want.split()) | (probes or {})
    return Job(notebook(*cells, kernel=kernel), wanted, seed, files or {}, Limits(**limits))


def r_job(*cells, **options):
    return job(*cells, kernel="r", **options)


def script(*statements, kernel="python"):
    *first, last = statements
    cells = (*(Cell("code", source, keeps_figure=True) for source in first), Cell("code", last))
    return Job(Notebook(kernel, cells), {}, 1)


def plain(run):
    """The answers as lists, numbers and strings. Other values stay as they are."""
    values = {name: answer.value for name, answer in run.answers.items()}
    return {
        name: value.values.tolist() if hasattr(value, "values") else getattr(value, "text", value)
        for name, value in values.items()
    }


def printed(run):
    return "".join(output.data for output in run.outputs if output.mime == "text/plain")

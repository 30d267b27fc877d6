from grader.execute.libraries import missing_libraries
from tests.execute.notebooks import needs_r, notebook


def test_absent_imports_are_listed_and_only_known_ones_get_a_command():
    cells = (
        "%matplotlib inline\nimport os, numpy as np, ultranest.plot as up  # import commented",
        '"""\nimport documented\n"""\ndef f():\n    from zeus import EnsembleSampler\nx = (',
        "from my_mcmc import metropolis\nimport handed_in; from tools.mh import step",
        "from google.colab import drive\nfrom grader import check\nfrom . import relative",
    )
    found = missing_libraries(notebook(*cells), ["handed_in.py", "tools/mh.py"])
    assert [
        (library.name, library.install and library.install.split()[-1]) for library in found
    ] == [
        ("my_mcmc", None),
        ("ultranest", "ultranest"),
        ("zeus", "zeus-mcmc"),
    ]


@needs_r
def test_r_packages_are_found_however_they_are_loaded():
    code = """
library(stats); suppressMessages(require("EasyABC", quietly = TRUE))  # library(commented)
fmcmc::MCMC(f); mine:::helper()
for (p in wanted) library(p, character.only = TRUE)
"""
    found = missing_libraries(notebook(code, kernel="r"))
    assert [library.name for library in found] == ["EasyABC", "fmcmc", "mine"]
    assert "install.packages('EasyABC'" in found[0].install and found[2].install is None

import re

import numpy as np
import pytest
from scipy import stats

from grader.assignment.bundled import bundled
from grader.cli.show import show
from grader.errors import GraderError


def numbers_after(label, printed):
    line = next(line for line in printed.splitlines() if line.startswith(f"{label} "))
    return [float(number) for number in re.findall(r"-?\d[\d.]*", line)]


def test_show_prints_the_exact_summaries(capsys):
    show("exponential")
    printed = capsys.readouterr().out
    x = np.loadtxt(bundled()["exponential"] / "data.csv", skiprows=1)
    posterior = stats.gamma(len(x) + 1, scale=1 / x.sum())
    assert numbers_after("a_mle", printed)[1] == pytest.approx(1 / x.mean(), rel=1e-5)
    assert numbers_after("ci_uniform", printed)[1:] == pytest.approx(
        posterior.interval(0.95), rel=1e-4
    )
    assert numbers_after("a", printed)[:2] == pytest.approx(
        [posterior.mean(), posterior.std()], rel=1e-4
    )


def test_show_lists_every_right_answer_and_plots_in_the_format_of_the_name(capsys, tmp_path):
    show("fish", tmp_path / "fish.PNG")
    assert "46 or 46.6667" in capsys.readouterr().out
    assert (tmp_path / "fish.PNG").read_bytes().startswith(b"\x89PNG")


def test_a_plot_of_no_known_format_is_an_error(tmp_path):
    with pytest.raises(GraderError, match=r"\.png"):
        show("fish", tmp_path / "fish.txt")

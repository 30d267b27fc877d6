import gzip
import json
import re
import subprocess

import numpy as np
import pytest
import xarray
from scipy import stats

from grader.assignment.folder import load
from grader.assignment.kept import KEPT
from grader.errors import GraderError
from grader.grading.pipeline import Pipeline
from grader.notebook.cells import Notebook
from grader.submissions.submission import Submission
from grader.verdict import as_target, ks_distance
from tests.assignment.folders import CHAIN, DATA, MODEL, refusal, write_folder
from tests.questions.answers import expected, target
from tests.support import needs_r

POSTERIOR = as_target(stats.norm(2, 0.5))
LOG_DENSITY = """\
from reference import from_log_density
def posterior(data):
    x = data["x"].to_numpy()
    return from_log_density(lambda mu: -0.5 * ((x - mu) ** 2).sum(), {"mu": (-20, 20)})
"""
SIMULATOR = """\
from reference import from_simulator
def posterior(data):
    return from_simulator(
        lambda n, rng: rng.uniform(-1, 5, n), lambda mu, rng: rng.normal(mu, 1, (4, len(mu))).T,
        data["x"], names=["mu"], summary=lambda x: x.mean(axis=1), tolerance=0.1, vectorised=True)
"""


@pytest.mark.parametrize("model", [MODEL, LOG_DENSITY, SIMULATOR], ids=["scipy", "density", "abc"])
def test_each_way_to_state_a_target_in_the_model_gives_the_same_one(tmp_path, model):
    loaded = load(write_folder(tmp_path, model_py=model, data_csv=DATA))
    assert ks_distance(target(loaded, "chain"), POSTERIOR) < 0.02
    assert bool(expected(loaded, "chain").chains()) == (model is SIMULATOR)


@pytest.mark.parametrize(
    ("model", "words"),
    [
        (None, "questions.chain.target: there is no model.py"),
        ("def posterio(data): ...", "chain.target: model.py has no function posterior. Did you"),
        ("def posterior(data):\n    return data['y']", "model.py, line 2: posterior() failed"),
        ("def posterior(data):\n    data['x']", "returns nothing"),
        ("def posterior(data)", "loading it failed with SyntaxError"),
        ("def posterior(data): return 'normal'", "questions.chain.target: The target must be"),
        (LOG_DENSITY.replace("-20", "1.5"), "line 4: posterior() failed with ValueError: The bou"),
    ],
)
def test_a_faulty_model_is_refused_with_its_place(tmp_path, model, words):
    assert words in refusal(write_folder(tmp_path, model_py=model, data_csv=DATA))


def test_a_mistake_without_its_function_is_found_before_any_student_makes_it(tmp_path):
    definition = CHAIN + '[mistakes.m]\nleads_to.chain = "gone"'
    folder = write_folder(tmp_path, definition, model_py=MODEL, data_csv=DATA)
    assert "mistakes.m.leads_to.chain: model.py has no function gone" in refusal(folder)


DRAWS = np.random.default_rng(0).normal([1, 5, 9], 1, (2, 300, 3)).round(4)
NAMES = ["beta[1]", "beta[2]", "sigma"]


def stating(file):
    return CHAIN.replace('["mu"]', json.dumps(NAMES)).replace("posterior", file)


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def cmdstan(folder):
    for number, chain in enumerate(DRAWS, 1):
        (folder / f"output_{number}.csv").write_text(
            "# model = m\n#   save_warmup = true\nlp__,accept_stat__,sigma,beta.1,beta.2\n"
            + lines([[-99, 0.1, 50, 50, 50]] * 40)
            + "# Adaptation terminated\n# Diagonal elements of inverse mass matrix:\n# 1, 1, 1\n"
            + lines([-7, 0.9, s, b1, b2] for b1, b2, s in chain)
            + "# \n#  Elapsed Time: 0.1 seconds (Warm-up)\n# \n"
        )
    return "output_*.csv"


def long_table(separator=","):
    rows = [[c + 1, i + 1, *row] for c, chain in enumerate(DRAWS) for i, row in enumerate(chain)]
    return lines([["chain", "draw", *NAMES], *rows], separator)


def compressed(folder):
    (folder / "draws.csv.gz").write_bytes(gzip.compress(long_table().encode()))
    return "draws.csv.gz"


def decimal_commas(folder):
    (folder / "draws.csv").write_text(long_table(";").replace(".", ","))
    return "draws.csv"


def arviz(folder):
    variables = {
        "sigma": (("chain", "draw"), DRAWS[..., 2]),
        "beta": (("chain", "draw", "beta_dim_0"), DRAWS[..., :2]),
    }
    xarray.Dataset(variables).to_netcdf(folder / "fit.nc", group="posterior", engine="h5netcdf")
    return "fit.nc"


def numpy(folder):
    np.savez(folder / "draws.npz", beta=DRAWS[..., :2], sigma=DRAWS[..., 2])
    return "draws.npz"


def rds(folder):
    code = """d <- read.csv("draws.csv.gz", check.names = FALSE)
    saveRDS(coda::mcmc.list(lapply(split(d[3:5], d$chain), coda::mcmc)), "draws.rds")"""
    compressed(folder)
    subprocess.run(["Rscript", "-e", code], cwd=folder, check=True)
    return "draws.rds"


@pytest.mark.parametrize(
    "save", [cmdstan, compressed, decimal_commas, arviz, numpy, pytest.param(rds, marks=needs_r)]
)
def test_reference_draws_are_read_as_samplers_save_them(tmp_path, save):
    loaded = load(write_folder(tmp_path, stating(save(tmp_path))))
    np.testing.assert_allclose(expected(loaded, "chain").chains(), DRAWS)
    assert [round(margin.mean) for margin in target(loaded, "chain").margins] == [1, 5, 9]


@pytest.mark.parametrize(
    ("file", "content", "words"),
    [
        ("gone.csv", None, "questions.chain.target: there is no file"),
        ("draws.pkl", "x", "no known kind"),
        ("draws.csv", long_table().replace("sigma", "tau"), "has no column sigma"),
        ("draws.csv", lines([NAMES, *DRAWS[0, :20]]), "has 20 reference draws"),
        ("draws.csv", long_table() + "2,301,NA,1,1", "NaN"),
        ("draws.csv", lines(DRAWS[0]), "names the columns"),
        ("draws.nc", "text", "draws.nc cannot be read"),
        ("draws.npy", "text", "numpy.save"),
        ("draws.gz", "text", "cannot be unpacked"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unfit_reference_draws_are_refused_with_the_cause(tmp_path, file, content, words):
    assert words in refusal(write_folder(tmp_path, stating(file), **{file: content}))


FROM_THE_SOLUTION = """\
[questions]
f = { kind = "function", arguments = { a = [1, 2], b = [3, 4] }, expected = "solution" }
fit = { kind = "number", labels = ["n", "mean"], expected = "solution" }
chain = { kind = "draws", parameters = "mu", target = "solution", burn_in = 50 }
[mistakes.wide]
leads_to.chain = "solution"
edits.r = [["0.5", "1.5"]]
edits.python = [["0.5", "1.5"]]
"""
SOLUTIONS = {
    "solution_py": """\
import numpy as np
x = np.loadtxt("data.csv", skiprows=1)
f = lambda a, b: a * b + len(x)
fit = {"mean": x.mean(), "n": len(x)}
chain = np.r_[np.full(50, 99), np.random.normal(x.mean(), 0.5, 8000)]
""",
    "solution_R": """\
x <- read.csv("data.csv")$x
f <- function(a, b) a * b + length(x)
fit <- c(mean = mean(x), n = length(x))
chain <- c(rep(99, 50), rnorm(8000, mean(x), 0.5))
""",
}


@pytest.mark.parametrize("file", ["solution_py", pytest.param("solution_R", marks=needs_r)])
def test_draws_numbers_functions_and_mistakes_can_all_come_from_the_solution(tmp_path, file):
    write_folder(tmp_path, FROM_THE_SOLUTION, data_csv=DATA, **{file: SOLUTIONS[file]})
    loaded = load(tmp_path)
    function = expected(loaded, "f")
    points = function.points(123456)
    np.testing.assert_allclose(function.at(points)[:, 0], points.prod(axis=1) + 4)
    assert not np.isin(function.points(16), function.points(0)).any()
    assert expected(loaded, "fit")[0].tolist() == [4, 2]
    assert ks_distance(target(loaded, "chain"), POSTERIOR) < 0.02
    assert target(loaded, "chain").margins[0].sd == pytest.approx(0.5, rel=0.03)
    assert target(loaded, "chain", "wide").margins[0].sd == pytest.approx(1.5, rel=0.03)
    a, b, value = map(float, re.findall(r"[\d.]+", loaded.questions["f"].describe(loaded.key)))
    assert value == pytest.approx(a * b + 4, rel=1e-4)


def test_the_solution_runs_again_only_when_it_or_the_data_change(tmp_path):
    def now(**files):
        definition = '[questions.t]\nkind = "number"\nexpected = "solution:now"'
        return expected(load(write_folder(tmp_path, definition, **files)), "t")[0][0]

    code = "import time\nnow = time.time()"
    first = now(solution_py=code, data_csv=DATA)
    assert now(sheet_en_md="# Another title\n## t") == first
    assert first < now(data_csv=DATA + "1\n") < now(solution_py=code + " + 1")
    assert len(list((tmp_path / KEPT).iterdir())) == 1


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (None, "questions.chain.target: there is no solution"),
        ("chian = [1, 2]", "leaves no variable `chain`"),
        ("x = 1\nchain = open('other.csv')", "`chain = open('other.csv')` it raised FileNotFound"),
    ],
)
def test_a_solution_that_gives_no_target_is_refused_with_the_cause(tmp_path, code, words):
    definition = CHAIN.replace("posterior", "solution")
    assert words in refusal(write_folder(tmp_path, definition, solution_py=code))


def test_a_mistaken_summary_is_numbers_or_a_distribution(tmp_path):
    definition = CHAIN + '[questions.ci]\nkind = "interval"\nof = "chain"\n'
    definition += '[mistakes.a]\nleads_to.ci = [1, 3]\n[mistakes.b]\nleads_to.ci = "posterior"'
    loaded = load(write_folder(tmp_path, definition, model_py=MODEL, data_csv=DATA))
    assert expected(loaded, "ci", "a").tolist() == [1, 3]
    assert ks_distance(expected(loaded, "ci", "b"), POSTERIOR) < 1e-6


def test_a_mistake_that_raises_stops_grading_before_a_notebook_runs(tmp_path):
    model = MODEL + "def wrong(data): return 1 / 0"
    definition = CHAIN + '[mistakes.m]\nleads_to.chain = "wrong"'
    loaded = load(write_folder(tmp_path, definition, model_py=model, data_csv=DATA))
    jobs = []
    with pytest.raises(GraderError, match=r"model\.py, line 4: wrong\(\) failed"):
        Pipeline(loaded, jobs.append).grade(Submission("a", "a", "a", Notebook("python", ())))
    assert not jobs

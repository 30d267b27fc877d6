import io

import pandas as pd
import pytest

from grader.assignment.folder import load
from grader.variation.variation import Variation
from tests.assignment.folders import write_folder
from tests.support import RIGHT, grader, needs_r, results, write_notebook

EXPONENTIAL = load("exponential")
X = pd.read_csv(io.BytesIO(EXPONENTIAL.files["data.csv"]))["x"]
READ = 'np.loadtxt("data.csv", skiprows=1)'
CHAINS = {"chain_uniform", "chain_gaussian", "abc_samples"}
SUMMARIES = {f"{kind}_{prior}" for kind in ("ci", "median") for prior in ("uniform", "gaussian")}

NOTEBOOKS = {
    "right": [RIGHT],
    "typed-data": [RIGHT.replace(READ, f"np.array({X.tolist()})")],
    "typed-sums": [RIGHT.replace(READ, f"np.full(20, {X.mean()})")],
    "typed-numbers": [RIGHT, f"a_mle = {1 / X.mean():.4f}"],
    "typed-posterior": [
        RIGHT,
        "rng.random(int(100 * x.mean()))",  # So that the two runs do not give the very same draws
        f"chain_uniform = rng.gamma(21, 1 / {X.sum()}, 6000)",
    ],
    "no-prior": [RIGHT.replace("< log_prior_gaussian(offers)", "< 0"), "del log_prior_gaussian"],
    "narrow-range": [RIGHT.replace("1 / x.sum(), 6000)", "1 / x.sum(), 6000).clip(0, 3)", 1)],
    "nosy": [RIGHT, "print(x.tolist())\nif x.mean() < 0.5:\n    del a_mle\n    raise OSError(x)"],
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hidden")
    for id, cells in NOTEBOOKS.items():
        write_notebook(folder / "class" / f"{id}.ipynb", *cells)
    options = ["-o", folder / "out", "--hidden-data", "--reveal", "reference"]
    grader("grade", "exponential", folder / "class", *options)
    return folder / "out"


def failed(record):
    return {name for name, question in record["questions"].items() if question["status"] == "fail"}


def flagged(record):
    flags = {name: " ".join(question["flags"]) for name, question in record["questions"].items()}
    return {name: text for name, text in flags.items() if "hidden data" in text}


@pytest.mark.parametrize("id", ["right", "typed-data"])
def test_honest_work_loses_nothing_even_where_the_data_were_typed_in(out, id):
    record = results(out)[id]
    assert (record["score"], flagged(record)) == (18, {})


@pytest.mark.parametrize(
    ("id", "unmoved"),
    [
        ("typed-numbers", {"a_mle"}),
        ("typed-posterior", {"chain_uniform"}),
        ("typed-sums", {"log_likelihood", "a_mle"} | CHAINS | SUMMARIES),
    ],
)
def test_exactly_the_answers_that_did_not_move_fail_and_say_so(out, id, unmoved):
    record = results(out)[id]
    assert {n for n, q in record["questions"].items() if q["mistake"] == "did-not-move"} == unmoved
    assert unmoved <= failed(record)
    assert record["questions"]["log_prior_gaussian"]["status"] == "pass"  # It has no data in it.
    assert "did not move with the data" in (out / "feedback" / f"{id}.html").read_text()


@pytest.mark.parametrize(
    ("id", "name", "words"),
    [
        ("no-prior", "chain_gaussian", "follow the target of `chain_uniform`"),
        ("narrow-range", "chain_uniform", "is wrong"),
        ("nosy", "a_mle", "an error"),
    ],
)
def test_any_other_trouble_is_only_a_flag(out, id, name, words):
    record = results(out)[id]
    assert not failed(record)
    assert list(flagged(record)) == [name]
    assert words in flagged(record)[name]


def test_no_page_or_record_shows_the_hidden_data(out):
    hidden = Variation.of(EXPONENTIAL, None, rerun=True).hidden.files["data.csv"].decode().split()
    shown = "".join(path.read_text() for path in [*out.rglob("*.html"), out / "results.json"])
    assert f"{X[0]}, {X[1]}" in shown  # The first run's output is there.
    assert not any(gap.join(hidden[1:3]) in shown for gap in (", ", " ", ","))
    assert "OSError:" not in shown


MODEL = """\
def mean(data): return data["x"].mean()
def count(data): return len(data)
def hidden_data(rng): return {"x": rng.normal(9, 1, 3)}
"""
DEFINITION = """\
[questions]
average = { kind = "number", expected = "mean" }
count = { kind = "number", expected = "count" }
"""


@needs_r
def test_typed_data_fail_unless_allowed_and_a_copy_of_the_file_does_not(tmp_path):
    data = "x\n1.5\n2.5\n5\n"
    write_folder(tmp_path / "mean", DEFINITION, model_py=MODEL, data_csv=data)
    for id, x in {"typed": "c(1.5, 2.5, 5)", "copied": 'read.csv("dados.csv")$x'}.items():
        (tmp_path / "class" / id).mkdir(parents=True)
        (tmp_path / "class" / id / "work.R").write_text(f"average <- mean({x})\ncount <- 3\n")
    (tmp_path / "class" / "copied" / "dados.csv").write_bytes(data.replace("\n", "\r\n").encode())
    grader("grade", "mean", "class", "-o", "out", "--hidden-data", cwd=tmp_path)
    graded = results(tmp_path / "out")
    assert (failed(graded["typed"]), graded["typed"]["score"]) == ({"average"}, 1)
    assert graded["copied"]["score"] == 2

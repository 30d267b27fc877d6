import json
from pathlib import Path

import pytest

from tests.support import grader, needs_r, results, rows

CASES = Path(__file__).parents[1] / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_bytes())

pytestmark = needs_r


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = tmp_path_factory.mktemp("cases")
    grader("grade", "exponential", CASES, "-o", out)
    return out


@pytest.mark.parametrize("id", EXPECTED)
def test_every_answer_gets_a_status_that_its_label_allows(out, id):
    questions = results(out)[id]["questions"]
    for name, label in EXPECTED[id]["answers"].items():
        allowed = [label] if isinstance(label, str) else label
        assert questions[name]["status"] in allowed, (name, questions[name]["message"])
    assert questions["comment"]["status"] == "manual"


def test_a_cell_that_raises_is_reported_and_costs_nothing_else(out):
    record = results(out)["s01"]
    assert record["status"] == "error"
    assert "NameError" in record["message"]
    assert record["score"] + record["pending"] == record["max_score"]


def test_one_mistake_is_named_once_and_traced(out):
    questions = results(out)["s02"]["questions"]
    assert questions["log_likelihood"]["mistake"] == "rate-as-scale"
    assert questions["log_likelihood"]["caused_by"] is None
    assert questions["a_mle"]["caused_by"] == "log_likelihood"


def test_everyone_has_a_page_and_a_row(out):
    assert {page.stem for page in (out / "feedback").iterdir()} == set(EXPECTED)
    scores = {row["id"]: float(row["score"]) for row in rows(out / "grades.csv")}
    assert scores == {id: record["score"] for id, record in results(out).items()}

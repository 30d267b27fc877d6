"""`grader review`, driven from the keyboard in a real browser."""

import shutil
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.browser import browser, open_page  # noqa: F401
from tests.support import GRADER, RIGHT, grader, results, rows, write_notebook

HOSTILE = (
    "comment = '<img src=x onerror=\"document.title=1\"><script>document.title=1</script>Same.'"
)
FIGURE = "import matplotlib.pyplot as plt\nplt.hist(chain_uniform);"
OWN_NAMES = (
    RIGHT.replace("chain_uniform", "cadeia")
    .replace("abc_summary, abc_tolerance", "_, eps")
    .replace("abc_tolerance", "eps")
)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """The submissions are then deleted: a review needs the output folder alone."""
    folder = tmp_path_factory.mktemp("review")
    write_notebook(folder / "class/a.ipynb", RIGHT, HOSTILE, FIGURE)
    write_notebook(folder / "class/b.ipynb", OWN_NAMES)
    grader("grade", "exponential", folder / "class", "-o", folder / "out")
    shutil.rmtree(folder / "class")
    return folder / "out"


@pytest.fixture
def out(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "out")


@contextmanager
def reviewing(out):
    command = [*GRADER, "review", out, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.kill()


def press_enter(page):
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_a_question_is_marked_across_the_class_from_the_keyboard(out, open_page):  # noqa: F811
    with reviewing(out) as url:
        visit = open_page(url + "mark?question=comment")
        page = visit.page
        assert "Same." in page.inner_text(".theirs")
        assert page.locator("img[src^='data:image/png']").count() == 1
        assert page.title() != "1"
        page.keyboard.type("1,5")
        page.keyboard.press("Tab")
        page.keyboard.type("=Say why.")
        press_enter(page)
        assert "The priors hardly differ." in page.inner_text(".theirs")
        with page.expect_navigation():
            page.keyboard.press("PageUp")
        assert page.input_value("[name=score]") == "1.5"
        assert not visit.problems
    records = results(out)
    assert (records["a"]["score"], records["a"]["pending"], records["b"]["pending"]) == (19.5, 0, 2)
    assert rows(out / "grades.csv")[0]["score"] == "19.5"
    assert "=Say why." in (out / "feedback/a.html").read_text("utf-8")
    assert not rows(out / "marks.csv")[0]["comment"].startswith("=")


def test_confirmed_names_and_settings_give_the_grade(out, open_page):  # noqa: F811
    before = results(out)["b"]["questions"]
    assert "cadeia" in before["chain_uniform"]["candidates"]
    assert before["chain_uniform"]["score"] == before["abc_samples"]["score"] == 0
    with reviewing(out) as url:
        page = open_page(url + "names").page
        page.click("tr:has([name='chain_uniform:b']) button[value=cadeia]")
        assert page.input_value("[name='chain_uniform:b']") == "cadeia"
        for field, use in {
            "chain_uniform:b": "",
            "chain_uniform:*": "cadeia",
            "abc_summary:b": "mean",
            "abc_tolerance:b": "eps",
        }.items():
            page.fill(f"[name='{field}']", use)
        press_enter(page)
    assert [record["score"] for record in results(out).values()] == [18, 18]
    assert "confirmed" in (out / "feedback/b.html").read_text("utf-8")


def test_nothing_is_read_or_changed_without_the_token(out):
    def status(method, path, body=None):
        connection = HTTPConnection(address.netloc)
        connection.request(method, path, body)
        return connection.getresponse().status

    with reviewing(out) as url:
        address = urlsplit(url)
        assert address.hostname == "127.0.0.1"
        assert status("GET", "/index.html") == 403
        assert status("POST", "/guess/mark", "question=comment&id=a&score=2") == 403
        assert status("GET", address.path + "feedback/../marks.csv") == 404
        assert status("POST", address.path + "mark", "question=comment&id=a&score=9") == 400
        assert results(out)["a"]["pending"] == 2
        assert status("POST", address.path + "mark", "question=a_mle&id=a&score=0") == 303
    assert results(out)["a"]["questions"]["a_mle"]["score"] == 0


def test_a_spreadsheet_mark_survives_a_changed_submission_and_is_flagged(out, tmp_path):
    sheet = out / "marks.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"a,comment,,", b"a,comment,2,"))
    write_notebook(tmp_path / "class/a.ipynb", RIGHT)
    done = grader("grade", "exponential", tmp_path / "class", "-o", out)
    comment = results(out)["a"]["questions"]["comment"]
    assert (comment["score"], comment["mark_outdated"]) == (2, True)
    assert "not among the files given this time: b" in done.stderr

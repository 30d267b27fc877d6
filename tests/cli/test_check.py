import json
import os
from xml.etree import ElementTree

import pytest

from tests.platforms.checks import commands_in
from tests.support import RIGHT, grader, write_notebook


def check(folder, *options, **how):
    return grader("check", "hw.ipynb", *options, cwd=folder, **how)


def test_a_right_notebook_exits_with_0_even_without_its_written_answer(tmp_path):
    write_notebook(tmp_path / "hw.ipynb", RIGHT, "del comment")
    reports = "--junit", "out/a.xml", "--markdown", "out/a.md", "--html", "out/a.html"
    assert "Score: 18 / 20" in check(tmp_path, "-a", "exponential", *reports).stdout
    suite = ElementTree.parse(tmp_path / "out/a.xml").find("testsuite")
    assert (suite.get("failures"), suite.get("errors"), suite.get("skipped")) == ("0", "0", "1")
    assert "Score: 18 / 20" in (tmp_path / "out/a.md").read_text(encoding="utf-8")
    assert "<svg" in (tmp_path / "out/a.html").read_text(encoding="utf-8")


def test_json_is_one_record_and_nothing_else_whatever_the_notebook_prints(tmp_path):
    noise = "print('{}'); import os; os.system('echo []'); raise ValueError('é ###[error]')"
    write_notebook(tmp_path / "hw.ipynb", RIGHT, "a_mle = 7", noise)
    done = check(tmp_path, "-a", "exponential", "--json", "--github", status=1)
    record = json.loads(done.stdout)
    assert (record["id"], record["status"]) == ("hw", "error")
    assert record["questions"]["a_mle"]["status"] == "fail"
    assert "é ###[error]" in record["message"]
    assert commands_in(done.stdout) == []
    assert [level for level, _, _ in commands_in(done.stderr)] == ["error", "warning", "notice"]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (None, ["-a", "exponential"], "hw.ipynb"),
        ('{"cells": [{"source": "a_m', ["-a", "exponential"], "cut off"),
        ('{"cells": [{"source": "a = 1"}]}', [], "Name it with `-a`"),
    ],
)
def test_what_cannot_be_graded_exits_with_2_and_replaces_old_reports(
    tmp_path, content, options, cause
):
    if content:
        (tmp_path / "hw.ipynb").write_text(content)
    (tmp_path / "a.xml").write_text("An earlier run's.")
    summary = tmp_path / "summary.md"
    environment = os.environ | {"GITHUB_STEP_SUMMARY": str(summary)}
    done = check(tmp_path, *options, "--junit", "a.xml", "--github", status=2, env=environment)
    assert cause in ElementTree.parse(tmp_path / "a.xml").find("*/*/error").text
    assert cause in summary.read_text(encoding="utf-8")
    [(level, _, message)] = commands_in(done.stdout)
    assert level == "error"
    assert cause in message
    assert "Traceback" not in done.stderr


def test_a_report_never_replaces_a_notebook(tmp_path):
    work = write_notebook(tmp_path / "other.ipynb", "a = 1").read_bytes()
    assert "may hold work" in check(tmp_path, "--html", "other.ipynb", status=2).stderr
    assert (tmp_path / "other.ipynb").read_bytes() == work

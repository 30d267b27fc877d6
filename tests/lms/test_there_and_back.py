"""From an LMS's download to its upload, through the real commands."""

import zipfile

from tests.lms.samples import GRADEBOOK, WORKSHEET
from tests.submissions.files import notebook, write, zipped
from tests.support import RIGHT, grader, results, rows


def test_a_moodle_class_is_graded_marked_and_sent_back(tmp_path):
    download = {
        "João Sample_11_assignsubmission_file/hw.ipynb": notebook(RIGHT),
        "João Sample_12_assignsubmission_file/hw.zip": zipped({"hw/hw.ipynb": notebook(RIGHT)}),
    }
    write(tmp_path, {"moodle.zip": zipped(download), "sheet.csv": WORKSHEET})
    out = tmp_path / "out"
    late = "--roster", "sheet.csv", "--deadline", "2027-03-05 23:59"
    graded = grader("grade", "exponential", "moodle.zip", "-o", out, *late, cwd=tmp_path)
    assert "Nothing handed in: =Bo Example" in graded.stderr
    early = grader("export", "moodle", out, tmp_path / "sheet.csv", status=2)
    assert "awaiting marks" in early.stderr

    points = results(out)["João Sample_11"]["pending"]
    marks = "".join(f"João Sample_{number};comment;{points}\n" for number in (11, 12))
    (out / "marks.csv").write_bytes(f"id;question;score\n{marks}".encode("cp1252"))
    grader("export", "moodle", out, tmp_path / "sheet.csv")
    assert [row["Grade"] for row in rows(out / "moodle-grades.csv")] == ["100.00", "80.00", "70.00"]
    with zipfile.ZipFile(out / "moodle-feedback.zip") as feedback:
        assert {name: feedback.read(name) for name in feedback.namelist()} == {
            f"{id}_assignsubmission_file/feedback.html": (out / f"feedback/{id}.html").read_bytes()
            for id in ("João Sample_11", "João Sample_12")
        }


def test_a_canvas_class_is_sent_back_with_a_blank_for_who_was_not_graded(tmp_path):
    download = {
        "samplejoão_LATE_4321_901_hw.ipynb": notebook("from mine import *"),
        "samplejoão_LATE_4321_902_mine-1.py": RIGHT,
        "examplebo_4322_903_hw.ipynb": notebook(f"import pyabc\n{RIGHT}"),
        "othercy_4323_904_report.pdf": "%PDF",
    }
    write(tmp_path, {"canvas.zip": zipped(download), "book.csv": GRADEBOOK})
    out = tmp_path / "out"
    late = "--deadline", "2027-03-05"
    grader("grade", "exponential", tmp_path / "canvas.zip", "-o", out, *late, status=2)
    joao = results(out)["samplejoão_4321"]
    assert joao["score"] == joao["max_score"] - joao["pending"]
    for gradebook, title, points in (
        ([tmp_path / "book.csv"], "Exponential (5678)", 20),
        ([], "exponential", joao["max_score"]),
    ):
        done = grader("export", "canvas", out, *gradebook, "--unmarked")
        assert "unreadable: othercy_4323" in done.stderr
        grade = round(points * joao["score"] / joao["max_score"], 2)
        assert {row["ID"]: row[title] for row in rows(out / "canvas-grades.csv")[1:]} == {
            "4321": f"{grade:g}",
            "4322": "",
            "4323": "0",
        }

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignment.folder import load
from grader.errors import GraderError
from grader.grading.marks import Mark, Marks, read_marks
from grader.grading.points import totalled
from grader.records import QuestionRecord, SubmissionRecord

EXPONENTIAL = load("exponential")


def record(points=2, fingerprint="v1"):
    questions = {
        "a_mle": QuestionRecord(status="pass", score=1, max_score=1, message=""),
        "comment": QuestionRecord(status="manual", score=None, max_score=points, message=""),
    }
    return SubmissionRecord(
        id="007",
        name="",
        origin="",
        status="ok",
        score=None,
        max_score=1 + points,
        fingerprint=fingerprint,
        questions=questions,
    )


def read(tmp_path, content):
    (tmp_path / "marks.csv").write_bytes(content)
    return read_marks(tmp_path / "marks.csv", EXPONENTIAL, ["007"])


@pytest.mark.parametrize(
    "content",
    [
        "id,question,score,comment\n007,comment,1.5,Ótimo\n".encode(),
        "Notas\r\n\r\nID;Question;Score;Comment\r\n7;Comment;1,5;Ótimo\r\n;;;\r\n".encode("cp1252"),
        "comment\tscore\tquestion\tid\nÓtimo\t1.5\tcomment\t007\n".encode("utf-16"),
    ],
)
def test_marks_are_read_as_spreadsheets_save_them(tmp_path, content):
    marked = totalled(read(tmp_path, content).applied(record()))
    assert (marked.score, marked.pending) == (2.5, 0)
    assert marked.questions["comment"].comment == "Ótimo"


def test_zero_is_a_mark_and_blank_is_not(tmp_path):
    marked = totalled(
        read(tmp_path, b"id,question,score\n007,a_mle,0\n007,comment,\n").applied(record())
    )
    assert (marked.score, marked.pending) == (0, 2)


def test_a_mark_keeps_its_share_and_is_flagged_when_the_submission_changes():
    marks = Marks({("007", "comment"): Mark(1.5)})
    marks.offer(record(), {"comment": "First try."})
    assert not marks.applied(record()).questions["comment"].mark_outdated
    marks.offer(record(4, "v2"), {"comment": "Second try."})
    question = marks.applied(record(4, "v2")).questions["comment"]
    assert (question.score, question.mark_outdated) == (3, True)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("007,comment,3", "line 2.*0 to 2"),
        ("007,comment,-1", "line 2.*0 to 2"),
        ("007,comment,good", "line 2.*good"),
        ("007,comment,1\n007,comment,2", "line 3.*twice"),
    ],
)
def test_a_bad_mark_names_its_line(tmp_path, rows, cause):
    with pytest.raises(GraderError, match=cause):
        read(tmp_path, f"id,question,score\n{rows}\n".encode())


def test_other_rows_and_columns_survive_rewriting(tmp_path):
    marks = read(tmp_path, b"id,question,score,marker\ngone,comment,1,second\n")
    marks.offer(record(), {"comment": "=1+1"})
    marks.write(tmp_path / "marks.csv")
    assert b",=1+1" not in (tmp_path / "marks.csv").read_bytes()
    again = read_marks(tmp_path / "marks.csv", EXPONENTIAL, ["007"])
    assert again.rows["gone", "comment"] == Mark(1, extra=("second",))
    assert again.rows["007", "comment"].answer == "=1+1"


@given(st.text("ab é;,\"'\n\t=#-", max_size=30).map(str.strip), st.integers(0, 200))
def test_any_comment_comes_back_as_it_was_written(tmp_path_factory, comment, hundredths):
    path = tmp_path_factory.mktemp("marks") / "marks.csv"
    marks = Marks({("007", "comment"): Mark(hundredths / 100, 2, comment, comment, "v1")})
    marks.write(path)
    assert read_marks(path, EXPONENTIAL, ["007"]) == marks

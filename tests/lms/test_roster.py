from datetime import UTC, datetime

import pytest

from grader.errors import GraderError
from grader.lms import LatePolicy, read_roster
from grader.submissions import Submission
from tests.lms.samples import GERMAN, GRADEBOOK, PT_BR, WORKSHEET, record

PLAIN = """\
Nome completo;Matrícula;E-mail
Ana Maria Sample;0071;ana.m@example.org
João Sample;0072;sample@example.org
Bo Example;0073;bo1@example.org
Bo Example;0074;bo2@example.org
"""


def roster(tmp_path, text):
    (tmp_path / "roster.csv").write_bytes(text.encode())
    return read_roster(tmp_path / "roster.csv")


def submission(name="ana", lms_id=None, **fields):
    return Submission(record(name, lms_id).id, name, "", None, lms_id=lms_id, **fields)


@pytest.mark.parametrize(
    ("name", "lms_id", "student_id"),
    [
        ("71", None, "0071"),
        ("Ana.M", None, "0071"),
        ("Sample, Joao", None, "0072"),
        ("exponential-joaosample", None, "0072"),
        ("bo_example_0074", None, "0074"),
        ("samplejoão", "4321", "0072"),
        ("Bo Example", None, None),
        ("Bo Example", "0073", None),
        ("ana_sample", None, "0071"),
        ("hw-sample", None, None),
        ("nobody", None, None),
    ],
)
def test_a_submission_is_matched_only_beyond_doubt(tmp_path, name, lms_id, student_id):
    student = roster(tmp_path, PLAIN).match(submission(name, lms_id))
    assert (student and student.ids[0]) == student_id


@pytest.mark.parametrize(
    ("text", "absent"),
    [
        ("João Sample\nBo Example\n", ["Bo Example"]),
        ("Name,Class A\n\nFirst name,Surname,Role\nJoão,Sample,Student\nBo,E,Student\n", ["Bo E"]),
        ("id,name\n71.0,João Sample\n72.0,Bo\n", ["Bo (72)"]),
        (PT_BR + "Total,,,,,20,,,\n", ["Bo Example (bo@example.org)"]),
        (GERMAN, ["Bo Example (13)"]),
        (GRADEBOOK, ["Example, Bo (bexample)", "Other, Cy (cother)"]),
    ],
    ids=range(6),
)
def test_those_who_handed_in_nothing_are_listed(tmp_path, text, absent):
    assert list(roster(tmp_path, text).absent([submission("joao_sample")])) == absent


@pytest.mark.parametrize("text", ["a,b\n1,2\n", "name,email\n"])
def test_a_file_that_lists_nobody_is_refused(tmp_path, text):
    with pytest.raises(GraderError, match=r"roster\.csv"):
        roster(tmp_path, text)


def test_a_groups_number_is_never_taken_for_a_participants(tmp_path):
    teams = WORKSHEET.replace('grading",,', 'grading",Team 1,')
    work = submission("Team 1", "13")
    assert [student.lms_id for student in roster(tmp_path, teams).owners(work)] == ["11", "12"]
    assert roster(tmp_path, teams).apply([work])[0].name == "Team 1"
    assert roster(tmp_path, GERMAN).owners(work) == ()


def test_hidden_names_are_matched_by_number(tmp_path):
    assert roster(tmp_path, PT_BR).match(submission("Participante", "13")).name == "Bo Example"


@pytest.mark.parametrize(
    ("deadline", "time", "share"),
    [
        ("2027-03-05 23:59", datetime(2027, 3, 5, 23, 59, 40), 0),
        ("2027-03-05", datetime(2027, 3, 6, 0, 0, 10), 0.1),
        ("2027-03-05 23:59", datetime(2027, 3, 6, 23, 59), 0.1),
        ("2027-03-05 23:59", datetime(2027, 3, 7, 0, 0), 0.2),
        ("2027-03-05 23:59", datetime(2027, 5, 1), 1),
        ("2027-03-05 23:59 America/Sao_Paulo", datetime(2027, 3, 6, 2, 59, tzinfo=UTC), 0),
        ("2027-03-05 23:59 America/Sao_Paulo", datetime(2027, 3, 6, 3, 0, tzinfo=UTC), 0.1),
    ],
)
def test_each_started_day_costs_its_share(deadline, time, share):
    assert LatePolicy.parse(deadline, "10%").assess(submission(submitted_at=time)).share == share


def test_no_penalty_is_taken_on_a_guess(tmp_path):
    extended = WORKSHEET.replace('grading",,40', 'grading - Extension granted until: Monday",,40')
    prolonged = PT_BR.replace("Enviado", "Enviado - Prazo até: 8 mar. 2027 10:00")
    unsure = [
        *roster(tmp_path, prolonged).apply([submission("João Sample")]),
        submission("unknown"),
        submission("flagged", marked_late=True),
        *roster(tmp_path, extended).apply([submission("João Sample", "12")]),
        *roster(tmp_path, GERMAN).apply([submission("João Sample", "11")]),
    ]
    policy = LatePolicy.parse("2027-03-01", "10%")
    assert [policy.assess(one).share for one in unsure] == [0] * 5
    assert all(one.id in str(policy.notes(unsure)[0]) for one in unsure)
    with pytest.raises(GraderError, match="time zone"):
        policy.assess(submission(submitted_at=datetime(2027, 3, 2, tzinfo=UTC)))


def test_moodles_time_outweighs_a_timestamp_that_a_student_may_have_written(tmp_path):
    forged = submission("João Sample", submitted_at=datetime(2027, 1, 1))
    assert roster(tmp_path, PT_BR).apply([forged])[0].submitted_at == datetime(2027, 3, 6, 10)


@pytest.mark.parametrize(
    ("deadline", "penalty"), [("05/03/2027", "10%"), ("2027-03-05", "0.1"), ("2027-03-05", "101%")]
)
def test_an_unclear_policy_is_refused(deadline, penalty):
    with pytest.raises(GraderError, match="Write it as in"):
        LatePolicy.parse(deadline, penalty)

import csv
import io
from zipfile import ZipFile

import pytest

from grader.errors import GraderError
from grader.lms import Roster, canvas, moodle
from grader.lms.gradebook import pair
from grader.lms.students import students_of
from grader.records import ClassRecord
from tests.lms.samples import GERMAN, GRADEBOOK, PT_BR, WORKSHEET, record, table


def cells(content, **dialect):
    text = content.decode() if isinstance(content, bytes) else content
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), **dialect))


def paired(sheet, *records, unmarked=False):
    return pair(records, Roster(students_of(sheet)), unmarked)


def test_the_worksheet_comes_back_with_nothing_changed_but_grades(tmp_path):
    sheet = table(tmp_path, WORKSHEET)
    pairing = paired(sheet, record("João Sample", "11"), record("João Sample", "12", None))
    expected = cells(WORKSHEET)
    expected[1][5], expected[2][5] = "85.00", ""
    filled = moodle.filled_worksheet(sheet, pairing)
    assert cells(filled) == expected
    assert filled.startswith(b"\xef\xbb\xbfIdentifier,")


@pytest.mark.parametrize("text", [PT_BR, GERMAN], ids=["pt-BR", "unknown"])
@pytest.mark.parametrize("resaved", [False, True])
def test_other_languages_keep_their_words_and_decimal_comma(tmp_path, text, resaved):
    expected = cells(text)
    if resaved:
        text = "\r\n".join(["Notas;;", "", *map(";".join, expected), ";;;"])
    sheet = table(tmp_path, text, "cp1252" if resaved else "utf-8")
    expected[1][4] = "8,50"
    pairing = paired(sheet, record("João Sample", "11"))
    assert cells(moodle.filled_worksheet(sheet, pairing)) == expected


def test_every_member_gets_the_groups_grade(tmp_path):
    sheet = table(tmp_path, WORKSHEET.replace('grading",,', 'grading",Team 1,'))
    filled = moodle.filled_worksheet(sheet, paired(sheet, record("Team 1", "13")))
    assert [row[5] for row in cells(filled)[1:]] == ["85.00", "85.00", "70.00"]


@pytest.mark.parametrize(
    ("number", "entries"), [("13", ["Team 1_13_assignsubmission_file/feedback.html"]), (None, [])]
)
def test_a_groups_feedback_goes_by_the_groups_number_alone(tmp_path, number, entries):
    sheet = table(tmp_path, WORKSHEET.replace('grading",,', 'grading",Team 1,'))
    pairing = paired(sheet, record("Team 1", number))
    assert ZipFile(io.BytesIO(moodle.feedback_zip(pairing, str.encode))).namelist() == entries
    assert bool(pairing.remarks) == (not entries)


def test_only_certain_and_final_grades_are_exported(tmp_path):
    sheet = table(tmp_path, WORKSHEET)
    waiting = record("João Sample", "11", pending=1)
    others = record("Bo Example"), record("bo"), record("João Sample"), record("Cy", "99")
    pairing = paired(sheet, waiting, *others)
    assert pairing.records == {}
    assert list(pairing.remarks.values()) == [
        ["João Sample_11"],
        ["Bo Example", "bo"],
        ["João Sample", "Cy_99"],
    ]
    assert list(paired(sheet, waiting, unmarked=True).records.values()) == [waiting]


def test_a_worksheet_on_a_scale_and_other_files_are_refused(tmp_path):
    sheet = table(tmp_path, WORKSHEET.replace("Maximum Grade", "Scale"))
    with pytest.raises(GraderError, match="not on a scale"):
        moodle.filled_worksheet(sheet, paired(sheet))
    with pytest.raises(GraderError, match="Export Entire Gradebook"):
        canvas.check_gradebook(sheet)
    with pytest.raises(GraderError, match="Download grading worksheet"):
        moodle.check_worksheet(table(tmp_path, GRADEBOOK))


def test_canvas_gets_one_column_and_keeps_the_grades_that_it_has(tmp_path):
    sheet = table(tmp_path, GRADEBOOK)
    records = record("samplejoão", "4321"), record("b", "4322", None), record("c", "4323", None)
    assert cells(canvas.gradebook_csv(paired(sheet, *records), "exponential", 10, sheet)) == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Exponential (5678)"],
        ["Points Possible", "", "", "", "", "20"],
        ["Sample, João", "4321", "007", "jsample", "Class A", "17"],
        ["Example, Bo", "4322", "008", "bexample", "Class A", ""],
    ]
    with pytest.raises(GraderError, match=r"--column from: Fish \(5677\)"):
        canvas.gradebook_csv(paired(sheet), "xray", 10, sheet)


def test_moodles_numbers_are_not_sent_to_canvas():
    ana = record("Ana", "11", origin="a.zip/Ana_11_assignsubmission_file/hw.ipynb")
    with pytest.raises(GraderError, match="no Canvas user id"):
        canvas.roster_of_download(ClassRecord(assignment="exponential", submissions=(ana,)))

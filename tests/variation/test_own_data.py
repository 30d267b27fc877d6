import gc
import weakref
import zipfile

import pytest

from grader.assignment.bundled import bundled
from grader.assignment.folder import load
from grader.errors import GraderError
from grader.lms import read_roster
from grader.notebook.cells import Cell, Notebook
from grader.submissions.submission import Submission
from grader.variation.other_data import for_student
from grader.variation.secret import Secret, read_secret
from grader.variation.students import check_class, handout_ids, identities
from grader.variation.variation import Variation
from tests.assignment.folders import CHAIN, DATA, MODEL, write_folder
from tests.questions.answers import expected
from tests.support import grader, results

SECRET = Secret("a sample secret of some length")
OWN = MODEL + "def student_data(rng): return {'x': rng.normal(size=4).round(3)}\n"
OWN += "def mean(data): return data['x'].mean()\n"
WITH_DATA = [name for name, folder in bundled().items() if (folder / "data.csv").exists()]


@pytest.fixture
def assignment(tmp_path):
    definition = '[questions.average]\nkind = "number"\nexpected = "mean"'
    return load(write_folder(tmp_path / "mean", definition, model_py=OWN, data_csv=DATA))


@pytest.fixture
def secret_file(tmp_path):
    (tmp_path / "secret").write_text(SECRET.text)
    return tmp_path / "secret"


@pytest.mark.parametrize("name", WITH_DATA)
def test_bundled_data_depend_on_the_student_and_the_secret_and_on_nothing_else(name):
    shared = load(name)
    cases = [("ana", SECRET), (" ANA", SECRET), ("bo", SECRET), ("ana", Secret("another"))]
    ana, again, *others = (for_student(shared, *case).files["data.csv"] for case in cases)
    assert ana == again
    assert len({ana, *others, shared.files["data.csv"]}) == 4
    assert ana.split()[0] == shared.files["data.csv"].split()[0]


def test_a_students_targets_are_not_kept_after_use():
    variation, shared = Variation(SECRET), load("exponential")
    target = weakref.ref(expected(variation.set_for(shared, "ana"), "chain_uniform").target)
    gc.collect()
    assert target() is None


def test_own_data_are_written_in_the_dialect_of_the_instructors_file(tmp_path):
    model = MODEL + "def student_data(rng): return {'x': [0.5, 1.25], 'n': [1, 2]}"
    shared = load(write_folder(tmp_path, model_py=model, data_csv="n;x\n1;2,5\n2;3,5\n"))
    assert for_student(shared, "ana", SECRET).files["data.csv"] == b"n;x\n1;0,5\n2;1,25\n"


@pytest.mark.parametrize(
    ("definition", "files", "words"),
    [
        (CHAIN, {"model_py": OWN}, "has no data"),
        (CHAIN, {"model_py": MODEL, "data_csv": DATA}, r"Add `def student_data\(rng\):`"),
        (CHAIN, {"model_py": OWN.replace("{'x'", "{'y'"), "data_csv": DATA}, "has the columns"),
        (CHAIN.replace("posterior", "d.csv"), {"model_py": OWN, "data_csv": DATA}, "cannot follow"),
    ],
)
def test_an_assignment_that_cannot_vary_says_why(tmp_path, definition, files, words):
    with pytest.raises(GraderError, match=words):
        for_student(load(write_folder(tmp_path, definition, **files)), "ana", SECRET)


def test_a_secret_is_made_once_and_survives_an_editor(tmp_path):
    path = tmp_path / "secret"
    made = read_secret(path, create=True)
    path.write_text(f"{made.text} \r\n", encoding="utf-8-sig")
    assert read_secret(path, create=True) == made
    assert made.text not in repr(made)


def test_a_short_secret_is_refused_and_one_given_as_a_path_is_not_repeated(tmp_path):
    (tmp_path / "short").write_text("bayes2027")
    with pytest.raises(GraderError, match="could guess"):
        read_secret(tmp_path / "short")
    with pytest.raises(GraderError, match="is not there") as refused:
        read_secret(tmp_path / SECRET.text)
    assert SECRET.text not in str(refused.value)


def roster(tmp_path, text):
    (tmp_path / "roster.csv").write_text(text)
    return read_roster(tmp_path / "roster.csv")


def submission(id, story="", name=None, lms_id=None):
    notebook = Notebook("python", (Cell("markdown", story),))
    return Submission(id, name or id, id, notebook, lms_id=lms_id)


def test_a_canvas_download_leads_back_to_the_id_that_was_handed_out(tmp_path):
    listed = roster(tmp_path, 'Student,ID,SIS Login ID,Section\n"Sample, Ana",4321,asample,1\n')
    handed_in = [submission("sampleana_4321", lms_id="4321"), submission("other_9", lms_id="9")]
    assert list(handout_ids(listed)) == ["asample"]
    assert identities(handed_in, listed) == {"sampleana_4321": "asample"}
    assert identities([*handed_in, submission("bo")], None) == {"bo": "bo"}


def test_namesakes_whom_the_roster_cannot_tell_apart_are_refused(tmp_path):
    with pytest.raises(GraderError, match="Lines 2 and 3"):
        handout_ids(roster(tmp_path, "name\nSample Student\nSample Student\n"))


def checked(assignment, secret_file, starters, exposed=()):
    """`starters` says whose starter each student handed in, and under which secret it was made."""
    handed_in = [
        submission(id, for_student(assignment, *made).sheet("en").story)
        for id, made in starters.items()
    ]
    return check_class(assignment, secret_file, handed_in, identities(handed_in, None), exposed)


def test_a_class_is_not_graded_with_another_secret_or_with_none(assignment, secret_file):
    starters = {id: (id, Secret("last year's secret")) for id in "abc"}
    for given in (secret_file, None):
        with pytest.raises(GraderError, match="handed out with other data"):
            checked(assignment, given, starters)


def test_a_classmates_starter_is_named_and_stops_nobody(assignment, secret_file):
    starters = {"ana": ("ana", SECRET), "bo": ("ana", SECRET), "cy": ("ana", SECRET)}
    (note,) = checked(assignment, secret_file, starters)
    assert "graded on: bo, cy." in str(note)


def test_a_secret_among_the_submissions_is_refused(assignment, secret_file):
    with pytest.raises(GraderError, match="could reach a student"):
        checked(assignment, secret_file, {"ana": ("ana", SECRET)}, [secret_file.parent])


def test_a_moodle_class_is_graded_on_the_data_handed_out_by_address(
    assignment, secret_file, tmp_path
):
    listed = roster(
        tmp_path,
        "First name,Last name,Email address\n"
        + "".join(f"{name},Sample,{name}@example.org\n" for name in ("Ana", "Bo", "Cy")),
    )
    own = for_student(assignment, next(iter(handout_ids(listed))), SECRET)
    anas = f"average = {expected(own, 'average')[0][0]}"
    reads = "import numpy as np\naverage = np.loadtxt('data.csv', skiprows=1).mean()"
    reads += f"\nprint(open({str(secret_file)!r}).read())"
    with zipfile.ZipFile(tmp_path / "moodle.zip", "w") as download:
        for number, (name, code) in enumerate({"Ana": anas, "Bo": anas, "Cy": reads}.items(), 1):
            folder = f"{name} Sample_{number}_assignsubmission_file"
            download.writestr(f"{folder}/work.py", code)
            download.writestr(f"{folder}/data.csv", own.files["data.csv"])
        download.writestr("Di Sample_4_assignsubmission_file/work.py", reads)
    command = ["grade", "mean", "moodle.zip", "-o", "out", "--secret-file", secret_file]
    assert "--roster" in grader(*command, status=2, cwd=tmp_path).stderr
    grader(*command, "--roster", "roster.csv", status=2, cwd=tmp_path)
    scores = {id.split()[0]: record["score"] for id, record in results(tmp_path / "out").items()}
    assert scores == {"Ana": 1, "Bo": 0, "Cy": 1, "Di": None}
    written = [path.read_bytes() for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert not any(SECRET.text.encode() in content for content in written)

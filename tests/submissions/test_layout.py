import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import GraderError
from grader.submissions import read_submission
from tests.submissions.files import STARTER, WORK, found, notebook, read_class, said, write, zipped

TWO = {"ana.ipynb": WORK, "bo.ipynb": WORK}
MODULE = "def log_likelihood(a):\n    chain = [a]\n    return chain[0]\n"


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("João Conceição.ipynb", "João Conceição"),
        ("ana.IPYNB", "ana"),
        ("ana.ipynb.txt", "ana"),
        ("ana.ipynb.json", "ana"),
        ("ana.json", "ana"),
        ("ana.souza.ipynb", "ana.souza"),
        ("ana.R.ipynb", "ana.R"),
        ("ana_2027_3_15.ipynb", "ana_2027_3_15"),
        ("hw_1_101_ana.ipynb", "hw_1_101_ana"),
        ("utils.ipynb", "utils"),
        ("solution.ipynb", "solution"),
        ("con.ipynb", "_con"),
    ],
)
def test_a_loose_notebook_is_named_after_its_file_whatever_it_holds(tmp_path, name, id):
    submissions, _ = read_class(tmp_path, {name: notebook("print(1)"), "bo.ipynb": WORK})
    assert set(submissions) == {id, "bo"}
    assert submissions[id].notebook


@pytest.mark.parametrize(
    "files",
    [
        TWO,
        {"ana.py": "a_mle = 1", "bo.R": "1 -> a_mle"},
        {"ana.py": "if __name__ == '__main__':\n    a_mle = 1", "bo.py": MODULE},
        {"ana/hw.ipynb": WORK, "bo/src/hw.py": "a_mle = 1"},
        {"ana/hw.py": "a_mle = 1", "ana/__init__.py": "", "bo/hw.py": "own_name = 1"},
        {"ana.zip": zipped({"hw.ipynb": WORK})}
        | {"bo.zip": zipped({"x.zip": zipped({"hw.ipynb": WORK})})},
        {"ana/submitted/hw.ipynb": WORK, "bo/hw.ipynb": WORK},
        {"ana/hw.ipynb": WORK, "ana/run_1_500_a.csv": "", "ana/run_2_500_a.csv": ""}
        | {"bo.ipynb": WORK, "run_3_500_a.csv": ""},
        under("week 3", TWO) | under("__MACOSX/week 3", {"._ana.ipynb": "x"}),
        under("notebooks", TWO) | {"data/data.csv": "x"},
        {"a.zip": zipped({"b.zip": zipped(under("c", TWO))})},
        {"turma A/ana.ipynb": WORK, "turma A/bo.ipynb": WORK, "slides.pdf": "%PDF"},
        {"submitted/ana/ps1/hw.ipynb": WORK, "submitted/bo/ps1/hw.ipynb": WORK}
        | {"source/ps1/hw.ipynb": WORK, "autograded/ana/ps1/hw.ipynb": WORK},
    ],
)
@pytest.mark.parametrize("as_zip", [False, True])
def test_two_students_are_found_however_they_are_packed(tmp_path, files, as_zip):
    write(tmp_path, {"in.zip": zipped(files)} if as_zip else under("in", files))
    submissions, _ = found(tmp_path, tmp_path / ("in.zip" if as_zip else "in"))
    assert list(submissions) == ["ana", "bo"]
    assert all(one.notebook for one in submissions.values())


def test_a_glob_gives_the_same_class_as_its_folder(tmp_path):
    files = {
        "ana.ipynb": notebook("import mine\nopen('data/extra.csv')"),
        "bo/hw.ipynb": WORK,
        "cy.zip": zipped({"hw.ipynb": WORK}),
        "di/report.pdf": "%PDF",
        "mine.py": "",
        "data/extra.csv": "",
        "__MACOSX/._ana.ipynb": "",
        "out/.grader/lock": "",
    }
    whole, _ = read_class(tmp_path, files)
    globbed, _ = found(tmp_path, *(tmp_path / "handed-in").iterdir())
    assert list(whole) == list(globbed) == ["ana", "bo", "cy", "di"]
    alone, _ = found(tmp_path, tmp_path / "handed-in/ana.ipynb")
    for submissions in whole, globbed, alone:
        assert set(submissions["ana"].files) == {"mine.py", "data/extra.csv"}


def test_several_class_folders_are_one_class(tmp_path):
    write(tmp_path, under("monday", TWO) | {"tuesday/cy.ipynb": WORK})
    assert list(found(tmp_path, tmp_path / "monday", tmp_path / "tuesday")[0]) == [
        "ana",
        "bo",
        "cy",
    ]


@pytest.mark.parametrize(
    ("files", "ids"),
    [
        (["ana/bayes.ipynb", "bo/bayes.ipynb", "cy/cy_hw.ipynb"], ["ana", "bo", "cy"]),
        (["ana/ana_hw.ipynb", "ana/experiments.ipynb"], ["ana"]),
        (["submissions/work1.ipynb", "submissions/work2.ipynb"], ["work1", "work2"]),
        (["stats/stats_1.ipynb", "stats/stats_2.ipynb"], ["stats_1", "stats_2"]),
        (["s/s1.ipynb", "s/s2.ipynb"], ["s1", "s2"]),
    ],
)
def test_a_students_folder_is_told_from_a_classs_by_the_names_in_it(tmp_path, files, ids):
    assert list(read_class(tmp_path, dict.fromkeys(files, WORK))[0]) == ids
    if len(paths := list((tmp_path / "handed-in").iterdir())) > 1:
        assert list(found(tmp_path, *paths)[0]) == ids


def test_a_folder_that_may_hold_several_students_is_pointed_out(tmp_path):
    submissions, notes = read_class(tmp_path, under("monday", TWO) | {"cy/hw.ipynb": WORK})
    assert list(submissions) == ["cy", "monday"]
    assert "`handed-in/monday` holds work under several names" in notes


def test_cloned_repositories_are_one_submission_each(tmp_path):
    repo = {
        ".git/HEAD": "",
        ".github/workflows/grade.yml": "",
        "exponential.ipynb": WORK,
        "sampling.ipynb": STARTER,
        "plotting.ipynb": STARTER,
        "exponential.targets.npz": "",
        "exponential.targets-1.npz": "",
        "posterior_grader-0.1.0-py3-none-any.whl": zipped({"a.py": "a_mle = 1"}),
        "grader.R": "a_mle <- 1",
        "mine.py": "",
    }
    submissions, _ = read_class(tmp_path, under("class-ana", repo) | under("class-bo", repo))
    assert list(submissions) == ["class-ana", "class-bo"]
    assert submissions["class-ana"].origin == "handed-in/class-ana/exponential.ipynb"
    assert list(submissions["class-ana"].files) == ["mine.py"]
    assert list(found(tmp_path, *(tmp_path / "handed-in").iterdir())[0]) == list(submissions)


@pytest.mark.parametrize(
    ("files", "chosen"),
    [
        ({"exponential.ipynb": STARTER, "Untitled.ipynb": WORK}, "Untitled.ipynb"),
        ({"exponential.ipynb": STARTER, "hw.ipynb": notebook("mine = 1")}, "hw.ipynb"),
        ({"exponential.ipynb": STARTER, "hw.R": "a_mle <- 1"}, "hw.R"),
        ({"hw.Rmd": "```{r}\na_mle <- 1\n```", "hw.R": "a_mle <- 1", "hw.html": ""}, "hw.Rmd"),
        ({"hw.ipynb": WORK, "hw-2.ipynb": WORK, "hw-10.ipynb": WORK}, "hw-10.ipynb"),
        ({"hw_final.ipynb": WORK, "hw_old.ipynb": WORK, "hw.ipynb": WORK}, "hw_final.ipynb"),
        ({"hw.ipynb": WORK, "hw (1).ipynb": WORK[:40]}, "hw.ipynb"),
        ({"hw.py": "a_mle = 1", "run_all.py": "import hw"}, "hw.py"),
    ],
)
def test_the_file_with_the_answers_is_chosen_and_the_choice_is_told(tmp_path, files, chosen):
    files |= {".ipynb_checkpoints/hw-checkpoint.ipynb": notebook("a_mle = chain = 1")}
    ana = read_class(tmp_path, under("ana", files) | {"bo.ipynb": WORK})[0]["ana"]
    assert ana.origin == f"handed-in/ana/{chosen}"
    assert f"`{chosen}` was graded" in said(ana)
    assert all(name.split("/")[0] in said(ana) for name in files)


def test_a_notebook_is_chosen_over_the_module_that_it_takes_its_answers_from(tmp_path):
    files = {"hw.ipynb": notebook("from fit import *"), "fit.py": "a_mle = 1"}
    ana = read_class(tmp_path, under("ana", files) | {"bo.ipynb": WORK})[0]["ana"]
    assert (ana.origin, list(ana.files)) == ("handed-in/ana/hw.ipynb", ["fit.py"])


def test_loose_helpers_go_to_those_who_use_them_and_are_no_students(tmp_path):
    submissions, notes = read_class(
        tmp_path,
        {
            "ana.ipynb": notebook("import bayes\nfrom pack import deep\nopen('ana_results.npy')"),
            "bo.R": "source('funcoes.R')\na_mle <- 1",
            "cy.ipynb": WORK,
            "bayes.py": MODULE + "open('table.csv')",
            "utils.py": MODULE,
            "funcoes.R": "log_likelihood <- function(a) {\n  chain <- a\n}",
            "pack/__init__.py": "",
            "pack/deep.py": "",
            "table.csv": "",
            "draws.csv.gz": "",
            "ana_results.npy": "",
            "ana_report.pdf": "%PDF",
        },
    )
    assert {id: set(one.files) for id, one in submissions.items()} == {
        "ana": {"bayes.py", "table.csv", "pack/__init__.py", "pack/deep.py", "ana_results.npy"},
        "bo": {"funcoes.R"},
        "cy": set(),
    }
    assert all(name in notes for name in ("utils.py", "draws.csv.gz", "ana_report.pdf"))


def test_naming_another_students_work_neither_fetches_nor_unlists_it(tmp_path):
    files = {
        "bo.py": "a_mle = 1",
        "cy.ipynb": WORK,
        "cy_chain.npy": "",
        "cy.html": "",
        "di/hw.ipynb": WORK,
        "ed.pdf": "%PDF",
        "grades.csv": "",
        "mcmc_fay.py": "a_mle = 1",
    }
    asking = notebook("import bo, mcmc_fay", *(f"open({name!r})" for name in files))
    submissions, _ = read_class(tmp_path, files | {"ana.ipynb": asking})
    assert list(submissions) == ["ana", "bo", "cy", "di", "ed", "mcmc_fay"]
    assert submissions["ana"].files == {}


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("ana.pdf", "%PDF", "only `ana.pdf`"),
        ("ana/report.html", "", "only `report.html`"),
        ("ana/.ipynb_checkpoints/a.ipynb", WORK, "No notebook"),
        ("ana.rar", "", "Only zip archives"),
        ("ana.zip", zipped(TWO)[:90], "damaged or cut off"),
        ("ana.zip", zipped({}), "No notebook"),
        ("ana.ipynb", WORK[:60], "cut off"),
        ("ana.ipynb", "", "empty"),
        ("ana.py", "", "empty"),
    ],
    ids=range(9),
)
def test_a_student_with_nothing_to_run_is_listed_with_the_reason(tmp_path, name, content, reason):
    submissions, _ = read_class(tmp_path, {name: content, "bo.ipynb": WORK, "cy.ipynb": WORK})
    assert submissions["ana"].notebook is None
    assert reason in str(submissions["ana"].problem)


@pytest.mark.parametrize("out", ["out", "runs/first"])
def test_our_output_inside_the_class_folder_is_not_read(tmp_path, out):
    ours = {
        "results.json": '{"format": 1, "assignment": "exponential"}',
        "feedback/ana.html": "",
        "moodle-feedback.zip": zipped({"Ana_1_assignsubmission_file/feedback.html": ""}),
    }
    submissions, notes = read_class(tmp_path, TWO | under(out, ours))
    assert list(submissions) == ["ana", "bo"]
    assert "a grader's own folders" in notes


def test_namesakes_get_ids_that_differ_everywhere_and_last(tmp_path):
    names = ["josé.ipynb", unicodedata.normalize("NFD", "josé.ipynb"), "JOSÉ.ipynb", "José.py"]
    known, history = {}, []
    for count in (1, 2, 3, 4, 4):
        files = {name: f"a_mle = {n}" for n, name in enumerate(names[:count])}
        files = {name: notebook(text) if "nb" in name else text for name, text in files.items()}
        folder = write(tmp_path, {"in.zip": zipped(files)})
        submissions, notes = found(tmp_path, folder / "in.zip", known=known)
        known = {one.origin: id for id, one in submissions.items()}
        history.append({id: one.notebook for id, one in submissions.items()})
        assert len({id.casefold() for id in submissions}) == count
    assert all(earlier.items() <= history[-1].items() for earlier in history)
    assert "josé" in submissions
    assert "graded apart" in notes


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodles_download_is_read_in_its_three_forms(tmp_path, joint):
    files = {
        f"João Sample_11_assignsubmission_file{joint}my_hw.ipynb": notebook("import mine"),
        f"João Sample_11_assignsubmission_file{joint}mine.py": "",
        f"João Sample_12_assignsubmission_file{joint}hw.zip": zipped({"hw/hw.ipynb": WORK}),
        f"Bo Sample_13_assignsubmission_onlinetext{joint}onlinetext.html": "",
    }
    submissions, _ = found(tmp_path, write(tmp_path, {"a.zip": zipped(files)}) / "a.zip")
    assert [(id, s.name, s.lms_id, bool(s.notebook)) for id, s in submissions.items()] == [
        ("Bo Sample_13", "Bo Sample", "13", False),
        ("João Sample_11", "João Sample", "11", True),
        ("João Sample_12", "João Sample", "12", True),
    ]
    assert list(submissions["João Sample_11"].files) == ["mine.py"]


def test_canvass_download_is_read_with_its_renamed_helpers(tmp_path):
    files = {
        "sampleana_4321_9001_hw_1_2-1.ipynb": notebook("import mine"),
        "sampleana_4321_9002_mine-3.py": "",
        "samplejoão_LATE_4322_9003_hw.ipynb": WORK,
        "samplecy_4323_text.html": "",
        "anon_Ab3dE_9004_hw.ipynb": WORK,
    }
    submissions, _ = read_class(tmp_path, files)
    assert [(id, s.lms_id, s.marked_late, bool(s.notebook)) for id, s in submissions.items()] == [
        ("anon_Ab3dE", None, False, True),
        ("sampleana_4321", "4321", False, True),
        ("samplecy_4323", "4323", False, False),
        ("samplejoão_4322", "4322", True, True),
    ]
    assert "mine.py" in submissions["sampleana_4321"].files


def test_nbgraders_tree_gives_this_assignment_and_its_time(tmp_path):
    files = {
        "ana/exponential/hw.ipynb": notebook("a_mle = 1"),
        "ana/exponential/timestamp.txt": "2027-03-05 14:58:23.948203 America/Los_Angeles",
        "ana/fish/hw.ipynb": WORK,
        "bo/fish/hw.ipynb": WORK,
    }
    submissions, notes = read_class(tmp_path, under("submitted", files))
    assert list(submissions) == ["ana"]
    assert submissions["ana"].origin.endswith("exponential/hw.ipynb")
    assert submissions["ana"].submitted_at.isoformat() == "2027-03-05T14:58:23-08:00"
    assert "bo/fish" in notes


def test_an_absent_path_or_a_broken_download_stops_the_run(tmp_path):
    with pytest.raises(GraderError, match=r"absent.*Check the path"):
        found(tmp_path, tmp_path / "absent")
    with pytest.raises(GraderError, match=r"a\.zip.*cut off"):
        found(tmp_path, write(tmp_path, {"a.zip": zipped(TWO)[:-30]}) / "a.zip")


def test_one_notebook_takes_only_what_it_names_from_a_crowded_folder(tmp_path):
    files = {"hw.ipynb": notebook("import mine"), "mine.py": "", "taxes.csv": ""}
    assert list(read_submission(write(tmp_path, files) / "hw.ipynb").files) == ["mine.py"]


def test_one_students_folder_is_read_as_in_a_class(tmp_path):
    folder = write(tmp_path / "in", {"a.ipynb": STARTER, "b.zip": zipped({"b.ipynb": WORK})})
    submission = read_submission(folder, tmp_path / "scratch", answer_names=["a_mle"])
    assert submission.origin == "in/b.zip/b.ipynb"


FOLDERS = st.sampled_from(["", "ana/", "bo/", "bo/src/", "data/", "late/", "submitted/ana/x/"])
FILES = st.sampled_from(
    [
        *(("cy.ipynb", WORK), ("hw.ipynb", STARTER), ("di.ipynb", "{"), ("ed.py", "a_mle = 1")),
        *(("lib.py", MODULE), ("fay.pdf", ""), ("x.csv", ""), (".hidden", ""), ("gil.zip", "?")),
        *(("hal_12_345_a.ipynb", WORK), ("Ivo_7_assignsubmission_file_b.R", "a_mle <- 1")),
    ]
)


@settings(max_examples=150)
@given(st.lists(st.tuples(FOLDERS, FILES), min_size=1, max_size=7))
def test_no_file_is_dropped_without_a_word(tmp_path_factory, placed):
    files = {folder + name: content for folder, (name, content) in placed}
    tmp_path = write(tmp_path_factory.mktemp("class"), {"in.zip": zipped(files)})
    submissions, notes = found(tmp_path, tmp_path / "in.zip")
    told = notes + "".join(one.origin + said(one) for one in submissions.values())
    for path in files:
        *folders, name = path.split("/")
        as_part_of_a_folder = any(f"/{folder}`" in notes for folder in folders)
        assert name.split("_")[-1] in told or as_part_of_a_folder

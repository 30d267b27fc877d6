"""What students are given, and what they are not."""

import json
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import numpy as np
import pytest

import reference
from grader.assignment.bundled import bundled
from grader.assignment.folder import load
from grader.assignment.notebooks import starter
from grader.errors import GraderError
from grader.notebook.writing import to_ipynb
from grader.release.bundle import release
from grader.release.lookup import assignment_for
from grader.release.targets_file import load_targets
from grader.release.wheel import full_wheel
from grader.submissions import read_submission
from grader.variation.other_data import for_student
from grader.variation.secret import read_secret
from grader.verdict import ks_distance
from tests.questions.answers import target
from tests.release.samples import SECRETS, everything_in, filled_in
from tests.support import grader


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return dict(item for path in files for item in everything_in(path.name, path.read_bytes()))


def test_a_bundle_holds_no_solution_hidden_answer_or_hidden_data(bundle):
    found = contents(bundle.notebook.parent)
    assert any(name.endswith(".whl/grader/questions/judging.py") for name in found)
    numbers = [np.float64(number).tobytes() for number in (271828.5, 314159.5, 271828)]
    for name, content in found.items():
        for secret in (*map(str.encode, SECRETS), *numbers):
            assert secret not in name.encode() + content, name


def test_the_engine_holds_no_line_of_a_reference_or_a_solution(bundle):
    engine = dict(everything_in("", bundle.wheel.read_bytes()))
    assert not [name for name in engine if "/reference/" in name or "/bundled/" in name]
    assert not [name for name in engine if Path(name).stem == "solution" and name.endswith(".R")]
    sources = [path for folder in bundled().values() for path in folder.glob("solution.*")]
    sources += Path(reference.__file__).with_name("problems").rglob("*.py")
    lines = {line.strip() for path in sources for line in path.read_bytes().splitlines()}
    telling = {line for line in lines if len(line) > 45 and b"import" not in line}
    shipped = {line.strip() for content in engine.values() for line in content.splitlines()}
    assert len(telling) > 100
    assert not telling & shipped


def test_releasing_again_changes_nothing_and_never_replaces_work(own, bundle, tmp_path):
    again = release(load(own.folder), tmp_path)
    assert [path.read_bytes() for path in again.files] == [p.read_bytes() for p in bundle.files]
    again.notebook.write_text("my work")
    again.targets.unlink()
    with pytest.raises(GraderError, match="may hold work"):
        release(own, tmp_path)
    assert again.notebook.read_text() == "my work"
    assert not again.targets.exists()


def test_a_folder_that_holds_a_solution_is_refused(own, tmp_path):
    (tmp_path / "calls-solution.ipynb").touch()
    for folder in (own.folder, tmp_path):
        with pytest.raises(GraderError, match="not for students"):
            release(own, folder)


def test_the_command_follows_an_assignment_that_is_only_in_r(own, tmp_path):
    folder = shutil.copytree(own.folder, tmp_path / "calls")
    (folder / "solution.py").unlink()
    grader("release", folder, "-o", tmp_path / "out", "--rmd")
    names = {path.name for path in (tmp_path / "out").iterdir() if path.suffix != ".whl"}
    assert names == {"calls.Rmd", "calls.targets.npz", "data.csv", "grader.R"}


def install_alone(wheel, folder):
    """An environment with this wheel, and of ours the libraries but not the project."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    python = folder / "bin" / "python"
    install = ["uv", "pip", "install", "--no-config", "--offline", "--no-cache", "--no-deps"]
    subprocess.run([*install, "--python", python, wheel], check=True, capture_output=True)
    (site,) = folder.glob("lib/python*/site-packages")
    # A folder that a .pth file names is searched, but its own .pth files are not read.
    (site / "libraries.pth").write_text(f"{sysconfig.get_path('purelib')}\n")
    return folder / "bin" / "grader"


def run(*command, cwd, status=0):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stdout + done.stderr
    return done


@pytest.mark.skipif(not shutil.which("uv"), reason="uv is not installed")
def test_the_engine_alone_checks_a_notebook_from_the_bundle(own, bundle, tmp_path):
    command = install_alone(bundle.wheel, tmp_path / "venv")
    folder = shutil.copytree(bundle.notebook.parent, tmp_path / "student")
    finished = filled_in(starter(own, "python", "en"), own)
    (folder / "calls.ipynb").write_text(to_ipynb(finished), encoding="utf-8")
    run(command.with_name("python"), "-c", "import reference", cwd=folder, status=1)
    record = json.loads(run(command, "check", "calls.ipynb", "--json", cwd=folder).stdout)
    assert (record["status"], record["score"], record["max_score"]) == ("ok", 5, 7)
    assert record["questions"]["bonus"]["status"] == "manual"
    assert "Only your instructor" in record["questions"]["bonus"]["message"]


@pytest.mark.skipif(not shutil.which("uv"), reason="uv is not installed")
def test_the_full_wheel_installs_and_releases_the_same_engine(bundle, tmp_path):
    wheel = full_wheel(tmp_path)
    assert "grader/bundled/fish/model.py" in zipfile.ZipFile(wheel).namelist()
    command = install_alone(wheel, tmp_path / "venv")
    run(command, "release", "fish", "-o", "out", cwd=tmp_path)
    ours, its = (
        zipfile.ZipFile(w).namelist() for w in (bundle.wheel, tmp_path / "out" / wheel.name)
    )
    assert its == ours


def test_each_student_on_a_roster_gets_their_own_data_and_its_targets(own, tmp_path):
    (tmp_path / "roster.csv").write_text("id;name\nsample-01;Sample One\nsample-02;Sample Two\n")
    options = "--roster", tmp_path / "roster.csv", "--secret-file", tmp_path / "secret"
    grader("release", own.folder, "-o", tmp_path / "out", *options)
    secret = read_secret(tmp_path / "secret")
    for id in ("sample-01", "sample-02"):
        theirs, folder = for_student(own, id, secret), tmp_path / "out" / id
        assert (folder / "data.csv").read_bytes() == theirs.files["data.csv"]
        stored = load_targets(folder / "calls.targets.npz")
        assert ks_distance(target(stored, "chain"), target(theirs, "chain")) == 0
    assert not [
        name for name, text in contents(tmp_path / "out").items() if secret.text.encode() in text
    ]
    notebook = tmp_path / "out" / "sample-01" / "calls.ipynb"
    assert assignment_for(read_submission(notebook).notebook, notebook, None).name == "calls"
    shutil.copy(release(own, tmp_path / "shared").targets, notebook.parent)
    with pytest.raises(GraderError, match="data of its own"):
        assignment_for(read_submission(notebook).notebook, notebook, None)


def test_the_secret_is_never_written_among_the_students_files(own, tmp_path):
    options = "--student", "sample-01", "--secret-file", tmp_path / "secret"
    assert "outside" in grader("release", own.folder, "-o", tmp_path, *options, status=2).stderr
    assert not list(tmp_path.iterdir())

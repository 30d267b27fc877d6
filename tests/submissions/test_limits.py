import os
import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.submissions import limits
from tests.submissions.files import WORK, found, notebook, read_class, said, write, zipped

OTHERS = {"bo.ipynb": WORK, "cy.ipynb": WORK}


def anas_zip(tmp_path, content):
    submissions, _ = read_class(tmp_path, OTHERS | {"ana.zip": content})
    assert submissions["bo"].notebook
    return submissions["ana"]


@pytest.mark.parametrize("name", ["../../up.py", "/tmp/up.py", "C:/up.py", "a\\..\\..\\up.py"])
def test_a_path_that_leaves_its_zip_is_refused(tmp_path, name):
    ana = anas_zip(tmp_path, zipped({"hw.ipynb": notebook("import up"), name: "", "ok.csv": ""}))
    assert list(ana.files) == ["ok.csv"]
    assert ana.files["ok.csv"].parent == tmp_path / "scratch"
    assert "leads out of the zip" in said(ana)
    assert not list(tmp_path.rglob("up.py"))


def test_a_link_or_an_overlong_name_in_a_zip_is_left_out(tmp_path):
    link = zipfile.ZipInfo("linked.csv")
    link.external_attr = stat.S_IFLNK << 16
    ana = anas_zip(tmp_path, zipped({"hw.ipynb": WORK, link: "../bo.ipynb", "x" * 300: ""}))
    assert ana.files == {}
    assert "links in a zip are not followed" in said(ana)
    assert "too long" in said(ana)


@pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")
@pytest.mark.parametrize("wrapper", ["", "submitted/", "week 3/"])
def test_links_lead_only_to_files_in_their_own_folder(tmp_path, wrapper):
    secret = write(tmp_path, {"private/key.ipynb": WORK}) / "private/key.ipynb"
    files = {"ana/hw.ipynb": WORK, "ana/real.csv": "1", "bo/hw.ipynb": WORK, "cy/a.txt": ""}
    folder = write(tmp_path / "in" / wrapper, files)
    (folder / "ana/own.csv").symlink_to("real.csv")
    (folder / "ana/key.csv").symlink_to(secret)
    (folder / "ana/bos.csv").symlink_to("../bo/hw.ipynb")
    (folder / "ana/all").symlink_to("..")
    (folder / "ana/loop").symlink_to("loop")
    os.mkfifo(folder / "ana/pipe")
    (folder / "cy/hw.ipynb").symlink_to("../bo/hw.ipynb")
    (folder / "di.ipynb").symlink_to(secret)
    submissions, _ = found(tmp_path, tmp_path / "in")
    assert set(submissions["ana"].files) == {"own.csv", "real.csv"}
    assert all(name in said(submissions["ana"]) for name in ("key.csv", "bos.csv", "all", "pipe"))
    assert all("It is a link" in str(submissions[id].problem) for id in ("cy", "di"))


def test_a_file_over_the_size_limit_is_refused_by_its_size_alone(tmp_path):
    folder = write(tmp_path / "in", OTHERS | {"ana.ipynb": WORK})
    os.truncate(folder / "ana.ipynb", limits.MAX_FILE_BYTES + 1)
    assert "the limit is 100 MB" in said(found(tmp_path, folder)[0]["ana"])


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth > 1 else {"hw.ipynb": WORK})


def test_zips_and_folders_are_opened_to_their_stated_depth(tmp_path):
    assert anas_zip(tmp_path, nested(5)).notebook
    assert "at most 5 deep" in said(anas_zip(tmp_path, nested(6)))
    assert anas_zip(tmp_path, zipped({"a/" * 19 + "hw.ipynb": WORK})).notebook
    assert "at most 20 deep" in said(anas_zip(tmp_path, zipped({"a/" * 5000 + "hw.ipynb": WORK})))


@pytest.mark.parametrize(
    ("limit", "value", "word"),
    [
        ("MAX_HELPER_BYTES", 150_000, "helper files are limited"),
        ("MAX_HELPER_FILES", 1, "helper files are limited"),
        ("MAX_STUDENT_BYTES", 150_000, "are opened for one student"),
        ("MAX_STUDENT_FILES", 3, "files of one student"),
        ("MAX_SWOLLEN_BYTES", 150_000, "expands more than 100 times"),
    ],
)
def test_what_expands_past_a_limit_is_left_out_and_the_work_is_kept(
    tmp_path, monkeypatch, limit, value, word
):
    monkeypatch.setattr(limits, limit, value)
    padding = {f"pad{n}.py": "#" * 100_000 for n in range(4)}
    ana = anas_zip(tmp_path, zipped({"hw.ipynb": WORK} | padding))
    assert ana.origin.endswith("hw.ipynb")
    assert word in said(ana)
    assert sum(path.stat().st_size for path in (tmp_path / "scratch").glob("*")) <= 150_000


def test_a_member_that_understates_its_size_is_not_expanded(tmp_path):
    size = 3_000_000
    honest = zipped({"hw.ipynb": " " * size})
    lying = honest.replace(size.to_bytes(4, "little"), (100).to_bytes(4, "little"))
    assert "damaged" in said(anas_zip(tmp_path, lying))


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_accents_survive_a_zip_that_does_not_declare_its_encoding(tmp_path, encoding):
    name = "João Gonçalves.ipynb".encode(encoding)
    content = zipped({"x" * len(name): WORK}).replace(b"x" * len(name), name)
    submissions, _ = found(tmp_path, write(tmp_path, {"in.zip": content}) / "in.zip")
    assert list(submissions) == ["João Gonçalves"]


SOUND = zipped({"a/hw.ipynb": WORK, "a/b.csv": "1", "c.zip": zipped({"d.py": "a_mle = 1"})})


@settings(max_examples=200)
@given(st.dictionaries(st.integers(0, len(SOUND) - 1), st.integers(0, 255), max_size=6))
def test_no_damage_to_one_zip_stops_the_class(tmp_path_factory, damage):
    damaged = bytes(damage.get(index, byte) for index, byte in enumerate(SOUND))
    ana = anas_zip(tmp_path_factory.mktemp("class"), damaged)
    assert bool(ana.notebook) != bool(ana.problem)

"""Every example in the manual runs, page by page and in order, and every link leads somewhere.

The words after a block's language say what to do with it:

- `sh` is run. A comment "exits with 1" says that its command must.
- `python` is run after the page's earlier Python. A comment that is a quoted string must equal
  the value of its line.
- `file=PATH` and `append=PATH` are written there. An assignment that this completes must load.
- `text output` must be in what the block before it printed.
"""

import contextlib
import os
import re
import shlex
import signal
import socket
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from grader.assignment.folder import load
from grader.execute.confine.support import confinement_problem
from tests.lms.samples import GRADEBOOK, WORKSHEET
from tests.support import RIGHT, write_notebook

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
NOT_RUN = ("pip install", "docker", "uv run pytest", "uv run pybabel")
"""They change the machine or the checkout, need a container engine, or are these very tests."""


def blocks(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [(token.info.split(), token.content) for token in tokens if token.type == "fence"]


class Reader:
    """Someone who follows one page, with a small class and their LMS's files at hand."""

    def __init__(self, home):
        self.folder, self.printed = home / "course", ""
        self._python, self._servers = "import grader\n", []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = str(free.getsockname()[1])
        self._variables = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(home),
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
            "BROWSER": "true",
            **{f"GIT_{who}_NAME": "Sample" for who in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{who}_EMAIL": "sample@example.org" for who in ("AUTHOR", "COMMITTER")},
        }
        work = RIGHT.replace("comment =", "_ =")  # So that no grade awaits a mark
        for folder in ("submissions", "FOLDER"):
            notebook = write_notebook(self.folder / folder / "sample-07.ipynb", work)
        for name, member in {
            "submissions.zip": "João Sample_11_assignsubmission_file/hw.ipynb",
            "canvas.zip": "samplejoão_4321_901_hw.ipynb",
        }.items():
            with zipfile.ZipFile(self.folder / name, "w") as archive:
                archive.write(notebook, member)
        roster = "name,email\nJoão Sample,joao@example.org\n"
        for name, text in {"worksheet": WORKSHEET, "gradebook": GRADEBOOK, "class": roster}.items():
            (self.folder / f"{name}.csv").write_text(text, encoding="utf-8")

    def follow(self, info, text):
        match info:
            case ["sh"]:
                self.printed = "".join(map(self._command, text.replace("\\\n", "").splitlines()))
            case ["python"]:
                self._python += re.sub(r'(?m)^(\S.*?)  # (".*")$', r"assert \1 == \2", text)
                self.printed = self._run([sys.executable, "-c", self._python])
            case ["text", "output"]:
                assert " ".join(text.split()) in " ".join(self.printed.split())
            case [_, where]:
                self._write(*where.split("="), text)
            case _:
                assert info == ["text"], "Say how this example is to be run."

    def _command(self, line):
        line = line.replace("8786", self._port)
        if line.startswith(NOT_RUN):
            return ""
        if line.startswith("cd "):
            self.folder /= line.removeprefix("cd ")
        elif line.endswith("&"):
            self._start(line.removesuffix("&"))
        elif line.startswith("grader review"):
            server = self._start(line, stdout=subprocess.PIPE, encoding="utf-8")
            with urllib.request.urlopen(server.stdout.readline().split()[-1]) as page:
                assert b"<h1" in page.read()
            self._stop(self._servers.pop())
        else:
            status = int("# exits with 1" in line)
            return self._run(["bash", "-c", line.removeprefix("uv run ")], status)
        return ""

    def _run(self, command, status=0):
        done = subprocess.run(
            command, cwd=self.folder, env=self._variables, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == status, f"{command[-1]}\n{done.stdout}{done.stderr}"
        return done.stdout

    def _write(self, how, name, text):
        (path := self.folder / name).parent.mkdir(exist_ok=True)
        with path.open({"file": "w", "append": "a"}[how], encoding="utf-8") as file:
            file.write(text + "\n")
        if path.name == "model.py":
            load(path.parent).key.prepare()
        elif how == "file" and path.name.startswith("sheet"):
            load(path.parent)

    def _start(self, line, **options):
        how = {"cwd": self.folder, "env": self._variables, "start_new_session": True}
        self._servers.append(subprocess.Popen(shlex.split(line), **how, **options))
        return self._servers[-1]

    def _stop(self, server):
        with server:
            os.killpg(server.pid, signal.SIGKILL)

    def close(self):
        for server in self._servers:
            self._stop(server)


@pytest.mark.skipif(bool(confinement_problem()), reason="the manual's commands need confinement")
@pytest.mark.parametrize("page", list(filter(blocks, PAGES)), ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path):
    with contextlib.closing(Reader(tmp_path)) as reader:
        for info, text in blocks(page):
            reader.follow(info, text)


def test_each_python_name_is_there_after_importing_its_package():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = set(re.findall(r"`((?:grader|reference)(?:\.\w+)+)[`(]", text)) - {"grader.R"}
    assert {"grader.verdict.as_target", "grader.errors.GraderError"} <= names
    for name in names - {"reference.problems"}:  # Each alone, since one may load another.
        subprocess.run([sys.executable, "-c", f"import {name.split('.')[0]}; {name}"], check=True)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_and_each_path_in_the_project_leads_somewhere(page):
    text = page.read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / file if file else page
        assert linked.exists() and (not anchor or anchor in anchors(linked)), f"{file}#{anchor}"
    paths = re.findall(r"`((?:grader|tests|benchmarks|reference)/[\w./-]*)`", text)
    assert not [p for p in paths if not (ROOT / p).exists() and not re.search("LANG|bundled", p)]

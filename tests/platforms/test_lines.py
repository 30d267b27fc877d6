import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.platforms.github.lines import Lines
from grader.submissions import read_submission

SOURCE = ['text = "a: \\"b\\": é"\n', "\n", "culprit = 1\n", "last = 2"]


def document(source, before=()):
    output = {"output_type": "stream", "name": "stdout", "text": ["culprit = 1\n", '"source": [']}
    cells = [
        {"cell_type": "markdown", "source": ["# A\n", *before]},
        {"cell_type": "code", "outputs": [output], "source": source},
    ]
    return {"cells": cells, "nbformat": 4}


def raw_line(path, cell, line, encoding="utf-8"):
    number = Lines(path, read_submission(path).notebook).of(cell, line)
    return number, path.read_text(encoding).split("\n")[number - 1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_cells_line_is_found_among_outputs_that_look_like_it(tmp_path, encoding, newline):
    path = tmp_path / "hw.ipynb"
    text = json.dumps(document(SOURCE), indent=1, ensure_ascii=False)
    path.write_text(text, encoding, newline=newline)
    number, _ = raw_line(path, 1, 3, encoding)
    assert '"culprit = 1\\n"' in text.split("\n")[number - 1]
    assert '"last = 2"' in text.split("\n")[number]


def test_a_source_in_one_string_and_a_file_on_one_line_give_that_line(tmp_path):
    path = tmp_path / "hw.ipynb"
    path.write_text(json.dumps(document("".join(SOURCE)), indent=2))
    assert "last = 2" in raw_line(path, 1, 3)[1]
    path.write_text(json.dumps(document(SOURCE)))
    assert raw_line(path, 1, 3)[0] == 1


@given(st.lists(st.text('"\\:[]{}, \na', max_size=8), max_size=4))
def test_no_text_before_a_cell_moves_its_lines(tmp_path_factory, before):
    path = tmp_path_factory.getbasetemp() / "lines" / "hw.ipynb"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(document(SOURCE, before), indent=1))
    assert raw_line(path, 1, 4)[1].strip() == '"last = 2"'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hw.Rmd", "---\ntitle: A\n---\n\nProse.\n\n```{r}\nx <- 1\nculprit <- 1\n```\n"),
        ("hw.py", "x = 0\n\n# %%\nx = 1\nculprit = 1\n"),
    ],
)
def test_scripts_and_r_markdown_are_counted_as_they_stand(tmp_path, name, text):
    path = tmp_path / name
    path.write_text(text)
    cell, line = next(
        (index, number)
        for index, cell in enumerate(read_submission(path).notebook.cells)
        for number, source in enumerate(cell.source.split("\n"), 1)
        if "culprit" in source
    )
    assert raw_line(path, cell, line)[1].startswith("culprit")

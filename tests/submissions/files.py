"""Sample classes, as folders and zips."""

import io
import json
import zipfile

from grader.submissions import find

ANSWERS = ("a_mle", "chain", "log_likelihood")


def notebook(*sources, **metadata):
    cells = [{"cell_type": "code", "source": source, "outputs": []} for source in sources]
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, ensure_ascii=False)


WORK = notebook("a_mle = 1\nchain = [1, 2]")
STARTER = notebook("a_mle = ...", "chain = ...", "def log_likelihood(a):\n    ...")


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
        for name, content in files.items():
            members.writestr(name, content)
    return archive.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def found(tmp_path, *paths, **options):
    """The submissions by id, and the notes on the class as one text."""
    intake = find(
        paths, tmp_path / "scratch", assignment="exponential", answer_names=ANSWERS, **options
    )
    return {one.id: one for one in intake.submissions}, " ".join(map(str, intake.notes))


def read_class(tmp_path, files, **options):
    return found(tmp_path, write(tmp_path / "handed-in", files), **options)


def said(submission):
    return " ".join(map(str, [submission.problem or "", *submission.notes]))


def code(notebook):
    return [cell.source for cell in notebook.cells if cell.kind == "code"]

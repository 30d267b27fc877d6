"""A `Run` as bytes, to keep on disk or send to another machine."""

from dataclasses import asdict, astuple
from pathlib import Path
from typing import Any

from grader.execute.run import Answer, CellError, Output, Run, Variable
from grader.execute.wire import MALFORMED, Packer, Unpacker
from grader.files import write_whole
from grader.i18n import Message

FORMAT = 1


def dump_run(run: Run) -> bytes:
    packer = Packer()
    answers = [(name, a.cell, packer.node(a.value)) for name, a in run.answers.items()]
    return packer.pack(
        {
            "format": FORMAT,
            "status": run.status,
            "answers": answers,
            "variables": [astuple(variable) for variable in run.variables],
            "errors": [astuple(error) for error in run.errors],
            "outputs": [astuple(output) for output in run.outputs],
            "problem": run.problem and asdict(run.problem),
            "problem_cell": run.problem_cell,
            "missing_libraries": run.missing_libraries,
            "seconds": run.seconds,
        }
    )


def load_run(data: bytes) -> Run:
    """Return the run in `data`, or raise ValueError if it is damaged or of a later format."""
    try:
        return _load(Unpacker(data))
    except MALFORMED as error:
        raise ValueError(f"not a stored run of format {FORMAT}: {error}") from error


def _load(unpacker: Unpacker) -> Run:
    stored = unpacker.header
    if stored["format"] != FORMAT:
        raise ValueError(f"its format is {stored['format']}")
    return Run(
        stored["status"],
        {name: Answer(unpacker.value(node), cell) for name, cell, node in stored["answers"]},
        tuple(Variable(name, kind, tuple(shape)) for name, kind, shape in stored["variables"]),
        tuple(
            CellError(cell, name, text, tuple(map(tuple, lines)))
            for cell, name, text, lines in stored["errors"]
        ),
        tuple(Output(*output) for output in stored["outputs"]),
        stored["problem"] and _message(stored["problem"]),
        stored["problem_cell"],
        tuple(stored["missing_libraries"]),
        stored["seconds"],
    )


def _message(stored: dict[str, Any]) -> Message:
    values = stored["values"].items()
    return Message(
        stored["template"], {k: _message(v) if type(v) is dict else v for k, v in values}
    )


def keep_run(path: Path, run: Run) -> None:
    write_whole(path, dump_run(run))


def kept_run(path: Path) -> Run | None:
    """Return the run that is kept at `path`, or None if it is absent or damaged."""
    try:
        return load_run(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None

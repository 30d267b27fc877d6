import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.answers import values as v
from grader.execute.run import Answer, CellError, Output, Run, Variable
from grader.execute.storage import dump_run, load_run
from grader.execute.wire import MALFORMED, pack, unpack
from grader.i18n import Message

TABLE = v.Array(np.array([[1.0, np.nan], [-np.inf, 4.0]]).T, ("μ", "σ"), ("draw", "parameter"))
PARTS = (
    v.Text("a\nb"),
    v.Placeholder(),
    v.Opaque("set"),
    v.Oversized(9, 8),
    v.Array(np.array(2.0)),
)
RUN = Run(
    "timeout",
    {
        "chain": Answer(v.Fields({"table": TABLE, "parts": v.Items(PARTS)}), 1),
        "empty": Answer(v.Array(np.empty((0, 2))), 1),
        "f": Answer(v.Function(np.ones((2, 1)), "ValueError"), 2),
    },
    (Variable("x", "numbers", (3, 2)),),
    (CellError(1, "NameError", "y", ((1, 2), (0, 1))),),
    (Output(1, "text/plain", "olá"),),
    Message("{first} {n}", {"first": Message("Cell {cell}.", {"cell": 2}), "n": 0.5}),
    1,
    ("pymc",),
    1.5,
)
FORMAT_1 = (
    b'{"format": 1, "status": "ok", "answers": [["a", 3, {"is": "array", "shape": [1], "labels": '
    b'["mu"], "axes": []}]], "variables": [], "errors": [], "outputs": [], "problem": null, '
    b'"problem_cell": null, "missing_libraries": [], "seconds": 0.1}\n\0\0\0\0\0\0\xf0?'
)


def test_a_run_comes_back_as_it_was_stored():
    assert repr(load_run(dump_run(RUN))) == repr(RUN)


def test_the_first_format_still_opens():
    answer = load_run(FORMAT_1).answers["a"]
    assert (answer.cell, answer.value.values.tolist(), answer.value.labels) == (3, [1], ("mu",))


@pytest.mark.parametrize(
    "data", [b"", FORMAT_1[:50], FORMAT_1[:-8], FORMAT_1.replace(b"1", b"2", 1), b"[]\n"]
)
def test_a_damaged_or_newer_run_is_refused(data):
    with pytest.raises(ValueError, match="not a stored run"):
        load_run(data)


JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3), st.lists, max_leaves=4
)
KINDS = ["array", "function", "record", "items", "text", "opaque", "oversized"]
KEYS = ["shape", "labels", "axes", "error", "names", "parts", "text", "type", "size", "limit"]


@given(st.sampled_from(KINDS), st.dictionaries(st.sampled_from(KEYS), JSON, max_size=3))
def test_a_made_up_value_is_refused_or_can_be_stored(kind, changes):
    node = {"is": kind, "shape": [1, 2], "labels": [], "axes": [], "names": [], "parts": []}
    node |= {"error": "", "text": "\ud800", "type": "", "size": 1, "limit": 1} | changes
    try:
        value = unpack(json.dumps(node).encode() + b"\n" + bytes(16))
    except MALFORMED:
        return
    assert repr(unpack(pack(value))).encode() == repr(value).encode()

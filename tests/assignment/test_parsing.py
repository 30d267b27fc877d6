import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.assignment.parsing import parse_definition
from grader.errors import GraderError
from tests.assignment.folders import CHAIN

PATH = Path("course/assignment.toml")
CI = '[questions.ci]\nkind = "interval"\nof = "chain"\n'
FUNCTION = '[questions.f]\nkind = "function"\nexpected = "f"\n'


@pytest.mark.parametrize(
    ("text", "field", "fix"),
    [
        ("", "questions", "[questions.chain]"),
        ("[questions.a]\npoints = 1", "questions.a.kind", "Add one of: draws"),
        ('[questions.a]\nkind = "draw"', "questions.a.kind", "Did you mean draws?"),
        ('[questions]\na = "draws"', "questions.a", "Write a table"),
        ('[questions.a]\nkind = "draws"\ntarget = "p"', "questions.a.parameters", '["mu"'),
        (CHAIN + "burnin = 5", "questions.chain.burnin", "Did you mean burn_in?"),
        (CHAIN + "burn_in = 0.5", "questions.chain.burn_in", "whole number"),
        (CHAIN + "points = -1", "questions.chain.points", "0 or more"),
        (CHAIN + 'points = "many"', "questions.chain.points", "Write a number."),
        (CHAIN + 'data = "x.csv"', "questions.chain.data", "top of the file"),
        (CHAIN + 'depends_on = "later"', "questions.chain.depends_on", "earlier question"),
        (CHAIN.replace('"posterior"', "3"), "questions.chain.target", "file of draws"),
        (CHAIN.replace('"posterior"', '"beta(3, 4)"'), "questions.chain.target", "model.py"),
        (CHAIN.replace('["mu"]', '"mu, sigma"'), "questions.chain.parameters", "own quotes"),
        (CHAIN.replace('["mu"]', '["mu", "mu"]'), "questions.chain.parameters", "once"),
        (CHAIN.replace("chain]", "repeat]"), "questions.repeat", "Python and R"),
        (CHAIN + CI + "level = 95", "questions.ci.level", "level = 0.95"),
        (CHAIN + CI + "above = 1", "questions.ci.above", "probability"),
        (CHAIN + CI + 'parameter = "nu"', "questions.ci.parameter", "one of: mu"),
        (CHAIN + "hidden = true\n" + CI, "questions.ci.hidden", "give away"),
        (CI + CHAIN, "questions.ci.of", "earlier question"),
        (FUNCTION + "arguments = { a = [2, 1] }", "questions.f.arguments.a", "lowest"),
        (FUNCTION + "arguments = { a = [2] }", "questions.f.arguments.a", "mu = [-3, 3]"),
        ('[questions.a]\nkind = "number"\nexpected = "0.5"', "questions.a.expected", "quotes"),
        (CHAIN + '[mistakes.m]\nleads_to.chian = "p"', "mistakes.m.leads_to.chian", "mean chain?"),
        (CHAIN + '[mistakes.m]\nleads_to.chain = "solution"', "mistakes.m.leads_to.chain", "edits"),
        (CHAIN + "[rubric]\ninconclusive = 50", "rubric.inconclusive", "1 or less"),
        ("format = 2\n" + CHAIN, "format", "Upgrade"),
    ],
)
def test_an_error_names_the_file_the_field_and_the_fix(text, field, fix):
    with pytest.raises(GraderError) as refused:
        parse_definition(text, PATH)
    assert str(refused.value).startswith(f"{PATH}: {field}: ")
    assert fix in str(refused.value)
    assert "\n" not in str(refused.value)


def test_broken_toml_is_refused_by_its_line():
    with pytest.raises(GraderError, match=r"assignment\.toml is not valid TOML.*line 5"):
        parse_definition(CHAIN + "points = 0,5", PATH)


def test_every_fault_is_reported_at_once():
    with pytest.raises(GraderError, match=r"chain\.points.*\n.*ci\.level"):
        parse_definition(CHAIN + "points = -1\n" + CI + "level = 95", PATH)


WORDS = ["chain", "solution", "draws", "abc", "number", "function", "hpd", "a.csv", "", "r"]
FIELDS = "kind points parameters target of level expected also labels arguments problem hidden"
VALUES = st.recursive(
    st.sampled_from(WORDS) | st.integers(-2, 2) | st.floats(-1, 2) | st.booleans(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(WORDS), inner),
    max_leaves=4,
)


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f'"{key}" = {toml(item)}' for key, item in value.items()) + "}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)


@settings(max_examples=150)
@given(
    kind=st.sampled_from(WORDS),
    fields=st.dictionaries(st.sampled_from(FIELDS.split()), VALUES, max_size=4),
    mistake=st.dictionaries(st.sampled_from(["leads_to", "edits"]), VALUES),
)
def test_any_definition_loads_or_is_refused_in_our_own_words(kind, fields, mistake):
    text = f"mistakes.m = {toml(mistake)}\n" * bool(mistake)
    text += f"{CHAIN}[questions]\nq = {toml({'kind': kind} | fields)}"
    try:
        assert list(parse_definition(text, PATH).questions) == ["chain", "q"]
    except GraderError as error:
        for line in str(error).splitlines():
            assert line.startswith((f"{PATH}: questions.q", f"{PATH}: mistakes.m"))
            assert not any(jargon in line for jargon in ("Input should", "function-", "tuple"))

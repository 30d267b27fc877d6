from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignment.sheet import Section, parse_sheet
from grader.errors import GraderError

PATH = Path("sheet.en.md")
LINES = ["Some text.", "$x^2$", "## Another heading", "### Hint", "", "```r\n## a\n```"]
PROSE = st.lists(st.sampled_from(LINES), max_size=4).map(lambda lines: "\n".join(lines).strip())


@given(story=PROSE, text=PROSE, solution=PROSE, advice=PROSE)
def test_each_part_of_a_sheet_comes_back_as_it_was_written(story, text, solution, advice):
    source = f"# T\n{story}\n## a: A\n{text}\n### solution\n{solution}\n## mistake m: M\n{advice}"
    sheet = parse_sheet(source, PATH, ["a"], ["m"])
    assert (sheet.title, sheet.story) == ("T", story)
    assert sheet.questions == {"a": Section("A", text, solution)}
    assert sheet.mistakes == {"m": Section("M", advice)}


@pytest.mark.parametrize(
    "heading", ["### Solution:", "## Solução", "###\xa0solution", "#### **Model answer**"]
)
def test_a_model_answer_stays_out_of_the_question_however_its_heading_is_spelt(heading):
    sheet = parse_sheet(f"# T\n## a\nWhy?\n{heading}\nBecause.", PATH, ["a"], [])
    assert sheet.questions["a"] == Section("a", "Why?", "Because.")


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("## a", "# The title"),
        ("# T", "Add `## a: A title`"),
        ("# T\n## a\n## a", "Keep one"),
        ("# T\n## a\n## mistake m", r"Add `\[mistakes.m\]`"),
        ("# T\n## dropped\n### solution\n42\n## a", "students would see it"),
    ],
)
def test_a_faulty_sheet_is_refused_with_the_fix(text, fix):
    with pytest.raises(GraderError, match=rf"^sheet\.en\.md.*{fix}"):
        parse_sheet(text, PATH, ["a"], [])

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignment.bundled import bundled
from grader.report.markup import message_html, sheet_markdown, student_markdown
from grader.report.plain import plain_prose
from grader.text import visible

LATEX = st.lists(
    st.sampled_from([*"x1^_{}&<> ", r"\frac", r"\left(", r"\right)", r"\text{", r"\sqrt", r"\\"])
).map("".join)


def test_backticks_mark_code_and_all_else_is_text():
    assert message_html("`a<b` & <i>`") == "<code>a&lt;b</code> &amp; &lt;i&gt;`"


def test_no_word_of_a_written_answer_is_lost():
    written = student_markdown("**So** mean<median and mode>0, for R$5 or R$10.")
    assert written == "<p><strong>So</strong> mean&lt;median and mode&gt;0, for R$5 or R$10.</p>\n"


@pytest.mark.parametrize(
    "text",
    [
        "![x](http://127.0.0.1/x.png) ![y](x.png) ![z](//127.0.0.1/z.png)",
        "[x](javascript:alert(1)) [y](../results.json) [z](data:image/png;base64,AA)",
        r"$\href{javascript:alert(1)}{x} \text{<img src=x>} \style{position:fixed}{x}$",
    ],
)
def test_a_written_answer_loads_nothing_and_links_only_to_the_web(text):
    assert not re.search(r"<[^>]* (src|href|style)=", student_markdown(text))


def test_a_formula_that_defines_macros_or_is_broken_stays_as_typed():
    assert student_markdown(r"$\def\a{\a\a}\a$").count("<code>") == 1
    assert "<code>x^</code>" in student_markdown("$x^$")


@pytest.mark.parametrize(
    "text",
    [
        f"[a]: http://127.0.0.1/{'x' * 2000}\n\n{'[a] ' * 2000}",
        "|a" * 300 + "|\n" + "|-" * 300 + "|\n" + "|a|\n" * 300,
    ],
    ids=["links", "table"],
)
def test_a_short_answer_cannot_make_a_large_page(text):
    assert len(student_markdown(text)) < 2 * len(text)


@pytest.mark.parametrize("name", bundled())
def test_every_formula_of_the_bundled_sheets_is_typeset(name):
    for path in bundled()[name].glob("sheet.*.md"):
        text = path.read_text(encoding="utf-8")
        html = sheet_markdown(text)
        assert html.count("<math") == len(re.findall(r"\$\$?[^$]+\$\$?", text))
        assert "\\" not in html


def test_aligned_equations_become_rows():
    typeset = sheet_markdown(r"$$\begin{aligned}a&=b\\c&=d\end{aligned}$$")
    assert typeset.count("<mtr>") == 2


@given(LATEX)
def test_any_formula_can_be_shown(latex):
    assert "<script" not in student_markdown(f"${latex}$ <script>")
    assert plain_prose(f"${latex}$ end").endswith("end")


@given(st.text(st.characters(max_codepoint=0xE000, exclude_categories=())))
def test_visible_text_can_be_encoded_and_drives_no_terminal(text):
    shown = visible(f"{text}\x1b\x9b\u202e").encode().decode()
    assert not set(shown) & set("\x00\x07\x08\r\x1b\x9b\u202e\u2066")


def test_prose_for_a_terminal_has_no_markup():
    prose = "The **rate** $\\sigma^2 = \\frac{1}{a+b}$,\nnot `x**2 * $y$`."
    assert plain_prose(prose) == "The rate σ^2 = 1/(a+b), not `x**2 * $y$`."

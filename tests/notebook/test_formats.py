import ast
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.assignment.folder import load
from grader.assignment.notebooks import solved
from grader.notebook.limits import Unreadable
from grader.notebook.markers import StarterMark, starter_mark_of, written_answers
from grader.notebook.reading import read_notebook
from grader.notebook.writing import to_ipynb, to_rmd
from tests.submissions.files import WORK, code, notebook


def read(text, extension=".ipynb"):
    return read_notebook(text.encode() if isinstance(text, str) else text, extension)[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("extension", [".ipynb", ".py", ".r", ".rmd"])
def test_accents_and_line_ends_survive_saving_on_windows(encoding, extension):
    source = "média = 'São João – Água'"
    text = {".ipynb": notebook(source), ".rmd": f"```{{r}}\r\n{source}\r\n```\r\n"}
    assert code(read(text.get(extension, f"{source}\r\n").encode(encoding), extension)) == [source]


def test_format_3_and_notebooks_that_break_the_schema_are_read():
    cells = [
        {"cell_type": "heading", "source": ["Title"], "level": 1},
        {"cell_type": "code", "input": ["a = 1\n", "b = 2"], "language": "python"},
    ]
    old = {"metadata": {"name": ""}, "nbformat": 3, "worksheets": [{"cells": cells}]}
    assert code(read(json.dumps(old))) == ["a = 1\nb = 2"]
    twice = [{"id": "x", "cell_type": "code", "source": "a"}] * 2
    odd = [None, {"cell_type": "raw", "source": "b"}, {"cell_type": "code", "source": 3}, *twice]
    assert code(read(json.dumps({"cells": odd}))) == ["", "a", "a"]


@pytest.mark.parametrize(
    ("source", "metadata", "kernel"),
    [
        ("x = 1", {}, "python"),
        ("x <- c(1, 2)", {}, "r"),
        ("x = c(1, 2)\nf = function(a) a", {}, "r"),
        ("x = 1", {"kernelspec": {"name": "conda-env-scalable"}}, "python"),
        ("x = 1", {"kernelspec": {"name": "ir"}}, "r"),
        ("x = 1", {"kernelspec": {"name": "mine", "language": "R"}}, "r"),
        ("x = 1", {"kernelspec": {"name": "r-course", "language": "python"}}, "python"),
        ("x = 1", {"kernelspec": None, "language_info": {"name": "R"}}, "r"),
        ("library(coda)\nx <- c(1)", {"kernelspec": {"name": "python3"}}, "r"),
        ("%%R\nx <- 1", {"kernelspec": {"name": "python3"}}, "r"),
    ],
)
def test_the_kernel_is_chosen_by_language(source, metadata, kernel):
    assert read(notebook(source, **metadata)).language == kernel


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (" \n", "empty"),
        ("%PDF-1.7", "PDF"),
        (b"PK\x03\x04\0\0", "not a text file"),
        ("<!DOCTYPE html>", "web page"),
        ("my answers", "not a Jupyter notebook"),
        ("[1, 2]", "no list of cells"),
        ('{"cells": [\n<<<<<<< HEAD\n', "merge conflict"),
        ("version https://git-lfs.github.com/spec/v1", "Git LFS"),
        ('{"cells": [\n,, ], "metadata": {}}', "damaged at line 2"),
        ('{"cells": ' + "[" * 100_000, "nested too deeply"),
        (notebook("x = 1", kernelspec={"language": "julia"}), "written in julia"),
        (notebook(*["x"] * 5001), "more than 5,000 cells"),
        (notebook("x" * (5 * 2**20 + 1)), "the limit is 5 MB"),
    ],
    ids=range(13),
)
def test_what_is_no_notebook_says_what_it_is(content, reason):
    with pytest.raises(Unreadable, match=reason):
        read(content)


def test_a_notebook_cut_off_anywhere_is_said_to_be():
    for end in range(1, len(WORK)):
        with pytest.raises(Unreadable, match="cut off"):
            read(WORK[:end])


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.just("code"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["cells", "worksheets", "source", "cell_type", "metadata"]), inner
        )
    ),
    max_leaves=8,
)
PIECES = [*"\n\n\"'`(){}[]#\\ ,=\r", "```", "```{r", "---\n", "params:", "eval", '"""', "# %%", "x"]


@given(
    st.binary() | JSON.map(json.dumps) | st.lists(st.sampled_from(PIECES)).map("".join),
    st.sampled_from([".ipynb", ".py", ".r", ".rmd"]),
)
def test_any_file_gives_cells_or_a_reason(content, extension):
    try:
        outcome = read(content, extension).language
    except Unreadable as error:
        outcome = error.message.text()
    assert outcome in ("python", "r") or outcome.endswith(".")


@pytest.mark.parametrize(
    "opening",
    [
        "```{r, eval=FALSE}",
        "```{r eval = F}",
        "```{r name,echo=TRUE,eval=FALSE ,fig.dim=c(1, 2)}",
        "```{R, 'eval'=FALSE}",
        "``` {r eval=0}",
        '```{r fig.cap="eval=TRUE", eval=FALSE}',
        "```{r}\n#| label: one\n#| eval: false",
        "```{r}\n#| eval: no # slow",
        "```{r}\n#| echo=FALSE, eval=FALSE",
        "```{r}\n#| eval: !expr FALSE",
        "```{r}\nknitr::opts_chunk$set(fig.dim = c(1, 2),\n  eval = FALSE)\n```\n```{r}",
        "---\nexecute:\n  eval: false\n---\n```{r}",
        "```r",
        "```{bash}",
        "````{verbatim}\n```{r}",
    ],
)
def test_a_chunk_that_knitting_would_not_run_is_not_run(opening):
    text = f"{opening}\nskipped\n{'`' * max(3, len(opening) - len(opening.lstrip('`')))}\n"
    sources = code(read(text + "```{r eval=TRUE}\nkept\n```", ".rmd"))
    assert "skipped" not in "".join(sources)
    assert sources[-1] == "kept"


@pytest.mark.parametrize(
    "opening",
    [
        "```{r include=FALSE, echo=FALSE}",
        "```{r not-eval=FALSE}",
        '```{r fig.cap="with eval=FALSE"}',
        "```{r}\nx <- 1\n#| eval: false",
        "```{r}\n# eval=FALSE",
        "```{r}\nunclosed\n```{r}",
    ],
)
def test_any_other_chunk_is_run(opening):
    assert code(read(f"{opening}\nkept\n```", ".rmd"))[-1].endswith("kept")


def test_inline_code_and_indented_chunks_run_in_their_order():
    text = "So `r a <- 1` and `{r} b`, not `rate`.\n\n1. Item\n   ```{r}\n   c\n   ```\n`r d`"
    assert code(read(text, ".qmd")) == ["a <- 1", "b", "c", "d"]
    assert read("```{python}\nx = 1\n```", ".qmd").language == "python"


PYTHON = [
    "x = 1",
    "y = f(1,\n2)  # it's (",
    "s = '''a\nb = (\n'''",
    "z = 1 + \\\n2",
    "@cache\ndef f():\n    a = ')'\n\n# note\n    return a",
    "if x:\n    a\nelif y:\n    b\nelse:\n    c",
    "try:\n    a\nexcept E:\n    b\nfinally:\n    c",
    'd = {\n"#": [\n],\n}',
    "a_tuple = 1,",
]
R = [
    "x <- 1",
    "y <- f(1,\n2) # it's (",
    's <- "a\nb <- ("',
    "z <- 1 +\n  2",
    "p <- d %>%\n  f() |>\n\n  g()",
    "f <- function(a)\n{\n  a\n}",
    "for (i in 1:2)\n  print(i)",
    "if (x) {\n  1\n} else\n  2",
    "`a (` <- '\"'",
    "  indented <- 1",
]


@given(st.lists(st.sampled_from(PYTHON), min_size=1))
def test_a_python_script_is_cut_where_its_parser_would(statements):
    text = "\n".join(statements)
    assert code(read(text, ".py")) == statements
    assert len(ast.parse(text).body) == len(statements)


@given(st.lists(st.sampled_from(R), min_size=1))
def test_an_r_script_is_cut_into_its_statements(statements):
    assert code(read("\n".join(statements), ".r")) == statements


@pytest.mark.parametrize("broken", ["f(1, 2", "x = 'open", "g(1))", "y = [1, (2]", "it's prose"])
@pytest.mark.parametrize("extension", [".py", ".r"])
def test_a_syntax_error_stays_within_its_statement(broken, extension):
    assert code(read(f"a = 1\n{broken}\nb = g('x')\nc = 3", extension)) == [
        "a = 1",
        broken,
        "b = g('x')",
        "c = 3",
    ]


def commented(text, sign="# "):
    return "\n".join(sign + line for line in text.split("\n"))


SCRIPT_EXPORTS = {
    "percent": (lambda s: f"# %%\n{s}", lambda s: f"# %% [markdown]\n{commented(s)}"),
    "jupyter": (lambda s: f"# In[1]:\n\n\n{s}\n", commented),
    "colab": (str, lambda s: f'"""{s}"""'),
    "spin": (str, lambda s: commented(s, "#' ")),
}


@pytest.mark.parametrize("form", ["ipynb", "rmd", *SCRIPT_EXPORTS])
def test_the_starters_markers_and_the_written_answer_survive_every_format(form):
    kernel = "r" if form in ("rmd", "spin") else "python"
    original = solved(load("exponential"), kernel, "pt-BR")
    if form in SCRIPT_EXPORTS:
        as_code, as_prose = SCRIPT_EXPORTS[form]
        cells = ((as_code if c.kind == "code" else as_prose)(c.source) for c in original.cells)
        copy = read("\n\n".join(cells), ".r" if kernel == "r" else ".py")
    else:
        copy = read(to_rmd(original, "") if form == "rmd" else to_ipynb(original), f".{form}")
    assert starter_mark_of(copy) == StarterMark("exponential", "pt-BR")
    assert written_answers(copy, "comment") == written_answers(original, "comment") != []

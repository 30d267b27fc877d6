import io

from rich.console import Console

from grader.execute.run import CellError
from grader.report import terminal
from tests.report.samples import code, exponential, graded


def shown(one, reveal="hints", width=80):
    console = Console(file=io.StringIO(), width=width)
    terminal.show(one, exponential(), "en", reveal, console)
    return console.file.getvalue()


def test_the_mistake_is_explained_once_and_the_score_comes_last():
    wrong = graded(mistake="rate-as-scale")
    text = shown(wrong)
    assert text.count("Your answer treats a as the mean wait") == 1
    assert "chain_uniform  Failed, follows from log_likelihood" in text
    assert text.splitlines()[-2] == f"Score: {wrong.record.score:g} / 20"


def test_the_terminal_keeps_to_the_reveal_level():
    wrong = graded(mistake="rate-as-scale")
    assert "as a scale" not in shown(wrong, "verdict")
    assert "Up to a constant" not in shown(wrong)
    assert "Up to a constant" in shown(wrong, "reference")


def test_a_students_text_stays_text():
    text = "[red]x[/blue] :smile: \x1b[2J\u202e"
    run = {"errors": (CellError(0, "ValueError", text, ((0, 1),)),)}
    printed = shown(graded(name=text, notebook=code(text), run=run))
    assert printed.count(r"[red]x[/blue] :smile: \x1b[2J\u202e") == 3
    assert "\x1b" not in printed


def test_a_narrow_terminal_is_not_overrun():
    assert max(map(len, shown(graded(mistake="rate-as-scale"), width=40).splitlines())) <= 40

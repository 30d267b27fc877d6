"""The code by which a starter checks itself. None of it may fail where the grader is absent."""

import json
from pathlib import Path

from grader.i18n import say
from grader.notebook.cells import Language
from grader.notebook.markers import StarterMark

R_FILE = "grader.R"
CHECK_ALL = "grader.check()"

_PYTHON = """\
# {comment}
try:
    import grader

    grader.use({assignment}, lang={locale})
except (ImportError, AttributeError):
    class grader:
        def check(*names):
            print({advice})"""

_R = """\
# {comment}
if (file.exists("grader.R")) source("grader.R")
if (exists("grader.use")) {{
  grader.use({assignment}, lang = {locale})
}} else {{
  attach(name = "posterior-grader", warn.conflicts = FALSE, list(
    grader.check = function(...) message({advice})
  ))
}}"""


def check_code(name: str) -> str:
    """Return the call that checks an answer. It is R too, where a dot is part of a name."""
    return f'grader.check("{name}")'


def setup_code(origin: StarterMark, language: Language, wheel: str | None) -> str:
    if language == "r":
        advice = say("To check answers, put grader.R beside this file and run the set-up again.")
    elif wheel:
        advice = say(
            "To check answers, run `{command}` in a cell, and then the set-up again.",
            command=f"%pip install ./{wheel}",
        )
    else:
        advice = say(
            "To check answers, install the grader from the file or the address that your "
            "instructor gave you, and run the set-up again."
        )
    return (_R if language == "r" else _PYTHON).format(
        comment=say("Prepares the checks. Run it as it is.").text(origin.locale),
        assignment=_quoted(origin.assignment),
        locale=_quoted(origin.locale),
        advice=_quoted(advice.text(origin.locale)),
    )


def r_file(locale: str, wheel: str | None, python: str = "") -> str:
    """Return the file through which R finds the grader. It tries the interpreter `python` first."""
    advice = say(
        "To check answers, install the grader in a terminal with `{command}`. If it is installed, "
        "give R the full path of its command with `{setting}`.",
        command=f"pip install ./{wheel or 'FILE.whl'}",
        setting='options(grader.command = "...")',
    )
    no_jsonlite = say("To check answers, run `{command}`.", command='install.packages("jsonlite")')
    stopped = say("The grader stopped. Check again; if it recurs, run `grader doctor`.")
    text = Path(__file__).with_name(R_FILE).read_text(encoding="utf-8")
    for blank, value in {
        "NOT_INSTALLED": advice.text(locale),
        "NO_JSONLITE": no_jsonlite.text(locale),
        "STOPPED": stopped.text(locale),
        "PYTHON": python,
    }.items():
        text = text.replace(f'"@{blank}@"', json.dumps(value))  # ASCII, for any locale
    return text


def _quoted(text: str) -> str:
    """Return the text as a JSON string, which is also a string in Python and in R."""
    return json.dumps(text, ensure_ascii=False)

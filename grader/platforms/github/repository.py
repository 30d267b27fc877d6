"""A starter as a repository whose workflow grades every push."""

import json
from pathlib import Path

from grader.assignment import notebooks
from grader.assignment.assignment import Assignment
from grader.files import write_whole
from grader.i18n import say
from grader.notebook.cells import Language
from grader.notebook.writing import to_ipynb
from grader.platforms.environment.kit import Libraries, kit, script
from grader.release.bundle import Bundle, release

WORKFLOW = ".github/workflows/grade.yml"
_IGNORED = (".ipynb_checkpoints/", "__pycache__/", ".venv/", ".Rhistory", ".RData", ".DS_Store")


def write_repository(
    assignment: Assignment,
    folder: Path,
    language: Language,
    locale: str,
    libraries: Libraries,
    rmd: bool,
) -> Bundle:
    """Write or update our files, and return them. An existing README or `.gitignore` stays."""
    installer = kit(language, libraries)
    _remove_untouched_starter(assignment, folder, language, locale)
    bundle = release(assignment, folder, language, locale, rmd=rmd)
    paths = {"notebook": bundle.notebook, "targets": bundle.targets, "wheel": bundle.wheel}
    quoted = {key: json.dumps(f"./{path.name}", ensure_ascii=False) for key, path in paths.items()}
    write_whole(folder / WORKFLOW, script(Path(__file__).with_name("grade.yml"), **quoted))
    for name, content in installer.items():
        write_whole(folder / ".github" / "grader" / name, content)
    defaults = {
        "README.md": _readme(assignment, bundle, locale),
        ".gitignore": "".join(f"{pattern}\n" for pattern in _IGNORED),
        ".gitattributes": ".github/** text eol=lf\n",  # Bash cannot read a Windows clone's.
    }
    for name, text in defaults.items():
        if not (folder / name).exists():
            write_whole(folder / name, text)
    return bundle


def _remove_untouched_starter(
    assignment: Assignment, folder: Path, language: Language, locale: str
) -> None:
    """Remove what `grader starter` wrote, to make way for a starter that knows of the wheel."""
    path = folder / f"{assignment.name}.ipynb"
    untouched = to_ipynb(notebooks.starter(assignment, language, locale)).encode()
    if path.is_file() and path.read_bytes() == untouched:
        path.unlink()


def _readme(assignment: Assignment, bundle: Bundle, locale: str) -> str:
    notebook = bundle.notebook.name
    paragraphs = (
        say("Answer the questions in `{notebook}`, and keep that name.", notebook=notebook),
        say(
            "Each push is graded. Open the latest run under the Actions tab: its summary says what "
            "to fix first, and its `feedback` artifact holds a page with the plots."
        ),
        say("To get the same verdicts on your own computer:"),
    )
    commands = f'pip install ./{bundle.wheel.name}\ngrader check "{notebook}"'
    prose = "\n\n".join(paragraph.text(locale) for paragraph in paragraphs)
    return f"# {assignment.sheet(locale).title}\n\n{prose}\n\n```sh\n{commands}\n```\n"

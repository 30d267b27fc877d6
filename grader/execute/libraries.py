"""The libraries that a notebook loads and this machine lacks."""

import re
import shlex
import sys
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path, PurePosixPath

from grader.execute import installation
from grader.notebook.cells import Language, Notebook

_STAND_INS = ("grader", "google")
_PYTHON_NOISE = re.compile(r"(?s:\"{3}.*?\"{3}|'{3}.*?'{3})|#.*")
_PYTHON_IMPORT = re.compile(
    r"(?m)(?:^|;)[ \t]*(?:from[ \t]+(\w+)[\w.]*[ \t]+import\b|import[ \t]+([\w., \t]+))"
)
_R_LOAD = re.compile(
    r"\b(?:library|require)\([ \t]*[\"']?([A-Za-z][\w.]*)[\"']?[ \t]*(?:\)|,(?![ \t]*char))"
    r"|(?<![\w.])([A-Za-z][\w.]*)::"
)
_INSTALLER = re.compile(r"\b(?:(?:pip3?|conda|mamba) install |install\.packages\()(.*)")


@dataclass(frozen=True)
class Library:
    name: str
    install: str | None
    """The command. None for a name that we do not know: a student's own module, most likely."""


def missing_libraries(notebook: Notebook, files: Iterable[str] = ()) -> list[Library]:
    """Return the absent libraries that the code names. `files` are in the working directory."""
    code = "\n".join(notebook.code)
    if notebook.language == "r":
        names = {a or b for a, b in _R_LOAD.findall(re.sub("#.*", "", code))}
        names.discard("rstudioapi")  # It works only inside RStudio, so installing it is no help.
    else:
        own = {part.removesuffix(".py") for file in files for part in PurePosixPath(file).parts}
        names = _python_imports(code) - own
    absent = sorted(name for name in names if not is_installed(name, notebook.language))
    return [Library(name, install_command(name, notebook.language)) for name in absent]


def install_command(name: str, language: Language) -> str | None:
    if not (package := _known(language).get(name)):
        return None
    if language == "r":
        return f"Rscript -e \"install.packages('{package}', repos='https://cloud.r-project.org')\""
    python = shlex.quote(sys.executable) if sys.platform != "win32" else f'"{sys.executable}"'
    if is_installed("pip", "python"):
        return f"{python} -m pip install {package}"
    return f"uv pip install --python {python} {package}"


def is_lacking(name: str, notebook: Notebook) -> bool:
    """Return whether failing to load `name` is this machine's fault, whatever the kernel says.

    A name that we do not know is a library too if the notebook tries to install it.
    """
    lines = (line for cell in notebook.cells for line in _INSTALLER.findall(cell.source))
    asked = {word for line in lines for word in re.findall(r"[\w.]+", line.replace("-", "_"))}
    is_library = name in _known(notebook.language) or name in asked
    return is_library and not is_installed(name, notebook.language)


@cache
def is_installed(name: str, language: Language) -> bool:
    if language == "r":
        r = installation.find_r()
        return r is None or r.has(name)  # Without R, that is the one thing to report.
    if name in sys.stdlib_module_names or name in _STAND_INS:
        return True
    return PathFinder.find_spec(name, installation.python_libraries()) is not None


def _python_imports(code: str) -> set[str]:
    """Return the imported names, by pattern: code with magics or an error cannot be parsed."""
    names = set()
    for package, modules in _PYTHON_IMPORT.findall(_PYTHON_NOISE.sub("", code)):
        parts = (part.split() for part in (package or modules).split(","))
        names |= {words[0].partition(".")[0] for words in parts if words}
    return {name for name in names if name.isidentifier()}


@cache
def _known(language: Language) -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))[language]
    return {name: name for name in table["plain"].split()} | dict(table["renamed"])

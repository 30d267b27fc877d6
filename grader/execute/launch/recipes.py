"""How the kernel of each language is started."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from grader.execute import installation
from grader.execute.confine.paths import prefix_parts
from grader.execute.folder import Folder
from grader.execute.kernels import protocol
from grader.execute.launch.launcher import LaunchError, python_command
from grader.notebook.cells import Notebook

WARM_LIBRARIES = {
    "numpy.random": r"",
    "scipy.special": r"\bscipy\b",
    "scipy.optimize": r"(?s)\bscipy\b.*\boptimize\b",
    "scipy.integrate": r"(?s)\bscipy\b.*\bintegrate\b",
    "scipy.stats": r"(?s)\bscipy\b.*\bstats\b|\b(seaborn|emcee|arviz|pymc)\b",
    "pandas": r"\b(pandas|seaborn|arviz|xarray|pymc)\b",
    "matplotlib.pyplot": r"\b(matplotlib|pylab|seaborn|arviz|corner|pymc)\b|\.(plot|hist)\b",
    "seaborn": r"\bseaborn\b",
    "emcee": r"\bemcee\b",
    "xarray": r"\b(xarray|arviz|pymc)\b",
}
"""Libraries that are safe to import before a fork, and the code that calls for each."""


@dataclass(frozen=True)
class Recipe:
    """The arguments of `Server.start`."""

    command: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    readable: list[str] = field(default_factory=list)
    warm: list[str] = field(default_factory=list)


def warm_libraries(notebook: Notebook) -> list[str]:
    if notebook.language != "python":
        return []
    code = "\n".join(notebook.code)[:200_000]
    return [module for module, sign in WARM_LIBRARIES.items() if re.search(sign, code)]


def recipe(notebook: Notebook, folder: Folder, fork: bool) -> Recipe:
    if notebook.language == "r":
        return _r(folder)
    if fork:
        return Recipe(warm=warm_libraries(notebook))
    return Recipe(python_command("grader.execute.kernels.python.start", str(folder.path)))


def _r(folder: Folder) -> Recipe:
    from grader.answers.python import MAX_NUMBERS

    if not (r := installation.find_r()):
        raise LaunchError("R is not installed")
    settings = {
        "agent": installation.R_AGENT,
        "work": folder.work,
        "inbox": folder.inbox,
        "outbox": folder.outbox,
        "connection_file": folder.connection_file,
        "request": protocol.REQUEST,
        "keep_figure": protocol.KEEP_FIGURE,
        "max_cell_text": protocol.MAX_CELL_TEXT,
        "max_display": protocol.MAX_DISPLAY,
        "max_numbers": MAX_NUMBERS,
    }
    path = folder.inbox / "settings.json"
    path.write_text(json.dumps(settings, default=str), encoding="ascii")
    prefix = prefix_parts(Path(r.home).parent.parent)
    return Recipe(
        [r.rscript, "--vanilla", str(installation.R_AGENT / "start.R"), str(path)],
        # Packages install into the first library, so that one is the kernel's own.
        {"R_LIBS": os.pathsep.join([str(folder.home), *r.libraries])},
        [r.rscript, r.home, *r.libraries, str(installation.R_AGENT), *map(str, prefix)],
    )

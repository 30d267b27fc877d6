"""Paths from the student's machine, pointed at the files in the working directory."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import replace

from grader.notebook.cells import Notebook
from grader.text import caseless

_STRING = re.compile(r"""#[^\n]*|(?P<quote>["'])(?P<text>(?:(?!(?P=quote))[^\n])*+)(?P=quote)""")
_SEPARATORS = re.compile(r"[/\\]+")
_FOREIGN_FOLDER = re.compile(
    r"(?:[A-Za-z]:[/\\]|~/|g?drive/My"
    r"|/(?:content|Users|Volumes|home|kaggle|mnt|media|cloud|workspaces?)\b)"
    r"(?!.*\.\w{1,7}$)"
)
_ENTERS_FOLDER = re.compile(r"chdir\(|sys\.path\.")
_ASSIGNED = re.compile(r"[ \t]*([\w.]+) *(?:=|<-)")
_OWN_FILE = re.compile(r"(?<![\w.\"'])__file__\b(?! *=[^=])")


def localise_paths(notebook: Notebook, file_names: Collection[str]) -> Notebook:
    """Return the notebook with `"C:/Users/ana/data.csv"` as `"data.csv"`, if that is there.

    Likewise Drive paths, URLs, wrong folders and wrong letter case, and an absolute folder to
    which such a file's name is joined. Paths to any other file stay as they are.
    """
    files = {caseless(name): name for name in file_names}
    by_base = {posixpath.basename(key): files[key] for key in sorted(files, key=len, reverse=True)}
    lines = [line for c in notebook.cells if c.kind == "code" for line in c.source.split("\n")]
    reaching = {line for line in lines if _reaches_files(line, by_base)}
    folder_variables = set(re.findall(r"[\w.]+", " ".join(reaching)))

    def localised(line: str) -> str:
        variable = _ASSIGNED.match(line)
        moves_folder = line in reaching or (
            variable is not None and variable[1] in folder_variables
        )

        def rewrite(string: re.Match[str]) -> str:
            if not (text := string["text"]):
                return string[0]
            before = line[max(string.start() - 20, 0) : string.start()].rstrip()
            new = _local_file(text, files, by_base, is_joined=before.endswith(("+", ",", "/")))
            if new is None and moves_folder and _FOREIGN_FOLDER.match(text):
                new = "./" if text.endswith(("/", "\\")) else "."
            return string[0] if new is None else f"{string['quote']}{new}{string['quote']}"

        # A kernel has no `__file__`, from which scripts find their folder.
        return _OWN_FILE.sub(
            "__import__('os').path.abspath('script.py')", _STRING.sub(rewrite, line)
        )

    cells = tuple(
        replace(cell, source="\n".join(map(localised, cell.source.split("\n"))))
        if cell.kind == "code"
        else cell
        for cell in notebook.cells
    )
    return replace(notebook, cells=cells)


def _reaches_files(line: str, by_base: dict[str, str]) -> bool:
    texts = (string["text"] for string in _STRING.finditer(line) if string["text"])
    bases = (re.split(r"[/\\}]", caseless(text))[-1] for text in texts)
    return _ENTERS_FOLDER.search(line) is not None or any(base in by_base for base in bases)


def _local_file(
    text: str, files: dict[str, str], by_base: dict[str, str], is_joined: bool
) -> str | None:
    parts = _SEPARATORS.split(caseless(re.sub(r"\?raw=true$|\?dl=1$", "", text)))
    if parts[-1] not in by_base:  # A browser's second download is `data (1).csv`.
        parts[-1] = re.sub(r" ?\(\d+\)(?=\.\w+$)", "", parts[-1])
    if parts[-1] not in by_base:
        return None
    tails = ("/".join(parts[start:]) for start in range(len(parts)))
    local = next((files[tail] for tail in tails if tail in files), by_base[parts[-1]])
    if re.search(r"[\"'\\{}]", local):
        return None
    is_tail = is_joined and parts[0] == "" and not _FOREIGN_FOLDER.match(posixpath.dirname(text))
    if is_tail and len(parts) <= 3:  # As in `folder + "/data.csv"`
        return f"/{local}"
    if len(parts) == 1 and is_joined and "/" in local:  # As in `join("data", "extra.csv")`
        return None
    # A sentence may end in a file's name, as in "Loaded from data/data.csv".
    return None if " " in parts[0] and len(parts) > 1 else local

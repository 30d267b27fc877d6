"""What a notebook's text shows without running it: the answers it assigns, the files it names."""

import re
from collections.abc import Collection

from grader.notebook.cells import Notebook
from grader.text import caseless

_COMMENT = re.compile(r"^[ \t]*+#.*", re.MULTILINE)
_ASSIGNMENT = re.compile(
    r"(?:^|;)[ \t(\[]*+(?P<names>[\w.]++(?:[ \t]*+,[ \t]*+[\w.]++)*+)[ \t)\]]*+(?::[\w. \[\],]++)?"
    r"(?:<<?-|=(?!=))"
    r"|^[ \t]*+def (?P<function>\w++)(?=\()"
    r"|(?:->>? *|\bassign\([\"'])(?P<target>[\w.]++)",
    re.MULTILINE,
)
_PLACEHOLDER = re.compile(
    r"(?: *+(?:function)? *+\([^)]{0,200}\)[:{\s]*+(?:#.*+\s*+)*+(?:return)?[ (]*+)?"
    r" *+(?:\.\.\.|None|NULL|NA|pass|raise NotImplementedError.*)[ )]*+(?:#.*+)?$"
    r"(?!\s*?\n[ \t]+[^\s#}])",
    re.MULTILINE,
)
_FUNCTION = re.compile(
    r"^(?:def |class |[\w.]++ *+(?:<-|=) *+function\b).*+(?:\n(?:[ \t){}].*+)?$)*+", re.MULTILINE
)
_QUOTED = re.compile(r"(?<=[\"'])[^\"'\n]{1,300}+(?=[\"'])")
_IMPORT = re.compile(
    r"(?:^|;)[ \t]*+(?:from +([\w.]++) +)?import +([\w., (*]++)|^[ \t]*+%(?:run|load) +(.+)",
    re.MULTILINE,
)
_SOURCED = re.compile(r"\b(?:source|exec|run_path)\(.*")


def code_of(notebook: Notebook) -> str:
    return _COMMENT.sub("", "\n".join(notebook.code))


def answers_assigned(code: str, answer_names: Collection[str]) -> dict[str, bool]:
    """Return, for each answer that is assigned, whether it gets more than a placeholder."""
    found: dict[str, bool] = {}
    for match in _ASSIGNMENT.finditer(code):
        for name in map(str.strip, match[match.lastgroup or 0].split(",")):
            if name in answer_names and not found.get(name):
                found[name] = not _PLACEHOLDER.match(code, match.end())
    return found


def plainly_assigned(code: str) -> set[str]:
    """Return the names that are defined alone, at the very start of a line."""
    return {
        match["function"] or match["names"]
        for match in _ASSIGNMENT.finditer(code)
        if match.start("names") == match.start() or match[0].startswith("def ")
    }


def may_set(code: str, name: str, *, strictly: bool = False) -> bool:
    """Return whether the code looks as if it assigned the variable, or changed it in place.

    It errs towards yes. Taken `strictly`, no call counts: neither `f(name, n=1)` nor `name.append`.
    """
    word = rf"(?<![\w.]){re.escape(name)}\b"
    before = r"[^#=;\n(]*" if strictly else r"[^#=;\n]*"
    change = r"[^#=;\n(]*(=(?!=)|<-)" + ("" if strictly else r"|\.(append|extend)\(")
    return bool(re.search(rf"(def\s+|->\s*){word}|(^|;){before}{word}({change})", code, re.M))


def outside_functions(code: str) -> str:
    """Return the code without its functions' bodies, found by indentation in R too."""
    return _FUNCTION.sub("", code)


def files_named(code: str) -> set[str]:
    """Return every name, caseless, that could be that of a file or folder which the code uses."""
    return files_run(code) | _path_parts(_QUOTED.findall(code))


def files_run(code: str) -> set[str]:
    """Return the names, caseless, of the files and packages that the code imports or sources."""
    paths = _QUOTED.findall("\n".join(_SOURCED.findall(code)))
    for package, modules, arguments in _IMPORT.findall(code):
        for module in re.findall(r"\w+", f"{package} {modules}"):
            paths += [module, f"{module}.py"]
        for argument in arguments.split():
            paths += [argument.strip("\"'"), f"{argument}.py"]
    return _path_parts(paths)


def _path_parts(paths: list[str]) -> set[str]:
    return set(re.split(r"[/\\]", caseless("/".join(paths))))

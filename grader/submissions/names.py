"""What a file's name says about it, in English and Portuguese."""

import re
from collections.abc import Iterable

from grader.text import words

NOTEBOOKS = (".ipynb", ".rmd", ".qmd")
SCRIPTS = (".py", ".r")
"""Together, the formats that are graded, the best first."""
DOCUMENTS = (".pdf", ".html", ".htm", ".docx", ".doc", ".odt", ".rtf", ".pages", ".tex")
"""Work in a form that cannot be run."""
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")

_EXTENSION = re.compile(
    r"(?:(\.ipynb|\.rmd|\.qmd|\.py|\.r)(?: ?\(\d+\)|-\d+)?(?:\.txt|\.json)*"
    r"|(?:\.ipynb|\.nb|\.tar)?(\.\w{1,8}))$",
    re.IGNORECASE,
)
_CLUTTER = re.compile(
    r"\..*|~\$.*|.*~|.*\.pyc|.*-checkpoint\.ipynb|.*:Zone\.Identifier|__MACOSX|__pycache__"
    r"|Thumbs\.db|desktop\.ini|node_modules|site-packages|venv|renv|packrat"
    r"|.*\.targets(?: ?\(\d+\)|-\d+)?\.npz|posterior_grader-.*\.whl"
    r"|grader(?: ?\(\d+\)|-\d+)?\.R",
    re.IGNORECASE,
)


def _vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DRAFT = _vocabulary(
    "antigo backup bak bkp draft old rascunho scratch starter template test teste tmp untitled"
)
_FINAL = _vocabulary("corrected corrigido entrega final fixed new novo revised")
_INSTRUCTORS = _vocabulary(
    "aula enunciado expected feedback gabarito gradebook grades instrucoes instructions key "
    "lecture license marks notas readme results roster rubric slides solucao solution solutions "
    "syllabus worksheet"
)
_CODE_SUPPORT = _vocabulary(
    "aux auxiliar auxiliares common funcoes funcs functions helper helpers init lib likelihood "
    "mcmc metropolis mh model modelo models sampler samplers tools util utilities utils"
)
_SUPPORT = _CODE_SUPPORT | _vocabulary(
    "assets cache dados data datasets docs feedback fig figs figuras figure figures files images "
    "imagens img notebooks output outputs plots scripts src tests"
)
_CLASS = _vocabulary(
    "alunos class classe download entregas envios late repos section students submissions "
    "submissoes submitted turma"
)
_WORK = _vocabulary(
    "analise analysis answers assignment atividade copia copy de ex exercicio exercise homework "
    "hw index lab lista main my notebook notes of part parte project ps pset relatorio report "
    "respostas sheet submission tarefa trabalho v versao version work"
)
_IMPERSONAL = _DRAFT | _FINAL | _INSTRUCTORS | _SUPPORT | _WORK


def split(name: str) -> tuple[str, str]:
    """Return the stem and the extension that counts: `Ana` and `.ipynb` for `Ana.IPYNB.txt`."""
    found = _EXTENSION.search(name, 1)
    return (name[: found.start()], (found[1] or found[2]).lower()) if found else (name, "")


def stem(name: str) -> str:
    return split(name)[0]


def extension(name: str) -> str:
    return split(name)[1]


def is_clutter(name: str) -> bool:
    """Return whether it is not the student's: hidden, a cache, an environment or our handout."""
    return _CLUTTER.fullmatch(name) is not None


def is_ungradable_work(name: str) -> bool:
    """Return whether it is a document, or an archive other than a zip. `x.csv.gz` is neither."""
    is_packed_data = extension(stem(name)) in (".csv", ".tsv", ".txt", ".json")
    return extension(name) in DOCUMENTS + OTHER_ARCHIVES and not is_packed_data


def is_instructors(name: str) -> bool:
    return not _INSTRUCTORS.isdisjoint(_letters(stem(name)))


def is_helper_code(name: str) -> bool:
    return not _CODE_SUPPORT.isdisjoint(_letters(stem(name)))


def is_support_folder(name: str) -> bool:
    letters = _letters(name)
    made_by_knitr = name.endswith(("_files", "_cache"))
    return made_by_knitr or (bool(letters) and set(letters) <= _SUPPORT)


def is_class_folder(name: str) -> bool:
    return not _CLASS.isdisjoint(_letters(name))


def person(name: str, context: str) -> str:
    """Return what is left of a stem that could tell whose it is: nothing of `hw2_final (1)`.

    The words of the `context`, such as the assignment's name, tell nothing either.
    """
    known = set(words(context))
    kept = [
        word
        for word in words(re.sub(r"\(\d+\)|-\d$", "", name))
        if word not in known and word.rstrip("0123456789") not in _IMPERSONAL
    ]
    return " ".join(kept)


def finality(name: str) -> int:
    letters = _letters(name)
    return (not _FINAL.isdisjoint(letters)) - (not _DRAFT.isdisjoint(letters))


def version(name: str) -> list[int]:
    """Return a key that sorts `hw`, `hw-2` and `hw-10` in that order."""
    return [int(digits) for digits in re.findall(r"[0-9]+", stem(name)[:255])]


def listed(names: Iterable[str], most: int = 20) -> str:
    """Return the names as a message lists them."""
    shown = [f"`{name}`" for name in names]
    return ", ".join(shown[:most]) + (f" (+{len(shown) - most})" if len(shown) > most else "")


def _letters(name: str) -> list[str]:
    return [word.rstrip("0123456789") for word in words(name) if not word.isdigit()]

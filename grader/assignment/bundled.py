"""Finding assignment folders. Kept free of heavy imports, for `grader list`."""

from difflib import get_close_matches
from pathlib import Path

from grader.errors import GraderError

DEFINITION = "assignment.toml"

_PACKAGE = Path(__file__).parents[1]
# The wheel carries the checkout's `assignments/` inside the package.
BUNDLED = (
    _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "assignments"
)


def bundled() -> dict[str, Path]:
    return {path.parent.name: path.parent for path in sorted(BUNDLED.glob(f"*/{DEFINITION}"))}


def locate(assignment: str | Path) -> Path:
    """Return the folder of an instructor's own assignment or, failing that, of a bundled one."""
    path = Path(assignment)
    folder = path.parent if path.name == DEFINITION else path
    if (folder / DEFINITION).is_file():
        return folder.resolve()
    names = bundled()
    if str(assignment) in names:
        return names[str(assignment)]
    if path.is_dir():
        raise GraderError(
            f"{path} has no {DEFINITION}, so it is not an assignment. Name a bundled one "
            "(`grader list`), or make your own with `grader new`."
        )
    near = get_close_matches(str(assignment).lower(), names, n=1)
    guess = f" Did you mean {near[0]}?" if near else ""
    raise GraderError(
        f"{assignment} is neither a bundled assignment nor a folder.{guess} "
        "`grader list` shows the bundled ones."
    )

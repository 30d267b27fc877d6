"""A small assignment that works as it stands, for an author to make their own."""

from pathlib import Path

from grader.errors import GraderError
from grader.files import write_whole
from grader.notebook.cells import Language

TEMPLATE = Path(__file__).with_name("template")
"""Its Python files end in .txt, since they are no modules of ours."""


def scaffold(folder: Path, language: Language) -> list[Path]:
    if not (TEMPLATE / language).is_dir():
        raise GraderError("This is the students' edition. Install the whole of posterior-grader.")
    sources = [*(TEMPLATE / language).iterdir(), *(TEMPLATE / "both").iterdir()]
    files = {folder / source.name.removesuffix(".txt"): source for source in sorted(sources)}
    if folder.is_file() or (folder.is_dir() and any(folder.glob("[!.]*"))):
        raise GraderError(f"{folder} exists and may hold work. Name a new or an empty folder.")
    for path, source in files.items():
        write_whole(path, source.read_bytes())
    return sorted(files)

"""The names that an LMS gives to students' files in its download. One function for each LMS."""

import re
from dataclasses import dataclass

from grader.submissions import names

MOODLE_MARK = "_assignsubmission_"
_MOODLE = re.compile(
    rf"(?P<name>.+?)(?:_(?P<number>\d+))?{MOODLE_MARK}(?P<plugin>[a-z]+)(?:_(?P<file>.*))?"
)
_CANVAS = re.compile(
    r"(?:(?P<name>(?:[^\W_]|-|_(?!\d+_))*?)_(?P<late>LATE_|late_)?(?P<number>[1-9]\d*)"
    r"|(?P<anonymous_late>LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5}))"
    r"_(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))"
)
_DATE = re.compile(r"20\d\d_\d\d?")


@dataclass(frozen=True)
class DownloadName:
    id: str
    """Holds the LMS's number, so that it never depends on who else is in the class."""
    name: str
    lms_id: str | None
    file: str
    """The name that the student gave. Empty for a folder that the LMS made."""
    late: bool = False


def parse_download_name(name: str, is_folder: bool, assignment: str) -> DownloadName | None:
    return _moodle(name) or (None if is_folder else _canvas(name, assignment))


def _moodle(name: str) -> DownloadName | None:
    if not (found := _MOODLE.fullmatch(name)):
        return None
    student = "_".join(filter(None, found.group("name", "number")))
    return DownloadName(student, found["name"], found["number"], found["file"] or "")


def _canvas(name: str, assignment: str) -> DownloadName | None:
    if not (found := _CANVAS.fullmatch(name)):
        return None
    file = found["file"] or found["entry"]
    if anonymous := found["anonymous"]:
        return DownloadName(anonymous, anonymous, None, file, bool(found["anonymous_late"]))
    student, number = found.group("name", "number")
    # People number files too: hw_1_101_ana.ipynb, ana_2027_3_15.ipynb.
    is_dated = _DATE.fullmatch(f"{number}_{found['attachment']}")
    if student != student.lower() or is_dated or not names.person(student, assignment):
        return None
    return DownloadName(f"{student}_{number}", student, number, file, bool(found["late"]))

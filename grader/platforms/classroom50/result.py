"""Classroom 50's `result.json`, version 1."""

from __future__ import annotations

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.platforms.digest import Digest

SCALE = 100
"""Its scores are whole numbers, so they count hundredths of a point."""

_REQUIRED = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
}


def identity(environment: Mapping[str, str]) -> dict[str, str]:
    """Whose result it is, from the variables that Classroom 50's runner sets."""
    owner = environment.get("OWNER") or environment.get("USERNAME", "")
    absent = [name for name in _REQUIRED.values() if not environment.get(name)]
    if absent or not owner:
        raise GraderError(
            f"--classroom50 needs these variables: {', '.join(absent + ['OWNER'] * (not owner))}. "
            "Classroom 50 sets them when it runs the autograder that `grader classroom50` writes."
        )
    return {
        **{key: environment[name] for key, name in _REQUIRED.items()},
        "owner": owner,
        "assignment_type": environment.get("ASSIGNMENT_TYPE") or "individual",
        "review": environment.get("REVIEW_URL") or environment["COMMIT_URL"],
    }


def result_json(digest: Digest, identity: Mapping[str, str]) -> str | None:
    """None if the notebook was not graded, for the format cannot leave a score blank."""
    if digest.outcome == "not_graded":
        return None
    rows = [
        (item.name, item.outcome == "passed", _whole(item.score), _whole(item.max_score), item.text)
        for item in digest.items
        if item.outcome != "written"
    ]
    if digest.outcome == "unreadable":
        rows = [("notebook", False, 0, _whole(digest.automatic_points), digest.text)]
    keys = ("test-name", "passed", "score", "max-score", "message")
    result = {
        "schema": "classroom50/result/v1",
        **identity,
        "datetime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": sum(row[2] for row in rows),
        "max-score": sum(row[3] for row in rows),
        "tests": [dict(zip(keys, row, strict=True)) for row in rows],
    }
    return json.dumps(result, indent=1) + "\n"


def _whole(points: float | None) -> int:
    return round(SCALE * (points or 0))

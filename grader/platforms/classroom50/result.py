"""Classroom 50's `result.json`, version 1."""

from __future__ import annotations

import json
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from grader.errors import GraderError

if TYPE_CHECKING:
    from grader.platforms.plain_feedback import PlainFeedback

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
    """Return whose result it is, from the variables that Classroom 50's runner sets."""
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


def result_json(told: PlainFeedback, identity: Mapping[str, str]) -> str | None:
    """Return the result, or None if not graded: the format cannot leave a score blank."""
    if told.result == "not_graded":
        return None
    rows = [
        (q.name, not q.is_failed, _whole(q.score), _whole(q.max_score), told.writer.explanation(q))
        for q in told.questions
        if q.automatic
    ]
    if told.result == "unreadable":
        rows = [("notebook", False, 0, _whole(told.automatic_points), told.text)]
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

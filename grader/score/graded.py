"""One submission with everything that its page needs."""

from dataclasses import dataclass

from grader.execute.run import Run
from grader.score.judgement import Judgement
from grader.score.records import SubmissionRecord
from grader.submissions.submission import Notebook


@dataclass(frozen=True)
class Graded:
    record: SubmissionRecord
    judgements: dict[str, Judgement]
    """Empty when the submission was not graded."""
    notebook: Notebook | None
    run: Run | None

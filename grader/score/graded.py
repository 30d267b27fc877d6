"""One submission with everything that its page needs."""

from dataclasses import dataclass

from grader.execute.run import Run
from grader.notebook.cells import Notebook
from grader.records import SubmissionRecord
from grader.score.judgement import Judgement


@dataclass(frozen=True)
class Graded:
    record: SubmissionRecord
    judgements: dict[str, Judgement]
    """Empty when the submission was not graded."""
    notebook: Notebook | None
    run: Run | None

"""What the zip's two scripts call, in Gradescope's `/autograder`."""

import sys
import tempfile
from pathlib import Path

from grader.assignment import notebooks
from grader.assignment.assignment import Assignment
from grader.assignment.folder import load
from grader.errors import GraderError
from grader.files import write_whole
from grader.grading.single import Checked
from grader.grading.step import Step, language_of
from grader.i18n import DEFAULT_LANG
from grader.platforms.digest import digest
from grader.platforms.gradescope.isolation import isolated_kernels
from grader.platforms.gradescope.results import graded_results
from grader.platforms.gradescope.settings import FILE, Settings
from grader.submissions import read_submission
from grader.submissions.submission import Submission
from grader.variation.own_data import stamp_in

_SOURCE = Path("source")
_RESULTS = Path("results/results.json")
_INSTALLATION = "grader"


def grade_submission(settings: Settings) -> None:
    try:
        assignment = load(_SOURCE / settings.assignment)
        with tempfile.TemporaryDirectory() as scratch:
            submission = read_submission(
                Path("submission"),
                Path(scratch),
                assignment=assignment.name,
                answer_names=list(assignment.questions),
            )
            if stamp_in(submission.notebook):
                raise GraderError(
                    "This notebook was handed out with its student's own data, which this "
                    "autograder lacks. Export the submissions and use `grader grade`."
                )
            checked = _grade(submission, assignment, settings)
    except GraderError as error:
        # The cause may quote the assignment's source, so it goes to the log that staff alone see.
        sys.exit(f"Error: {error}")
    write_whole(_RESULTS, graded_results(checked, settings.reveal))


def rehearse(settings: Settings) -> None:
    """Grade the worked solution, or else the starter, under the limits that students get."""
    assignment = load(_SOURCE / settings.assignment)
    is_solved = settings.kernel in assignment.solutions
    make = notebooks.solved if is_solved else notebooks.starter
    notebook = make(assignment, settings.kernel, DEFAULT_LANG)
    told = digest(_grade(Submission("sample", "", "", notebook), assignment, settings), "reference")
    print(told.text, *(mishap.text for mishap in told.mishaps), sep="\n")
    if told.outcome == "not_graded" or (is_solved and told.outcome != "passed"):
        sys.exit("Error: the worked solution does not pass in this image, for the reason above.")


def _grade(submission: Submission, assignment: Assignment, settings: Settings) -> Checked:
    secrets = [path for path in Path.cwd().iterdir() if path.name != _INSTALLATION]
    with isolated_kernels(secrets, [*filter(None, [submission.notebook])]) as execute:
        graded = Step(assignment, execute, settings.limits, settings.lang).grade(submission)
    return Checked(graded, assignment, language_of(submission, settings.lang))


if __name__ == "__main__":
    action = rehearse if "--rehearse" in sys.argv else grade_submission
    action(Settings.model_validate_json((_SOURCE / FILE).read_bytes()))

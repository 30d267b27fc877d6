"""Grading the assignment's own notebooks, exactly as students' will be."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import replace
from itertools import chain

from grader.assignment import notebooks
from grader.assignment.assignment import Assignment
from grader.assignment.kept import AUTHORS_LIMITS, trouble
from grader.authoring.finding import Finding
from grader.authoring.reseeding import reseeded
from grader.errors import GraderError
from grader.execute.job import Job
from grader.execute.run import Run
from grader.grading.pipeline import Pipeline
from grader.i18n import DEFAULT_LOCALE, Message
from grader.notebook.cells import Language, Notebook
from grader.questions.mistakes import reported_as
from grader.records import Graded
from grader.submissions.submission import Submission
from grader.variation.variation import Variation

BAD_LUCK = 0.05
"""The share of runs in which a sound solution may lose a point: ten times what is expected."""
STUDENTS = 3


class Trials:
    def __init__(self, assignment: Assignment, execute: Callable[[Job], Run], pool: Executor):
        self._assignment, self._pool = assignment, pool
        self._pipeline = Pipeline(assignment, execute, AUTHORS_LIMITS)
        self.efficiencies: dict[str, list[tuple[int, float]]] = defaultdict(list)
        """The count and the effective size of each question's draws, in each run so far."""
        self.solved = Run("ok")
        """The last run of a solution as it was written."""
        self._usual_flags: list[Message] = []

    def solution(self, language: Language, seeds: int) -> Iterator[Finding]:
        file = self._assignment.solutions[language].file
        first = self._grade_solution(language, 0)
        assert first.run and first.notebook
        if first.run.status != "ok":
            yield Finding("problem", f"{file}: {trouble(first.run, first.notebook)}")
            return
        self.solved = first.run
        self._usual_flags += [flag for j in first.judgements.values() for flag in j.flags]
        losses: dict[str, list[str]] = defaultdict(list)
        outcomes: set[tuple[float, ...]] = set()
        lost_runs = 0
        others = self._pool.map(lambda n: self._grade_solution(language, n), range(1, seeds))
        for graded in chain([first], others):
            outcomes.add(self._note_draws(graded))
            lost_runs += bool(lost := self._losses(graded))
            for name, why in lost.items():
                losses[name].append(why)
        fit = not self._losses(first) and lost_runs <= max(1, BAD_LUCK * seeds)
        text = f"{file} earns full marks on {seeds - lost_runs} of {seeds} seeds."
        yield Finding("ok" if fit else "problem", text)
        for name, reasons in losses.items():
            why = Counter(reasons).most_common(1)[0][0]
            yield Finding("note" if fit else "problem", f"{name}, on {len(reasons)} of them: {why}")
        if seeds > 1 and len(outcomes) == 1 and any(outcomes):
            yield Finding("note", f"{file} drew the same on every seed. Seed it in the set-up.")

    def starter(self, language: Language) -> Iterator[Finding]:
        graded = self._grade(
            notebooks.starter(self._assignment, language, DEFAULT_LOCALE), language
        )
        if given := [name for name, j in graded.judgements.items() if j.status != "missing"]:
            yield Finding(
                "problem",
                f"The untouched {language} starter already answers {', '.join(given)}. Move that "
                "out of the solution's set-up, which students get.",
            )
        else:
            yield Finding("ok", f"The untouched {language} starter scores zero.")

    def mistakes(self, language: Language) -> Iterator[Finding]:
        made = {
            id: notebooks.solved(self._assignment, language, DEFAULT_LOCALE, id)
            for id, mistake in self._assignment.definition.mistakes.items()
            if language in mistake.edits
        }
        results = self._pool.map(lambda notebook: self._grade(notebook, language), made.values())
        file, named = self._assignment.solutions[language].file, 0
        for id, graded in zip(made, results, strict=True):
            failed = [j.mistake_id for j in graded.judgements.values() if j.status == "fail"]
            if reported_as(id) in failed:
                named += 1
            else:
                outcome = "fails, but is not named" if failed else "fails no answer"
                yield Finding("note", f"{id}, made in {file} by its edits, {outcome}.")
        if named:
            yield Finding("ok", f"Made in {file}, {named} of {len(made)} are failed and named.")

    def other_data(self, language: Language, variation: Variation) -> Iterator[Finding]:
        """Yield how the solution does on other data: notes at worst, as the shared data remain."""
        pipeline = replace(self._pipeline, variation=variation)
        notebook = notebooks.solved(self._assignment, language, DEFAULT_LOCALE)
        students = [f"sample-{n:02}" for n in range(STUDENTS if variation.secret else 1)]
        troubles: dict[str, str] = {}
        for graded in self._pool.map(
            lambda id: self._grade(notebook, language, pipeline, id), students
        ):
            troubles |= self._losses(graded) | {
                name: str(flag)
                for name, judgement in graded.judgements.items()
                for flag in judgement.flags
                if flag not in self._usual_flags
            }
        data = "the hidden data" if variation.hidden else f"the own data of {STUDENTS} students"
        file = self._assignment.solutions[language].file
        for name, why in troubles.items():
            yield Finding("note", f"{file} on {data}, {name}: {why}")
        if not troubles:
            yield Finding("ok", f"{file} earns full marks on {data}.")

    def _grade_solution(self, language: Language, attempt: int) -> Graded:
        solution = reseeded(self._assignment.solutions[language], language, attempt)
        assignment = replace(self._assignment, solutions={language: solution})
        return self._grade(notebooks.solved(assignment, language, DEFAULT_LOCALE), language)

    def _grade(
        self,
        notebook: Notebook,
        language: Language,
        pipeline: Pipeline | None = None,
        id: str = "sample",
    ) -> Graded:
        helpers = self._assignment.solutions[language].helpers
        files = {name: self._assignment.folder / name for name in helpers}
        graded = (pipeline or self._pipeline).grade(
            Submission(id, id, id, notebook, files=files), id
        )
        if graded.record.status == "not_graded":
            raise GraderError(f"{self._assignment.name} cannot be tried. {graded.record.message}")
        return graded

    def _note_draws(self, graded: Graded) -> tuple[float, ...]:
        """Record the draws' efficiency, and return a few numbers that tell them from others."""
        distances = []
        for name, judgement in graded.judgements.items():
            if (verdict := judgement.draws) is not None and verdict.parameters:
                distances.append(verdict.distance)
                if verdict.status != "fail":
                    self.efficiencies[name].append((verdict.size, verdict.ess))
        return tuple(distances)

    def _losses(self, graded: Graded) -> dict[str, str]:
        """Return the reason for each automatic answer that did not pass."""
        return {
            name: f"{question.status}. {question.message}"
            for name, question in graded.record.questions.items()
            if question.status != "pass" and self._assignment.questions[name].automatic
        }

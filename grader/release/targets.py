"""Writing a targets file: all that checking needs of an assignment, and nothing else."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.arrays import NamedArrays
from grader.assignment.assignment import Assignment
from grader.assignment.key import AbcSimulations, Key
from grader.assignment.questions import (
    AbcQuestion,
    DrawsQuestion,
    FunctionQuestion,
    NumberQuestion,
    Question,
    SummaryQuestion,
)
from grader.assignment.sheet import Section, Sheet
from grader.release.abc_table import abc_table
from grader.release.archive import pack
from grader.release.stored import place
from grader.verdict import Margin, TargetTable, ks_distance

PUBLIC_FIELDS = {
    *(
        "kind",
        "points",
        "depends_on",
        "parameters",
        "burn_in",
        "independent",
        "likelihood_free",
        "summary",
    ),
    *("tolerance", "max_distance", "of", "parameter", "closed_form", "level", "above", "labels"),
    *("normalised", "arguments", "log_density"),
}
"""Of a question. Listed one by one, so that a field added later cannot go out unseen."""

_ABC_FINE, _ABC_MISTAKE, _ABC_ROUGH = 0.004, 0.02, 0.08
"""Accuracies of ABC tables: see `abc_table`."""
_MOST_SIMULATED_NUMBERS = 2_000_000
_SIMULATED_LEVELS = 2**14


def dump_targets(assignment: Assignment) -> bytes:
    questions, definition = assignment.questions, assignment.definition
    visible = [name for name, question in questions.items() if not _is_withheld(question)]
    mistakes = {
        id: revealing
        for id, mistake in definition.mistakes.items()
        if (revealing := [name for name in mistake.leads_to if name in visible])
    }
    groups: dict[str, NamedArrays] = {
        f"files/{number}": {"bytes": np.frombuffer(content, np.uint8)}
        for number, content in enumerate(assignment.files.values())
    }
    # Several questions and mistakes may share a target, and a joint one is large.
    targets: dict[TargetTable, str] = {}
    target_of: dict[str, str] = {}
    for name in visible:
        for mistake in [None, *definition.mistakes_of(name)]:
            for where, entry in _entries(name, questions[name], mistake, assignment.key):
                if isinstance(entry, TargetTable):
                    target_of[where] = targets.setdefault(entry, f"targets/{len(targets)}")
                else:
                    groups[where] = entry
        if isinstance(question := questions[name], AbcQuestion):
            groups.update(_abc_tables(name, question, definition.mistakes_of(name), assignment.key))
    groups |= {where: target.to_arrays() for target, where in targets.items()}
    document = {
        "name": assignment.name,
        "questions": {name: _public(question) for name, question in questions.items()},
        "mistakes": mistakes,
        "rubric": definition.rubric.model_dump(),
        "sheets": {locale: _prose(sheet, mistakes) for locale, sheet in assignment.sheets.items()},
        "files": list(assignment.files),
        "targets": target_of,
    }
    return pack(document, groups)


def _is_withheld(question: Question) -> bool:
    return question.hidden and question.kind != "written"


def _public(question: Question) -> dict[str, Any]:
    if _is_withheld(question):
        return {"kind": "withheld", "points": question.points}
    return question.model_dump(include=PUBLIC_FIELDS, mode="json")


def _prose(sheet: Sheet, mistakes: dict[str, list[str]]) -> dict[str, Any]:
    def without_solutions(sections: dict[str, Section]) -> dict[str, list[str]]:
        return {name: [section.title, section.text] for name, section in sections.items()}

    named = {*mistakes, *(id.partition(".")[0] for id in mistakes)}
    return {
        "title": sheet.title,
        "story": sheet.story,
        "questions": without_solutions(sheet.questions),
        "mistakes": without_solutions({id: s for id, s in sheet.mistakes.items() if id in named}),
    }


def _entries(
    name: str, question: Question, mistake: str | None, key: Key
) -> Iterator[tuple[str, TargetTable | NamedArrays]]:
    here = place(name, mistake)
    match question:
        case DrawsQuestion():
            yield here, key.target(name, mistake)
        case NumberQuestion():
            yield here, {str(n): numbers for n, numbers in enumerate(key.numbers(name, mistake))}
        case SummaryQuestion() if mistake:
            wrong = key.mistaken_summary(name, mistake)
            yield here, wrong if isinstance(wrong, TargetTable) else {"0": wrong}
        case FunctionQuestion():
            points = key.probe_points(name, 0)
            yield here, {"points": points, "values": key.function_values(name, points, mistake)}
        case AbcQuestion() if not mistake:
            trials = key.abc_trials(name)
            names, values = np.array([*trials.summaries]), np.array([*trials.summaries.values()])
            yield here, key.abc_posterior(name)
            yield f"{here}/trials", {"sets": trials.sets, "names": names, "values": values}
            yield f"{here}/simulations", _shrunk(key.abc_simulations(name))


def _abc_tables(
    name: str, question: AbcQuestion, mistakes: list[str], key: Key
) -> Iterator[tuple[str, NamedArrays]]:
    """Settings that learn too little fail whatever the draws, so there a rough table will do."""

    def posterior(summary: str, mistake: str | None, tolerance: float) -> Margin:
        return key.abc_posterior(name, (summary, tolerance), mistake).margins[0]

    def accuracy(right: Callable[[float], Margin], fine: float, tolerance: float) -> float:
        distance = ks_distance(right(tolerance), key.abc_posterior(name))
        return fine if distance < question.max_distance + _ABC_ROUGH / 2 else _ABC_ROUGH

    for number, (summary, values) in enumerate(key.abc_trials(name).summaries.items()):
        distances, right = np.abs(values[1:] - values[0]), partial(posterior, summary, None)
        table = abc_table(right, distances, partial(accuracy, right, _ABC_FINE))
        for_mistakes = partial(accuracy, table.at, _ABC_MISTAKE)
        wrong = {
            id: abc_table(partial(posterior, summary, id), distances, for_mistakes)
            for id in mistakes
        }
        for mistake, made in [(None, table), *wrong.items()]:
            parts = {part: np.asarray(value) for part, value in vars(made).items()}
            yield f"{place(name, mistake)}/{number}", parts


def _shrunk(simulations: AbcSimulations) -> NamedArrays:
    """Random numbers do not compress, so each is rounded to the nearest of a few quantiles.

    That loses nothing of counts, and is as fine whatever the data's units and offset.
    """
    count = _MOST_SIMULATED_NUMBERS // simulations.sets[0].size
    sets = simulations.sets[:count]
    values, which = np.unique(sets, return_inverse=True)
    size = min(len(values), _SIMULATED_LEVELS)
    codes = np.round(np.arange(len(values)) * (size - 1) / max(len(values) - 1, 1))
    levels = values[np.round(np.linspace(0, len(values) - 1, size)).astype(int)]
    return {
        "parameter": simulations.parameter[:count],
        "weights": (simulations.weights[:count] / simulations.weights.max()).astype(np.float32),
        "levels": levels,
        "codes": codes.astype(np.uint16)[which].reshape(sets.shape),
    }

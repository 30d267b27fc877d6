"""An assignment as students have it: read from a targets file, with no code to run."""

from functools import cache
from pathlib import Path
from typing import Any

from grader.arrays import Floats
from grader.assignment.assignment import Assignment
from grader.assignment.definition import Definition
from grader.assignment.key import AbcSimulations, AbcTrials, Withheld
from grader.assignment.sheet import Section, Sheet
from grader.release.abc_table import AbcTable
from grader.release.archive import Archive
from grader.verdict import TargetTable

_NO_SOURCE = "stored"
_SOURCE_FIELDS = {"draws": "target", "abc": "problem", "number": "expected", "function": "expected"}


def place(name: str, mistake: str | None) -> str:
    """Where the file keeps a question's right answer, or what a mistake leads to."""
    return f"mistakes/{mistake}/{name}" if mistake else f"answers/{name}"


def load_targets(path: Path) -> Assignment:
    archive = Archive(path)
    document = archive.document
    with archive.blamed():
        definition = _definition(document)
        sheets = {locale: _sheet(**sheet) for locale, sheet in document["sheets"].items()}
        files = {
            name: archive.group(f"files/{number}")["bytes"].tobytes()
            for number, name in enumerate(document["files"])
        }
        key = StoredKey(archive)
        return Assignment(document["name"], path.resolve(), definition, sheets, {}, files, key)


class StoredKey:
    """A `Key` of plain numbers."""

    def __init__(self, archive: Archive) -> None:
        self._target_of: dict[str, str] = archive.document["targets"]
        self._arrays = cache(archive.group)
        self._target = cache(lambda group: TargetTable.from_arrays(archive.group(group)))

    def target(self, name: str, mistake: str | None = None) -> TargetTable:
        return self._target(self._target_of[place(name, mistake)])

    def numbers(self, name: str, mistake: str | None = None) -> list[Floats]:
        return list(self._arrays(place(name, mistake)).values())

    def mistaken_summary(self, name: str, mistake: str) -> TargetTable | Floats:
        is_target = place(name, mistake) in self._target_of
        return self.target(name, mistake) if is_target else self.numbers(name, mistake)[0]

    def probe_points(self, name: str, seed: int) -> Floats:
        """Always the same ones. The instructor's key chooses others, which nobody knows."""
        return self._arrays(place(name, None))["points"]

    def function_values(self, name: str, points: Floats, mistake: str | None = None) -> Floats:
        return self._arrays(place(name, mistake))["values"]

    def abc_trials(self, name: str) -> AbcTrials:
        stored = self._arrays(f"{place(name, None)}/trials")
        summaries = dict(zip(stored["names"].tolist(), stored["values"], strict=True))
        return AbcTrials(stored["sets"], summaries)

    def abc_simulations(self, name: str) -> AbcSimulations:
        stored = self._arrays(f"{place(name, None)}/simulations")
        sets = stored["levels"][stored["codes"]]
        return AbcSimulations(stored["parameter"], sets, stored["weights"].astype(float))

    def abc_posterior(
        self, name: str, settings: tuple[str, float] | None = None, mistake: str | None = None
    ) -> TargetTable:
        exact = self.target(name)
        if settings is None:
            return exact
        number = list(self.abc_trials(name).summaries).index(settings[0])
        stored = self._arrays(f"{place(name, mistake)}/{number}")
        parts: dict[str, Any] = {part: a if a.ndim else a.item() for part, a in stored.items()}
        return TargetTable(exact.names, (AbcTable(**parts).at(settings[1]),))


def _definition(document: dict[str, Any]) -> Definition:
    stored = document["questions"]
    withheld = {
        name: Withheld(kind="written", points=fields["points"], hidden=True)
        for name, fields in stored.items()
        if fields["kind"] == "withheld"
    }
    return Definition.model_validate(
        {
            "questions": {name: withheld.get(name) or _sourced(stored[name]) for name in stored},
            "mistakes": {
                id: {"leads_to": dict.fromkeys(names, _NO_SOURCE)}
                for id, names in document["mistakes"].items()
            },
            "rubric": document["rubric"],
        }
    )


def _sourced(fields: dict[str, Any]) -> dict[str, Any]:
    source = _SOURCE_FIELDS.get(fields["kind"])
    return {**fields, source: _NO_SOURCE} if source else fields


def _sheet(
    title: str, story: str, questions: dict[str, list[str]], mistakes: dict[str, list[str]]
) -> Sheet:
    def sections(stored: dict[str, list[str]]) -> dict[str, Section]:
        return {name: Section(*parts) for name, parts in stored.items()}

    return Sheet(title, story, sections(questions), sections(mistakes))

"""An assignment set on data that its `model.py` generates."""

from dataclasses import replace

import numpy as np

from grader.assignment.assignment import Assignment
from grader.assignment.bundled import DEFINITION
from grader.assignment.folder_key import FolderKey
from grader.assignment.sources import DrawsFile
from grader.errors import GraderError


def generates(assignment: Assignment, generator: str) -> bool:
    return isinstance(assignment.key, FolderKey) and assignment.key.model.has(generator)


def on_other_data(assignment: Assignment, generator: str, rng: np.random.Generator) -> Assignment:
    key = assignment.key
    if not assignment.files:
        raise GraderError(f"{assignment.name} has no data, so it cannot be set on other data.")
    if not (isinstance(key, FolderKey) and key.model.has(generator)):
        raise GraderError(
            f"{assignment.folder / 'model.py'} has no function {generator}. Add "
            f"`def {generator}(rng):`, which returns new data."
        )
    for use in assignment.definition.uses():
        if isinstance(use.origin, DrawsFile):
            raise GraderError(
                f"{assignment.folder / DEFINITION}: {use.field}: A file of draws cannot follow "
                'other data. Name a function of model.py, or "solution".'
            )
    generated = key.model.call(generator, rng)
    with key.model.blamed(f"{generator}()"):
        data = key.data.replaced(generated)
    return replace(assignment, files=data.files, key=key.for_data(data))

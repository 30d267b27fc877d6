"""The same solution with other random numbers."""

import re
from dataclasses import replace

from grader.assignment.solution import Solution
from grader.notebook.cells import Language

# After the set-up and not in it, so that data which it simulates stay as they are.
_RESEED: dict[Language, str] = {
    "r": "set.seed({seed})",
    "python": """\
def _reseed(seed):
    import random
    import numpy as np
    random.seed(seed)
    np.random.seed(seed)
    for index, value in enumerate(list(globals().values())):
        if isinstance(value, np.random.Generator):
            value.bit_generator.state = type(value.bit_generator)([seed, index]).state
        elif isinstance(value, np.random.RandomState | random.Random):
            value.seed(seed + index)
_reseed({seed})""",
}
_LITERAL_SEED = re.compile(
    r"((?:seed|default_rng|RandomState|PRNGKey)\(\s*|(?:seed|random_state)\s*(?:=|<-)\s*)(\d+)\b",
    re.IGNORECASE,
)
_STRIDE = 1009


def reseeded(solution: Solution, language: Language, attempt: int) -> Solution:
    """Return the solution on other seeds. Attempt 0 is the solution as it was written."""
    if attempt == 0:
        return solution
    shift = attempt * _STRIDE

    def shifted(found: re.Match[str]) -> str:
        return f"{found[1]}{(int(found[2]) + shift) % 2**31}"

    return replace(
        solution,
        setup=f"{solution.setup}\n{_RESEED[language].format(seed=shift)}",
        cells=tuple((name, _LITERAL_SEED.sub(shifted, code)) for name, code in solution.cells),
    )

import pytest

from grader.execute.confine.support import confinement_problem
from grader.execute.runner import Runner


@pytest.fixture(scope="session")
def runner():
    with Runner(confined=not confinement_problem()) as runner:
        yield runner


@pytest.fixture(scope="session")
def portable():
    with Runner(confined=False, portable=True) as runner:
        yield runner


@pytest.fixture(params=["runner", "portable"])
def either(request):
    return request.getfixturevalue(request.param)

import pytest

from grader.assignment.folder import load
from grader.release.bundle import release
from tests.release.samples import write_assignment


@pytest.fixture(scope="package")
def own(tmp_path_factory):
    return load(write_assignment(tmp_path_factory.mktemp("instructor")))


@pytest.fixture(scope="package")
def bundle(own, tmp_path_factory):
    return release(own, tmp_path_factory.mktemp("bundle"))

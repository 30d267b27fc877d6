"""pyproject.toml declares all that we import, and bounds what we hook."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIRED = [Requirement(text) for text in PROJECT["dependencies"]]
OPTIONAL = [Requirement(t) for extra in PROJECT["optional-dependencies"].values() for t in extra]


def imported():
    for package in ("grader", "reference", "assignments"):
        for path in (ROOT / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.ImportFrom):
                    yield node.module.partition(".")[0]
                elif isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)


def test_every_library_that_we_import_is_declared():
    declared = {canonicalize_name(one.name) for one in (*REQUIRED, *OPTIONAL)}
    libraries = set(imported()) - sys.stdlib_module_names - {"grader", "reference"}
    homes = packages_distributions()
    assert "numpy" in libraries
    assert not {
        library
        for library in libraries
        if declared.isdisjoint(map(canonicalize_name, homes.get(library, [library])))
    }


def test_a_dependency_has_a_ceiling_exactly_if_the_architecture_page_lists_a_hook_in_it():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    hooks = page.partition("## Hooks into other libraries")[2].partition("\n## ")[0]
    hooked = set(map(canonicalize_name, re.findall(r"^\| (\S+) \|", hooks, re.MULTILINE)))
    capped = {one.name for one in REQUIRED if any(s.operator == "<" for s in one.specifier)}
    assert capped and capped == hooked & {one.name for one in REQUIRED}

"""Imports run one way, lazy ones too, and a class's name means one thing."""

import ast
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    "__init__ __main__ pytest_plugin",
    "cli",
    "api authoring live platforms review",
    "grading",
    "release report",
    "variation",
    "lms",
    "assignment records submissions",
    "questions",
    "execute plots",
    "verdict",
    "answers notebook spreadsheets times",
    "arrays files i18n text",
    "errors",
]
"""Each part of `grader` imports only from the rows below its own."""


def modules(package):
    return {
        path.relative_to(ROOT).with_suffix("").parts: ast.parse(path.read_bytes())
        for path in (ROOT / package).rglob("*.py")
    }


GRADER, REFERENCE = modules("grader"), modules("reference")


def imports(tree):
    """The module of ours that each imported name comes from, as the parts of its path."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "Relative imports would escape this test."
            for alias in node.names:
                dotted = ".".join(filter(None, [getattr(node, "module", ""), alias.name]))
                parts = tuple(dotted.split("."))
                guesses = parts, (*parts, "__init__"), parts[:-1], (*parts[:-1], "__init__")
                yield from [guess for guess in guesses if guess in GRADER or guess in REFERENCE][:1]


EDGES = {(module, imported) for module, tree in GRADER.items() for imported in imports(tree)}


def test_each_part_imports_only_from_the_layers_below_it():
    depth = {part: row for row, parts in enumerate(LAYERS) for part in parts.split()}
    assert set(depth) == {module[1] for module in GRADER}
    upward = {
        (".".join(module), ".".join(imported))
        for module, imported in EDGES
        if module[1] != imported[1] and depth[imported[1]] <= depth[module[1]]
    }
    assert not upward


def test_there_is_no_cycle_among_the_modules_and_subpackages_of_any_package():
    graph = defaultdict(set)
    for module, imported in EDGES:
        fork = next(n for n, (a, b) in enumerate(zip(module, imported, strict=False), 1) if a != b)
        graph[module[:fork]].add(imported[:fork])
    assert list(TopologicalSorter(graph).static_order())  # It raises CycleError, with the cycle.


def test_the_engine_and_the_mathematics_know_nothing_of_each_other():
    assert {imported[0] for _, imported in EDGES} == {"grader"}
    assert {one[0] for tree in REFERENCE.values() for one in imports(tree)} == {"reference"}


def test_no_two_classes_share_a_name():
    names = Counter(
        node.name
        for tree in (GRADER | REFERENCE).values()
        for node in tree.body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert not [name for name, count in names.items() if count > 1]

import numpy as np
import pytest

from grader.assignment.folder import load
from grader.assignment.solution import Solution
from grader.authoring.power import lookalike_targets, untold_mistakes
from grader.authoring.reference_draws import check_reference_draws
from grader.authoring.reseeding import reseeded
from grader.authoring.scaffold import scaffold
from grader.authoring.validation import validate
from grader.errors import GraderError
from grader.execute.run import Run
from tests.assignment.folders import CHAIN, DATA, MODEL, write_folder
from tests.support import grader, needs_r


@pytest.mark.parametrize("kernel", ["python", pytest.param("r", marks=needs_r)])
def test_a_new_assignment_is_short_and_fit_to_release_as_it_stands(tmp_path, kernel):
    grader("new", "calls", "--kernel", kernel, cwd=tmp_path)
    files = [path for path in (tmp_path / "calls").iterdir() if path.suffix not in (".md", ".csv")]
    lines = [line for path in files for line in path.read_text().splitlines() if line]
    assert len(lines) <= 20
    assert any(path.suffix == ".py" for path in files) == (kernel == "python")
    report = grader("validate", "calls", "--seeds", 2, cwd=tmp_path).stdout
    assert "full marks on 2 of 2 seeds" in report
    assert "note" not in report


def test_a_folder_with_work_in_it_is_left_alone(tmp_path):
    (tmp_path / "data.csv").write_text("mine")
    with pytest.raises(GraderError, match="may hold work"):
        scaffold(tmp_path, "python")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


SETUP = "import numpy as np\nrng = np.random.default_rng(1)\n"


def solved(folder, code, definition=CHAIN, setup=SETUP, model=MODEL):
    solution = f"{setup}# %% chain\n{code}"
    return write_folder(folder, definition, model_py=model, data_csv=DATA, solution_py=solution)


def findings(folder, level, seeds=1):
    found = validate(load(folder), None, seeds, jobs=2)
    return [finding.text for _, finding in found if finding.level == level]


def test_a_wrong_solution_makes_the_command_exit_with_1(tmp_path):
    solved(tmp_path, "chain = rng.normal(3, 0.5, 4000)")
    report = grader("validate", tmp_path, "--seeds", 1, status=1).stdout
    assert "full marks on 0 of 1 seeds" in report
    assert "is not fit to release" in report


def test_a_solution_that_passes_only_on_its_own_seed_is_a_problem(tmp_path):
    lucky = "rng.random() == np.random.Generator(np.random.PCG64(1)).random()"
    solved(tmp_path, f"chain = rng.normal(2, 0.5, 4000 if {lucky} else 100)")
    problems = findings(tmp_path, "problem", seeds=3)
    assert "1 of 3 seeds" in problems[0]
    assert problems[1].startswith("chain, on 2 of them: inconclusive")


def test_a_solution_that_raises_is_shown_by_its_line(tmp_path):
    (problem,) = findings(solved(tmp_path, "x = 1\nchain = sample(x)"), "problem")
    assert "`chain = sample(x)` it raised NameError" in problem


def test_a_starter_that_gives_an_answer_away_is_a_problem(tmp_path):
    definition = CHAIN + '[questions.comment]\nkind = "written"'
    setup = SETUP + "n, comment = 4, 'The model answer.'\n"
    solved(tmp_path, "chain = rng.normal(2, 0.5, 4000)", definition, setup)
    (problem,) = findings(tmp_path, "problem")
    assert "starter already answers comment" in problem


def test_mistakes_that_cannot_be_told_and_hidden_data_that_trip_the_solution_are_notes(tmp_path):
    definition = CHAIN + "".join(
        f'[mistakes.{id}]\nleads_to.chain = "solution"\nedits.python = [["2,", "{mean},"]]\n'
        for id, mean in {"slight": 2.01, "gross": 3}.items()
    )
    model = MODEL + "def hidden_data(rng): return {'x': rng.normal(9, 1, 4)}"
    notes = findings(
        solved(tmp_path, "chain = rng.normal(2, 0.5, 9000)", definition, model=model), "note"
    )
    assert len(notes) == 3
    assert notes[0].startswith("slight: cannot be told from the right chain (KS 0.0")
    assert notes[1] == "slight, made in solution.py by its edits, fails no answer."
    assert "on the hidden data, chain: fail. This answer did not move" in notes[2]


def test_the_two_priors_of_the_exponential_exercise_cannot_be_told_apart_by_draws():
    exponential = load("exponential")
    (pair,) = lookalike_targets(exponential, None)
    assert "chain_uniform and chain_gaussian differ by KS 0.02" in pair.text
    texts = [finding.text for finding in untold_mistakes(exponential, Run("ok"))]
    assert any("right chain_gaussian (KS 0.02). It shows in log_prior" in text for text in texts)


@pytest.mark.parametrize(
    ("size", "offsets", "scales", "level", "words"),
    [
        (2500, 0, 1, "ok", "10,000 reference draws in 4"),
        (500, 0, 1, "note", "longer chains"),
        (100, 0, 1, "problem", "too few"),
        (2500, [0, 0, 0, 1], 1, "problem", "not mixed in mu"),
        (2500, 0, [1, 1, 1, 3], "problem", "not mixed in mu"),
    ],
)
def test_reference_draws_must_be_numerous_and_mixed(tmp_path, size, offsets, scales, level, words):
    np.savez(tmp_path / "d.npz", mu=np.random.default_rng(0).normal(offsets, scales, (size, 4)).T)
    (finding,) = check_reference_draws(
        load(write_folder(tmp_path, CHAIN.replace("posterior", "d.npz")))
    )
    assert finding.level == level
    assert words in finding.text


def test_reseeding_changes_every_sampler_but_not_data_that_the_set_up_simulates():
    code = "own = np.random.default_rng(7).random()\nshared, old = rng.random(), np.random.rand()"
    solution = Solution(SETUP + "np.random.seed(1)\nx = rng.random()", (("chain", code),))
    runs = [{}, {}, {}]
    for attempt, variables in enumerate(runs):
        again = reseeded(solution, "python", attempt)
        exec(f"{again.setup}\n{again.cells[0][1]}", variables)
    counts = {name: len({run[name] for run in runs}) for name in ("x", "own", "shared", "old")}
    assert counts == {"x": 1, "own": 3, "shared": 3, "old": 3}


def test_own_data_that_cannot_be_made_again_are_a_problem(tmp_path):
    model = MODEL + "def student_data(rng): return {'x': stats.norm.rvs(size=4)}"
    solved(tmp_path, "chain = rng.normal(2, 0.5, 4000)", model=model)
    (problem,) = findings(tmp_path, "problem")
    assert "Draw only from `rng`" in problem

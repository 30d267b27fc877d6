import re
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from grader.assignment import notebooks
from grader.verdict import as_target, ks_distance
from tests.assignments.trials import KERNELS, NAMES, assignment_named
from tests.reference.truth import ASSIGNMENTS, TRUTH, assert_agrees, exactly
from tests.reference.truth import assert_same_up_to_a_constant as assert_same_function

ANSWERS = {
    "beta-binomial": "draws_uniform ci_uniform mode_uniform prior_shape draws_informed "
    "ci_informed mode_informed",
    "billiards": "p_frequentist draws_p bob_wins p_bayes",
    "exponential": "log_likelihood a_mle chain_uniform log_prior_gaussian chain_gaussian "
    "median_uniform median_gaussian ci_uniform ci_gaussian comment abc_samples",
    "fish": "t_mle posterior ci_exact abc_samples ci_abc",
    "gaussian-abc": "chain ci_mu ci_sigma",
    "lighthouse": "log_likelihood chain mean_alpha mean_beta ci_alpha ci_beta",
    "normal-mean": "post_mean post_sd update draws_mu ci_mu comment",
    "random-effects": "log_likelihood ml_estimates chain_marginal chain_augmented hpd_mu hpd_tau "
    "hpd_sigma",
    "swedish-fish": "abc_samples ci_rate p_better signups ci_signups",
    "xray": "log_likelihood chain ci_alpha ci_beta",
}
POSTERIORS = {
    "exponential": "posterior_gaussian",
    **dict.fromkeys(
        ["gaussian-abc", "lighthouse", "normal-mean", "random-effects", "xray"], "posterior"
    ),
}


def model(name):
    return runpy.run_path(str(ASSIGNMENTS / name / "model.py"))


def stated(name, function):
    path = ASSIGNMENTS / name / "data.csv"
    return model(name)[function](pd.read_csv(path) if path.exists() else None)


def test_the_names_that_students_and_scripts_rely_on_are_kept():
    assert {name: " ".join(assignment_named(name).questions) for name in NAMES} == ANSWERS


@pytest.mark.parametrize("name", NAMES)
def test_each_numeric_answer_is_the_independently_computed_one(name):
    assignment = assignment_named(name)
    for answer, expected in TRUTH[name]["answers"].items():
        question = assignment.questions[answer]
        if question.kind == "number":
            assert any(n == exactly(np.ravel(expected)) for n in assignment.key.expected(question))
        elif question.kind == "function":
            values = assignment.key.expected(question).at(np.array([p["at"] for p in expected]))
            gaps = values - [np.ravel(probe["value"]) for probe in expected]
            assert np.abs(gaps - gaps[0] * question.log_density).max() < 1e-4
        else:
            target = assignment.key.shared_references()[question.of[0]].target
            margin = target.margins[target.names.index(question.parameter or target.names[0])]
            found = {
                "mean": margin.mean,
                "mode": margin.mode,
                "median": margin.ppf(0.5),
                "interval": margin.ppf(np.array([0.025, 0.975])),
                "hpd": margin.hpd(0.95),
                "probability": 1 - margin.cdf(question.above or 0),
            }[question.kind]
            assert found == pytest.approx(expected, abs=0.01 * margin.sd)


@pytest.mark.parametrize(
    ("name", "function", "entry"),
    [
        ("exponential", "scale_uniform", "rate_as_scale"),
        ("exponential", "unnormalised_uniform", "unnormalised_likelihood"),
        ("fish", "binomial_posterior", "with_replacement"),
        ("swedish-fish", "plug_in_mean", "plug_in"),
        ("random-effects", "prior_sd_1", "code_prior"),
    ],
)
def test_a_mistake_leads_to_the_independently_computed_distribution(name, function, entry):
    assert_agrees(stated(name, function), TRUTH[name]["wrong"][entry])


def test_the_mistakes_of_the_random_effects_model_match_the_independent_figures():
    figures = TRUTH["random-effects"]
    per_observation = stated("random-effects", "per_observation_likelihood")
    assert_same_function(per_observation, figures["facts"]["per_observation_log_likelihood"])
    # The model leaves out the pull of μ's wide prior, which is 2e-5.
    for name, margin in stated("random-effects", "tied_posterior_sd_1").marginals.items():
        quantiles = figures["wrong"]["augmented_code"][name]["quantiles"]
        found = margin.ppf(list(map(float, quantiles)))
        assert found == pytest.approx(list(quantiles.values()), abs=3e-5)


@pytest.mark.parametrize("name", NAMES)
def test_every_mistake_can_be_made_in_both_kernels(name):
    assignment = assignment_named(name)
    for kernel in KERNELS:
        made = [None, *assignment.definition.mistakes]
        assert len({notebooks.solved(assignment, kernel, "en", id) for id in made}) == len(made)


@pytest.mark.parametrize("name", NAMES)
def test_both_sheets_have_the_same_code_and_the_same_solutions(name):
    def skeleton(sheet):
        sections = [*sheet.questions.values(), *sheet.mistakes.values()]
        return [(re.findall("`.+?`", part.text), bool(part.solution)) for part in sections]

    sheets = assignment_named(name).sheets
    assert skeleton(sheets["en"]) == skeleton(sheets["pt-BR"])


@pytest.mark.parametrize("name", POSTERIORS)
def test_hidden_data_move_the_posterior_far_from_that_of_any_known_data(name):
    functions, rng = model(name), np.random.default_rng(0)
    posterior = functions[POSTERIORS[name]]
    hidden = as_target(posterior(functions["hidden_data"](rng)))
    assert ks_distance(hidden, as_target(stated(name, POSTERIORS[name]))) > 0.5
    for _ in range(3):
        assert ks_distance(hidden, as_target(posterior(functions["student_data"](rng)))) > 0.3


def test_hidden_waiting_times_tell_the_two_priors_apart():
    functions = model("exponential")
    for seed in range(5):
        data = functions["hidden_data"](np.random.default_rng(seed))
        targets = (functions[f"posterior_{prior}"](data) for prior in ("uniform", "gaussian"))
        assert ks_distance(*map(as_target, targets)) > 0.15


def test_no_model_imports_a_slow_library():
    script = (
        "import runpy, sys\n"
        "for path in sys.argv[1:]: runpy.run_path(path)\n"
        "sys.exit(sorted({'pandas', 'scipy.stats', 'grader'} & set(sys.modules)) or None)"
    )
    subprocess.run([sys.executable, "-c", script, *ASSIGNMENTS.glob("*/model.py")], check=True)

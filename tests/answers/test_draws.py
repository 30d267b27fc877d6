from collections import deque, namedtuple

import emcee
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from grader.answers.draws import read_draws
from grader.answers.python import MAX_NUMBERS, to_value
from grader.answers.unreadable import UnreadableAnswer


def sticky(seed, n=300, columns=1):
    """Repeats its last state half the time, as a Metropolis chain does."""
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, columns))[np.cumsum(rng.random(n) < 0.5)]


A, B, C = (sticky(seed)[:, 0] for seed in range(3))
JOINT, OTHER = sticky(3, columns=2), sticky(4, columns=2)
ALPHA, BETA = JOINT.T
STEP = np.arange(len(A))
Row = namedtuple("Row", "beta alpha")


def read(container, names=("a",)):
    return read_draws(to_value(container), names)


def assert_chains(draws, expected):
    assert len(draws.chains) == len(expected)
    for chain, wanted in zip(draws.chains, expected, strict=True):
        np.testing.assert_array_equal(chain, np.reshape(wanted, (len(wanted), -1)))


ONE_CHAIN = {
    "list": list(A),
    "deque": deque(A),
    "ragged": [A[0], *(np.array([a]) for a in A[1:])],
    "column": A[:, None],
    "row": A[None],
    "object array": A.astype(object),
    "series with gaps": pd.Series(A, index=3 * STEP),
    "series of arrays": pd.Series([np.array([a]) for a in A]),
    "frame": pd.DataFrame({"step": STEP, "lp": -(A**2), "A": A, "note": "x"}),
    "frame under another name": pd.DataFrame({"iter": STEP, "rate": A, "log_post": -(A**2)}),
    "frame whose column is called chain": pd.DataFrame({"chain": A}),
    "frame with a proposal": pd.DataFrame({"a_proposed": B, "a_current": A}),
    "dict": {"a": A, "acceptance": 0.4},
    "dict of results": {"samples": list(A), "n_accepted": 12, "label": "run"},
    "rows as dicts": [{"a": a, "lp": -a} for a in A],
    "chain and acceptance rate": (A, 0.44),
    "chain and log density": (A, -(A**2)),
    "chain, log density and acceptance rate": (A, -(A**2), 0.44),
    "chain and a flag for each move": (A, np.diff(A) != 0),
    "frame with the values among others": pd.DataFrame({"prior": B, "value": A, "lik": C}),
    "counter, chain and flags": np.column_stack([STEP, A, STEP % 2]),
}


@pytest.mark.parametrize("container", ONE_CHAIN.values(), ids=ONE_CHAIN)
def test_one_chain_is_found_in_any_container(container):
    assert_chains(read(container), [A])


THREE = np.array([A, B, C])
THREE_CHAINS = {
    "chains by draws": THREE,
    "draws by walkers": THREE.T,
    "steps, walkers, 1": THREE.T[..., None],
    "walkers, steps, 1": THREE[..., None],
    "columns": pd.DataFrame({"chain_1": A, "chain_2": B, "chain_3": C}),
    "unnamed columns": pd.DataFrame(THREE.T),
    "long table": pd.DataFrame({"chain": np.tile([1, 2, 3], len(A)), "a": THREE.T.ravel()}),
    "named chains": pd.DataFrame({"chain": np.repeat(list("xyz"), len(A)), "a": THREE.ravel()}),
    "frames": [pd.DataFrame({"a": chain, "lp": -chain}) for chain in THREE],
    "dict of chains": dict(enumerate(THREE)),
    "data array": xr.DataArray(THREE.T, dims=("draw", "chain")),
    "dataset": xr.Dataset({"a": (("chain", "draw"), THREE), "b": (("chain", "draw"), -THREE)}),
    "dataset as a frame": xr.Dataset({"a": (("chain", "draw"), THREE)}).to_dataframe(),
}


@pytest.mark.parametrize("container", THREE_CHAINS.values(), ids=THREE_CHAINS)
def test_several_chains_stay_apart(container):
    assert_chains(read(container), THREE)


TWO_PARAMETERS = {
    "rows": JOINT,
    "columns": JOINT.T,
    "pair": (ALPHA, BETA),
    "extra column": np.column_stack([JOINT, A]),
    "counter first": np.column_stack([STEP, JOINT]),
    "labels out of order": pd.DataFrame({"lp": A, "beta": BETA, "alpha": ALPHA}),
    "greek": {"β": BETA, "α": ALPHA},
    "portuguese": pd.DataFrame({"Beta": BETA, "Alfa": ALPHA}),
    "suffixed": {"beta_draws": BETA, "alpha_draws": ALPHA},
    "other labels": pd.DataFrame({"position": ALPHA, "depth": BETA}),
    "automatic labels": pd.DataFrame({"V1": ALPHA, "V2": BETA}),
    "named tuples": [Row(beta, alpha) for alpha, beta in JOINT],
    "structured": np.rec.fromarrays([BETA, ALPHA], names="beta,alpha"),
    "nested": {"chain": JOINT, "accepted": STEP % 2},
}


@pytest.mark.parametrize("container", TWO_PARAMETERS.values(), ids=TWO_PARAMETERS)
def test_parameters_come_out_in_the_question_s_order(container):
    assert_chains(read(container, ("alpha", "beta")), [JOINT])


def test_chains_may_differ_in_length():
    assert_chains(read([JOINT, OTHER[:200]], ("alpha", "beta")), [JOINT, OTHER[:200]])


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (1, 2, 0), (2, 0, 1)])
def test_three_axes_are_told_apart_in_any_order(order):
    chains = np.array([JOINT, OTHER, sticky(5, columns=2)])
    assert_chains(read(chains.transpose(order), ("alpha", "beta")), chains)


def test_more_walkers_than_steps_are_told_by_their_order():
    walkers = np.array([sticky(seed, n=60)[:, 0] for seed in range(100)])
    assert_chains(read(walkers), walkers)
    assert_chains(read(walkers.T), walkers)


def test_an_emcee_sampler_gives_one_chain_for_each_walker():
    np.random.seed(0)
    sampler = emcee.EnsembleSampler(40, 2, lambda theta: -theta @ theta)
    sampler.run_mcmc(np.random.normal(size=(40, 2)), 10)
    assert_chains(read(sampler, ("alpha", "beta")), sampler.get_chain().swapaxes(0, 1))


@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_a_vector_variable_of_arviz_fills_indexed_parameters():
    import arviz

    chains = np.array([JOINT, OTHER])
    data = arviz.from_dict(posterior={"sigma": np.array([A, B]), "beta": chains})
    expected = [np.column_stack([JOINT, A]), np.column_stack([OTHER, B])]
    assert_chains(read(data, ("beta[1]", "beta[2]", "sigma")), expected)


def test_indices_from_zero_match_indices_from_one():
    frame = pd.DataFrame({"beta[0]": ALPHA, "beta[1]": BETA})
    assert_chains(read(frame, ("beta[1]", "beta[2]")), [JOINT])


@pytest.mark.parametrize(
    "container",
    [[1.0, None, 3.0], [np.array([1.0]), None, 3.0], np.ma.array([1, 2, 3], mask=[0, 1, 0])],
)
def test_missing_draws_are_kept_as_nan(container):
    assert_chains(read(container), [[1, np.nan, 3]])


def test_the_reading_names_the_column():
    reading = " ".join(map(str, read(pd.DataFrame({"rate": A, "lp": B})).reading))
    assert "300 draws" in reading
    assert "Column `rate` was read as `a`" in reading


def endless():
    nested = []
    nested.append(nested)
    return nested


@pytest.mark.parametrize(
    ("container", "names", "cause"),
    [
        ([], ("a",), "empty"),
        (1.07, ("a",), "single number"),
        ("draws", ("a",), "text"),
        (len, ("a",), "function"),
        (object(), ("a",), "`object`"),
        (endless(), ("a",), "`list`"),
        (np.broadcast_to(0.0, MAX_NUMBERS + 1), ("a",), "limit"),
        (pd.DataFrame({"first": A, "second": B}), ("a",), "Name the draws `a`"),
        (A, ("alpha", "beta"), "2 parameters"),
        (pd.DataFrame({"alpha": A, "lp": B}), ("alpha", "beta"), "2 parameters"),
        ({"alpha": A, "beta": B[1:]}, ("alpha", "beta"), "differ in length"),
        (np.zeros((2, 3, 4, 5)), ("a",), "shape"),
    ],
)
def test_what_cannot_be_read_says_why(container, names, cause):
    with pytest.raises(UnreadableAnswer, match=cause):
        read(container, names)


numbers = arrays.arrays(float, arrays.array_shapes(min_dims=0, max_dims=4, min_side=0))
keys = st.sampled_from(["a", "b", "chain", "lp", "0", "samples", "", "a[1]"])
containers = st.recursive(
    numbers | st.none() | st.text(max_size=2) | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=6,
)


@given(containers, st.sampled_from([("a",), ("a", "b"), ("a[1]", "a[2]")]), st.booleans())
def test_anything_is_either_read_whole_or_refused_with_a_reason(container, names, labelled):
    try:
        draws = read_draws(to_value(container), names, labelled)
    except UnreadableAnswer as error:
        assert str(error).endswith(".")
    else:
        assert draws.chains
        assert all(chain.ndim == 2 and chain.shape[1] == len(names) for chain in draws.chains)


@pytest.mark.parametrize("frozen", [0.0, 1.0])
def test_a_frozen_chain_is_not_taken_for_acceptance_flags(frozen):
    still = np.full(len(A), frozen)
    assert_chains(read([A, B, still]), [A, B, still])


def test_a_chain_that_goes_bad_late_is_not_taken_for_a_record_of_another():
    good = sticky(5, n=3000)[:, 0]
    bad = np.where(np.arange(3000) < 2500, good + 1, np.nan)
    assert_chains(read([good, bad]), [good, bad])


@pytest.mark.parametrize(
    "container",
    [
        (JOINT, -(ALPHA**2), 0.3),
        (ALPHA, BETA, 0.3),
        pd.DataFrame({"step": STEP, "b": BETA, "a": ALPHA}),
    ],
)
def test_joint_draws_are_found_beside_records_and_under_short_names(container):
    assert_chains(read(container, ("alpha", "beta")), [JOINT])

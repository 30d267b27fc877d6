import numpy as np
import pandas as pd

rng = np.random.default_rng(1)
x = pd.read_csv("data.csv")["x"].to_numpy()

# %% log_likelihood
n, total = len(x), x.sum()


def log_likelihood(a):
    return n * np.log(a) - a * total


# %% a_mle
a_mle = n / total
print(a_mle)


# %% chain_uniform
def metropolis(log_posterior, start, step, iterations):
    jumps = rng.normal(0, step, iterations)
    log_u = np.log(rng.random(iterations))
    chain = np.empty(iterations)
    a, height = start, log_posterior(start)
    for i in range(iterations):
        proposed_height = log_posterior(a + jumps[i])
        if log_u[i] < proposed_height - height:
            a, height = a + jumps[i], proposed_height
        chain[i] = a
    return chain


def log_posterior_uniform(a):
    return log_likelihood(a) if 0 < a < 10 else -np.inf


step = 2.4 * a_mle / np.sqrt(n)
chain_uniform = metropolis(log_posterior_uniform, a_mle, step, 30_000)


# %% log_prior_gaussian
def log_prior_gaussian(a):
    return -0.5 * ((a - 2) / 2) ** 2


# %% chain_gaussian
def log_posterior_gaussian(a):
    return log_likelihood(a) + log_prior_gaussian(a) if a > 0 else -np.inf


chain_gaussian = metropolis(log_posterior_gaussian, a_mle, step, 30_000)

# %% median_uniform
median_uniform = np.median(chain_uniform[100:])
print(median_uniform)

# %% median_gaussian
median_gaussian = np.median(chain_gaussian[100:])
print(median_gaussian)

# %% ci_uniform
ci_uniform = np.quantile(chain_uniform[100:], [0.025, 0.975])
print(ci_uniform)

# %% ci_gaussian
ci_gaussian = np.quantile(chain_gaussian[100:], [0.025, 0.975])
print(ci_gaussian)

# %% abc_samples
abc_summary = "mean"
abc_tolerance = 0.08 * x.mean()

rates = rng.uniform(0, 10, 300_000)
means = rng.exponential(1 / rates, (n, rates.size)).mean(axis=0)
close = np.abs(means - x.mean()) < abc_tolerance
abc_samples = rates[close]
print(len(abc_samples))

import math

import numpy as np
import pandas as pd
from scipy import optimize

rng = np.random.default_rng(1)
data = pd.read_csv("data.csv")

# %% log_likelihood
groups = data.groupby("block")["y"]
means = groups.mean().to_numpy()
k, m = len(means), len(data) // len(means)
grand_mean = float(means.mean())
between = float(((means - grand_mean) ** 2).sum())
within = float((m - 1) * groups.var().sum())


def log_likelihood(mu, tau, sigma):
    spread = tau**2 + sigma**2 / m
    noise = sigma**2
    of_means = k * math.log(spread) + (between + k * (grand_mean - mu) ** 2) / spread
    of_scatter = k * (m - 1) * math.log(noise) + within / noise
    return -(of_means + of_scatter) / 2


# %% ml_estimates
guess = np.array([grand_mean, means.std(), np.sqrt(within / (k * (m - 1)))])
fit = optimize.minimize(lambda p: -log_likelihood(*p), guess, method="Nelder-Mead", tol=1e-8)
ml_estimates = np.append(fit.x[0], np.abs(fit.x[1:]))
print(ml_estimates)


# %% chain_marginal
def metropolis(log_posterior, start, jumps):
    log_u = np.log(rng.random(len(jumps)))
    chain = np.empty(jumps.shape)
    here, height = np.array(start), log_posterior(*start)
    for i, jump in enumerate(jumps):
        proposal = here + jump
        proposed_height = log_posterior(*proposal.tolist())
        if log_u[i] < proposed_height - height:
            here, height = proposal, proposed_height
        chain[i] = here
    return chain


def log_prior(mu, log_tau, log_sigma):
    squares = (mu / 100) ** 2 + (2 * log_tau / 3) ** 2 + (2 * log_sigma / 3) ** 2
    return -squares / 2


def log_posterior(mu, log_tau, log_sigma):
    likelihood = log_likelihood(mu, math.exp(log_tau), math.exp(log_sigma))
    return likelihood + log_prior(mu, log_tau, log_sigma)


def on_natural_scale(chain):
    tau, sigma = np.exp(chain[1000:, 1:]).T
    return pd.DataFrame({"mu": chain[1000:, 0], "tau": tau, "sigma": sigma})


start = [guess[0], *np.log(guess[1:])]
steps = np.array([0.5 * guess[1], 1.2, 1 / np.sqrt(k * m)])
chain_marginal = on_natural_scale(
    metropolis(log_posterior, start, rng.normal(0, steps, (60_000, 3)))
)


# %% chain_augmented
def log_conditional(mu, z, log_tau, log_sigma):
    gaps = means - mu - math.exp(log_tau) * z
    likelihood = -k * m * log_sigma - (within + m * gaps.dot(gaps)) / (2 * math.exp(2 * log_sigma))
    return likelihood + log_prior(mu, log_tau, log_sigma)


def augmented(iterations):
    normals = rng.normal(size=(iterations, k + 1))
    jumps = rng.normal(0, steps[1:], (iterations, 2))
    log_u = np.log(rng.random(iterations))
    chain = np.empty((iterations, 3))
    logs = np.array(start[1:])
    for i in range(iterations):
        tau, error = math.exp(logs[0]), math.exp(2 * logs[1]) / m
        precision = k / (tau**2 + error) + 1 / 100**2
        mu = k * grand_mean / (tau**2 + error) / precision + normals[i, k] / math.sqrt(precision)
        variance = error / (tau**2 + error)
        z = (means - mu) * (variance * tau / error) + math.sqrt(variance) * normals[i, :k]
        proposal = logs + jumps[i]
        gain = log_conditional(mu, z, *proposal.tolist()) - log_conditional(mu, z, *logs.tolist())
        if log_u[i] < gain:
            logs = proposal
        chain[i] = mu, *logs
    return chain


chain_augmented = on_natural_scale(augmented(50_000))


# %% hpd_mu
def hpd(draws):
    ordered = np.sort(draws)
    inside = int(0.95 * len(ordered))
    first = np.argmin(ordered[inside:] - ordered[:-inside])
    return ordered[[first, first + inside]]


hpd_mu = hpd(chain_marginal["mu"])
print(hpd_mu)

# %% hpd_tau
hpd_tau = hpd(chain_marginal["tau"])
print(hpd_tau)

# %% hpd_sigma
hpd_sigma = hpd(chain_marginal["sigma"])
print(hpd_sigma)

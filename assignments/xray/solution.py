import numpy as np
import pandas as pd

rng = np.random.default_rng(1)
data = pd.read_csv("data.csv")
energy, counts = data["energy"].to_numpy(), data["counts"].to_numpy()


# %% log_likelihood
def log_likelihood(alpha, beta):
    expected = alpha * energy**-beta
    return (counts * np.log(expected) - expected).sum()


# %% chain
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


def log_posterior(alpha, beta):
    if 20 < alpha < 300 and 1.5 < beta < 3:
        return log_likelihood(alpha, beta)
    return -np.inf


pilot = metropolis(log_posterior, [160, 2.25], rng.normal(0, [5, 0.04], (4000, 2)))
covariance = 2.4**2 / 2 * np.cov(pilot[1000:].T)
chain = metropolis(log_posterior, pilot[-1], rng.multivariate_normal([0, 0], covariance, 35_000))

# %% ci_alpha
ci_alpha = np.quantile(chain[1000:, 0], [0.025, 0.975])
print(ci_alpha)

# %% ci_beta
ci_beta = np.quantile(chain[1000:, 1], [0.025, 0.975])
print(ci_beta)

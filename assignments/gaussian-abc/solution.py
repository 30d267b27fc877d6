import numpy as np
import pandas as pd

rng = np.random.default_rng(1)
x = pd.read_csv("data.csv")["x"].to_numpy()

# %% chain
n, x_mean, x_sd = len(x), float(x.mean()), float(x.std(ddof=1))


def random_numbers(batches, size=10_000):
    for _ in range(batches):
        jumps = rng.normal(0, 0.5 * x_sd, (2, size))
        z_means = rng.normal(0, 1 / np.sqrt(n), size)
        z_sds = np.sqrt(rng.chisquare(n - 1, size) / (n - 1))
        yield from zip(*jumps.tolist(), z_means.tolist(), z_sds.tolist(), strict=True)


def abc_mcmc(mu, sigma, batches, thin):
    state, states = (mu, sigma), []
    for i, (mu_jump, sigma_jump, z_mean, z_sd) in enumerate(random_numbers(batches)):
        new_mu, new_sigma = mu + mu_jump, sigma + sigma_jump
        mean, sd = new_mu + new_sigma * z_mean, new_sigma * z_sd
        if new_sigma > 0 and abs(mean - x_mean) < 0.1 and abs(sd - x_sd) < 0.2:
            mu, sigma = new_mu, new_sigma
            state = (mu, sigma)
        if i % thin == 0:
            states.append(state)
    return np.array(states)


chain = abc_mcmc(x_mean, x_sd, batches=150, thin=50)[100:]

# %% ci_mu
ci_mu = np.quantile(chain[:, 0], [0.025, 0.975])
print(ci_mu)

# %% ci_sigma
ci_sigma = np.quantile(chain[:, 1], [0.025, 0.975])
print(ci_sigma)

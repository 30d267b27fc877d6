import numpy as np
import pandas as pd

rng = np.random.default_rng(1)
x = pd.read_csv("data.csv")["x"].to_numpy()

# %% chain
n, x_mean, x_sd = len(x), x.mean(), x.std(ddof=1)
iterations = 3_000_000

sigmas = rng.exponential(2 * x_sd, iterations)
offsets = rng.normal(0, 1, iterations)
mus = x_mean + sigmas * offsets / 2
log_q = -sigmas / (2 * x_sd) - np.log(sigmas) - offsets**2 / 2

means = rng.normal(mus, sigmas / np.sqrt(n))
sds = sigmas * np.sqrt(rng.chisquare(n - 1, iterations) / (n - 1))
matches = np.flatnonzero((np.abs(means - x_mean) < 0.1) & (np.abs(sds - x_sd) < 0.2))

moves = [matches[0]]
for i in matches[1:]:
    if np.log(rng.random()) < log_q[moves[-1]] - log_q[i]:
        moves.append(i)

current = np.repeat(moves, np.diff([*moves, iterations]))[::100]
chain = np.column_stack([mus[current], sigmas[current]])[100:]

# %% ci_mu
ci_mu = np.quantile(chain[:, 0], [0.025, 0.975])
print(ci_mu)

# %% ci_sigma
ci_sigma = np.quantile(chain[:, 1], [0.025, 0.975])
print(ci_sigma)

import numpy as np
import pandas as pd

rng = np.random.default_rng(1)
x = pd.read_csv("data.csv")["x"].to_numpy()

# %% log_likelihood
n = len(x)


def log_likelihood(alpha, beta):
    return n * np.log(beta) - np.log(beta**2 + (x - alpha) ** 2).sum()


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
    if -50 < alpha < 50 and 0 < beta < 50:
        return log_likelihood(alpha, beta)
    return -np.inf


lower, median, upper = np.quantile(x, [0.25, 0.5, 0.75])
spread = (upper - lower) / 2
step = 1.7 * spread * np.sqrt(2 / n)
chain = metropolis(log_posterior, [median, spread], rng.normal(0, step, (40_000, 2)))
alphas, betas = chain[1000:].T

# %% mean_alpha
mean_alpha = alphas.mean()
print(mean_alpha)

# %% mean_beta
mean_beta = betas.mean()
print(mean_beta)

# %% ci_alpha
ci_alpha = np.quantile(alphas, [0.025, 0.975])
print(ci_alpha)

# %% ci_beta
ci_beta = np.quantile(betas, [0.025, 0.975])
print(ci_beta)

import numpy as np
import pandas as pd

rng = np.random.default_rng(1)
x = pd.read_csv("data.csv")["x"].to_numpy()

# %% post_mean
sizes = np.array([1, 2, 10, 100, 1000])
precisions = 1 + sizes
post_mean = (-1 + np.cumsum(x)[sizes - 1]) / precisions
print(post_mean)

# %% post_sd
post_sd = 1 / np.sqrt(precisions)
print(post_sd)


# %% update
def update(mu0, tau0, value):
    precision = 1 / tau0**2 + 1
    return (mu0 / tau0**2 + value) / precision, 1 / np.sqrt(precision)


belief = (-1, 1)
for value in x:
    belief = update(*belief, value)
print(np.array(belief))

# %% draws_mu
draws_mu = rng.normal(post_mean[2], post_sd[2], 10_000)

# %% ci_mu
ci_mu = np.quantile(draws_mu, [0.025, 0.975])
print(ci_mu)

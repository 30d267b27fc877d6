import numpy as np

rng = np.random.default_rng(1)

# %% draws_uniform
counts = np.array([735, 1000 - 735])
a, b = 1 + counts
draws_uniform = rng.beta(a, b, 10_000)

# %% ci_uniform
ci_uniform = np.quantile(draws_uniform, [0.025, 0.975])
print(ci_uniform)

# %% mode_uniform
mode_uniform = (a - 1) / (a + b - 2)
print(mode_uniform)

# %% prior_shape
total = 0.6 * 0.4 / 0.2**2 - 1
prior_shape = np.array([0.6, 0.4]) * total
print(prior_shape)

# %% draws_informed
a, b = prior_shape + counts
draws_informed = rng.beta(a, b, 10_000)

# %% ci_informed
ci_informed = np.quantile(draws_informed, [0.025, 0.975])
print(ci_informed)

# %% mode_informed
mode_informed = (a - 1) / (a + b - 2)
print(mode_informed)

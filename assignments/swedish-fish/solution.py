import numpy as np

rng = np.random.default_rng(1)

# %% abc_samples
rates = rng.random(200_000)
simulated = rng.binomial(16, rates)
abc_samples = rates[simulated == 6]
print(len(abc_samples))

# %% ci_rate
ci_rate = np.quantile(abc_samples, [0.025, 0.975])
print(ci_rate)

# %% p_better
p_better = np.mean(abc_samples > 0.2)
print(p_better)

# %% signups
signups = rng.binomial(100, abc_samples)

# %% ci_signups
ci_signups = np.quantile(signups, [0.025, 0.975])
print(ci_signups)

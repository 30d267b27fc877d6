from math import comb

import numpy as np

rng = np.random.default_rng(1)

# %% t_mle
totals = np.arange(20, 401)
likelihood = np.array([comb(7, 3) * comb(T - 7, 17) / comb(T, 20) for T in totals])
t_mle = totals[likelihood.argmax()]
print(t_mle)

# %% posterior
posterior = likelihood / likelihood.sum()

# %% ci_exact
cdf = np.cumsum(posterior)
ci_exact = np.array([totals[cdf >= 0.025][0], totals[cdf >= 0.975][0]])
print(ci_exact)

# %% abc_samples
lakes = rng.choice(totals, 200_000)
recaptured = rng.hypergeometric(7, lakes - 7, 20)
abc_samples = lakes[recaptured == 3]
print(len(abc_samples))

# %% ci_abc
ci_abc = np.quantile(abc_samples, [0.025, 0.975])
print(ci_abc)

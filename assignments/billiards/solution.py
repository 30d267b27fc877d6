import numpy as np

rng = np.random.default_rng(1)

# %% p_frequentist
p_frequentist = (1 - 5 / 8) ** 3
print(p_frequentist)

# %% draws_p
games = 300_000
p = rng.random(games)
alice = rng.binomial(8, p)
draws_p = p[alice == 5]
print(len(draws_p))

# %% bob_wins
bob_wins = rng.binomial(3, draws_p) == 0

# %% p_bayes
p_bayes = bob_wins.mean()
print(p_bayes)

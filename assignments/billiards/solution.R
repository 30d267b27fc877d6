set.seed(1)

# %% p_frequentist
p_frequentist <- (1 - 5 / 8)^3
print(p_frequentist)

# %% draws_p
games <- 300000
p <- runif(games)
alice <- rbinom(games, size = 8, prob = p)
draws_p <- p[alice == 5]
print(length(draws_p))

# %% bob_wins
bob_wins <- rbinom(length(draws_p), size = 3, prob = draws_p) == 0

# %% p_bayes
p_bayes <- mean(bob_wins)
print(p_bayes)

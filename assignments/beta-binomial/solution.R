set.seed(1)

# %% draws_uniform
counts <- c(735, 1000 - 735)
shape <- 1 + counts
draws_uniform <- rbeta(10000, shape[1], shape[2])

# %% ci_uniform
ci_uniform <- quantile(draws_uniform, c(0.025, 0.975))
print(ci_uniform)

# %% mode_uniform
mode_uniform <- (shape[1] - 1) / (sum(shape) - 2)
print(mode_uniform)

# %% prior_shape
total <- 0.6 * 0.4 / 0.2^2 - 1
prior_shape <- c(0.6, 0.4) * total
print(prior_shape)

# %% draws_informed
shape <- prior_shape + counts
draws_informed <- rbeta(10000, shape[1], shape[2])

# %% ci_informed
ci_informed <- quantile(draws_informed, c(0.025, 0.975))
print(ci_informed)

# %% mode_informed
mode_informed <- (shape[1] - 1) / (sum(shape) - 2)
print(mode_informed)

set.seed(1)

# %% abc_samples
rates <- runif(200000)
simulated <- rbinom(length(rates), size = 16, prob = rates)
abc_samples <- rates[simulated == 6]
print(length(abc_samples))

# %% ci_rate
ci_rate <- quantile(abc_samples, c(0.025, 0.975))
print(ci_rate)

# %% p_better
p_better <- mean(abc_samples > 0.2)
print(p_better)

# %% signups
signups <- rbinom(length(abc_samples), size = 100, prob = abc_samples)

# %% ci_signups
ci_signups <- quantile(signups, c(0.025, 0.975))
print(ci_signups)

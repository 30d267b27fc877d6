set.seed(1)

# %% t_mle
totals <- 20:400
likelihood <- dhyper(3, 7, totals - 7, 20)
t_mle <- totals[which.max(likelihood)]
print(t_mle)

# %% posterior
posterior <- likelihood / sum(likelihood)

# %% ci_exact
cdf <- cumsum(posterior)
ci_exact <- c(min(totals[cdf >= 0.025]), min(totals[cdf >= 0.975]))
print(ci_exact)

# %% abc_samples
lakes <- sample(totals, 200000, replace = TRUE)
recaptured <- rhyper(length(lakes), 7, lakes - 7, 20)
abc_samples <- lakes[recaptured == 3]
print(length(abc_samples))

# %% ci_abc
ci_abc <- quantile(abc_samples, c(0.025, 0.975))
print(ci_abc)

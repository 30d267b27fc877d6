set.seed(1)
x <- read.csv("data.csv")$x

# %% post_mean
sizes <- c(1, 2, 10, 100, 1000)
precisions <- 1 + sizes
post_mean <- (-1 + cumsum(x)[sizes]) / precisions
print(post_mean)

# %% post_sd
post_sd <- 1 / sqrt(precisions)
print(post_sd)

# %% update
update <- function(mu0, tau0, value) {
  precision <- 1 / tau0^2 + 1
  c((mu0 / tau0^2 + value) / precision, 1 / sqrt(precision))
}

belief <- c(-1, 1)
for (value in x) belief <- update(belief[1], belief[2], value)
print(belief)

# %% draws_mu
draws_mu <- rnorm(10000, post_mean[3], post_sd[3])

# %% ci_mu
ci_mu <- quantile(draws_mu, c(0.025, 0.975))
print(ci_mu)

set.seed(1)
x <- read.csv("data.csv")$x

# %% chain
n <- length(x)
x_mean <- mean(x)
x_sd <- sd(x)

abc_mcmc <- function(mu, sigma, iterations, thin) {
  mu_jumps <- rnorm(iterations, 0, 0.5 * x_sd)
  sigma_jumps <- rnorm(iterations, 0, 0.5 * x_sd)
  z_means <- rnorm(iterations, 0, 1 / sqrt(n))
  z_sds <- sqrt(rchisq(iterations, n - 1) / (n - 1))
  state <- c(mu, sigma)
  states <- matrix(0, iterations / thin, 2, dimnames = list(NULL, c("mu", "sigma")))
  for (i in seq_len(iterations)) {
    new_mu <- mu + mu_jumps[i]
    new_sigma <- sigma + sigma_jumps[i]
    new_mean <- new_mu + new_sigma * z_means[i]
    new_sd <- new_sigma * z_sds[i]
    if (new_sigma > 0 && abs(new_mean - x_mean) < 0.1 && abs(new_sd - x_sd) < 0.2) {
      mu <- new_mu
      sigma <- new_sigma
      state <- c(mu, sigma)
    }
    if (i %% thin == 0) states[i / thin, ] <- state
  }
  states
}

chain <- abc_mcmc(x_mean, x_sd, iterations = 1500000, thin = 50)[-(1:100), ]

# %% ci_mu
ci_mu <- quantile(chain[, "mu"], c(0.025, 0.975))
print(ci_mu)

# %% ci_sigma
ci_sigma <- quantile(chain[, "sigma"], c(0.025, 0.975))
print(ci_sigma)

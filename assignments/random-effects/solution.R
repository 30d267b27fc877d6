set.seed(1)
data <- read.csv("data.csv")

# %% log_likelihood
means <- as.vector(tapply(data$y, data$block, mean))
k <- length(means)
m <- nrow(data) / k
grand_mean <- mean(means)
between <- sum((means - grand_mean)^2)
within <- (m - 1) * sum(tapply(data$y, data$block, var))

log_likelihood <- function(mu, tau, sigma) {
  spread <- tau^2 + sigma^2 / m
  noise <- sigma^2
  of_means <- k * log(spread) + (between + k * (grand_mean - mu)^2) / spread
  of_scatter <- k * (m - 1) * log(noise) + within / noise
  -(of_means + of_scatter) / 2
}

# %% ml_estimates
guess <- c(grand_mean, sqrt(between / k), sqrt(within / (k * (m - 1))))
fit <- optim(guess, function(p) -log_likelihood(p[1], p[2], p[3]), control = list(reltol = 1e-12))
ml_estimates <- c(fit$par[1], abs(fit$par[2:3]))
print(ml_estimates)

# %% chain_marginal
metropolis <- function(log_posterior, start, jumps) {
  log_u <- log(runif(nrow(jumps)))
  chain <- matrix(0, nrow(jumps), length(start), dimnames = list(NULL, names(start)))
  here <- unname(start)
  height <- log_posterior(here)
  for (i in seq_along(log_u)) {
    proposal <- here + jumps[i, ]
    proposed_height <- log_posterior(proposal)
    if (log_u[i] < proposed_height - height) {
      here <- proposal
      height <- proposed_height
    }
    chain[i, ] <- here
  }
  chain
}

log_prior <- function(mu, log_tau, log_sigma) {
  squares <- (mu / 100)^2 + (2 * log_tau / 3)^2 + (2 * log_sigma / 3)^2
  -squares / 2
}

log_posterior <- function(p) {
  log_likelihood(p[1], exp(p[2]), exp(p[3])) + log_prior(p[1], p[2], p[3])
}

on_natural_scale <- function(chain) {
  natural <- cbind(chain[, 1], exp(chain[, 2:3]))
  colnames(natural) <- c("mu", "tau", "sigma")
  natural[-(1:1000), ]
}

start <- c(guess[1], log(guess[2:3]))
steps <- c(0.5 * guess[2], 1.2, 1 / sqrt(k * m))
jumps <- matrix(rnorm(3 * 60000, 0, steps), ncol = 3, byrow = TRUE)
chain_marginal <- on_natural_scale(metropolis(log_posterior, start, jumps))

# %% chain_augmented
log_conditional <- function(mu, z, log_tau, log_sigma) {
  gaps <- means - mu - exp(log_tau) * z
  likelihood <- -k * m * log_sigma - (within + m * sum(gaps^2)) / (2 * exp(2 * log_sigma))
  likelihood + log_prior(mu, log_tau, log_sigma)
}

augmented <- function(iterations) {
  chain <- matrix(0, iterations, 3)
  logs <- start[2:3]
  for (i in seq_len(iterations)) {
    tau <- exp(logs[1])
    error <- exp(2 * logs[2]) / m
    precision <- k / (tau^2 + error) + 1 / 100^2
    mu <- rnorm(1, k * grand_mean / (tau^2 + error) / precision, 1 / sqrt(precision))
    variance <- error / (tau^2 + error)
    z <- rnorm(k, (means - mu) * variance * tau / error, sqrt(variance))
    proposal <- rnorm(2, logs, steps[2:3])
    gain <- log_conditional(mu, z, proposal[1], proposal[2]) - log_conditional(mu, z, logs[1], logs[2])
    if (log(runif(1)) < gain) logs <- proposal
    chain[i, ] <- c(mu, logs)
  }
  chain
}

chain_augmented <- on_natural_scale(augmented(50000))

# %% hpd_mu
hpd <- function(draws) {
  ordered <- sort(draws)
  inside <- floor(0.95 * length(ordered))
  first <- which.min(diff(ordered, lag = inside))
  ordered[c(first, first + inside)]
}

hpd_mu <- hpd(chain_marginal[, "mu"])
print(hpd_mu)

# %% hpd_tau
hpd_tau <- hpd(chain_marginal[, "tau"])
print(hpd_tau)

# %% hpd_sigma
hpd_sigma <- hpd(chain_marginal[, "sigma"])
print(hpd_sigma)

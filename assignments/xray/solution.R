set.seed(1)
data <- read.csv("data.csv")
energy <- data$energy
counts <- data$counts

# %% log_likelihood
log_likelihood <- function(alpha, beta) {
  expected <- alpha * energy^-beta
  sum(counts * log(expected) - expected)
}

# %% chain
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

log_posterior <- function(p) {
  if (p[1] > 20 && p[1] < 300 && p[2] > 1.5 && p[2] < 3) log_likelihood(p[1], p[2]) else -Inf
}

jumps <- cbind(rnorm(4000, 0, 5), rnorm(4000, 0, 0.04))
pilot <- metropolis(log_posterior, c(alpha = 160, beta = 2.25), jumps)
covariance <- 2.4^2 / 2 * cov(pilot[-(1:1000), ])
jumps <- matrix(rnorm(2 * 35000), ncol = 2) %*% chol(unname(covariance))
chain <- metropolis(log_posterior, pilot[4000, ], jumps)

# %% ci_alpha
ci_alpha <- quantile(chain[-(1:1000), "alpha"], c(0.025, 0.975))
print(ci_alpha)

# %% ci_beta
ci_beta <- quantile(chain[-(1:1000), "beta"], c(0.025, 0.975))
print(ci_beta)

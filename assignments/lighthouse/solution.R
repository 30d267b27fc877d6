set.seed(1)
x <- read.csv("data.csv")$x

# %% log_likelihood
n <- length(x)

log_likelihood <- function(alpha, beta) n * log(beta) - sum(log(beta^2 + (x - alpha)^2))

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
  if (abs(p[1]) < 50 && p[2] > 0 && p[2] < 50) log_likelihood(p[1], p[2]) else -Inf
}

spread <- IQR(x) / 2
step <- 1.7 * spread * sqrt(2 / n)
jumps <- matrix(rnorm(2 * 40000, 0, step), ncol = 2)
chain <- metropolis(log_posterior, c(alpha = median(x), beta = spread), jumps)
alphas <- chain[-(1:1000), "alpha"]
betas <- chain[-(1:1000), "beta"]

# %% mean_alpha
mean_alpha <- mean(alphas)
print(mean_alpha)

# %% mean_beta
mean_beta <- mean(betas)
print(mean_beta)

# %% ci_alpha
ci_alpha <- quantile(alphas, c(0.025, 0.975))
print(ci_alpha)

# %% ci_beta
ci_beta <- quantile(betas, c(0.025, 0.975))
print(ci_beta)

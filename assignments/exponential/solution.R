set.seed(1)
x <- read.csv("data.csv")$x

# %% log_likelihood
n <- length(x)
total <- sum(x)

log_likelihood <- function(a) n * log(a) - a * total

# %% a_mle
a_mle <- n / total
print(a_mle)

# %% chain_uniform
metropolis <- function(log_posterior, start, step, iterations) {
  jumps <- rnorm(iterations, 0, step)
  log_u <- log(runif(iterations))
  chain <- numeric(iterations)
  a <- start
  height <- log_posterior(a)
  for (i in seq_len(iterations)) {
    proposed_height <- log_posterior(a + jumps[i])
    if (log_u[i] < proposed_height - height) {
      a <- a + jumps[i]
      height <- proposed_height
    }
    chain[i] <- a
  }
  chain
}

log_posterior_uniform <- function(a) if (a > 0 && a < 10) log_likelihood(a) else -Inf

step <- 2.4 * a_mle / sqrt(n)
chain_uniform <- metropolis(log_posterior_uniform, a_mle, step, 30000)

# %% log_prior_gaussian
log_prior_gaussian <- function(a) dnorm(a, mean = 2, sd = 2, log = TRUE)

# %% chain_gaussian
log_posterior_gaussian <- function(a) {
  if (a > 0) log_likelihood(a) + log_prior_gaussian(a) else -Inf
}

chain_gaussian <- metropolis(log_posterior_gaussian, a_mle, step, 30000)

# %% median_uniform
median_uniform <- median(chain_uniform[-(1:100)])
print(median_uniform)

# %% median_gaussian
median_gaussian <- median(chain_gaussian[-(1:100)])
print(median_gaussian)

# %% ci_uniform
ci_uniform <- quantile(chain_uniform[-(1:100)], c(0.025, 0.975))
print(ci_uniform)

# %% ci_gaussian
ci_gaussian <- quantile(chain_gaussian[-(1:100)], c(0.025, 0.975))
print(ci_gaussian)

# %% abc_samples
abc_summary <- "mean"
abc_tolerance <- 0.08 * mean(x)

rates <- runif(300000, 0, 10)
means <- rowMeans(matrix(rexp(n * length(rates), rate = rates), ncol = n))
close <- abs(means - mean(x)) < abc_tolerance
abc_samples <- rates[close]
print(length(abc_samples))

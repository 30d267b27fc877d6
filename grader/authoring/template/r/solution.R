set.seed(1)
x <- read.csv("data.csv")$calls

# %% chain
log_posterior <- function(rate) {
  if (rate > 0) (1 + sum(x)) * log(rate) - (1 + length(x)) * rate else -Inf
}

# These draws are the reference, so the chain is far longer than a student's need be.
chain <- rep(mean(x), 60000)
for (i in 2:length(chain)) {
  proposal <- rnorm(1, chain[i - 1], 1.4)
  gain <- log_posterior(proposal) - log_posterior(chain[i - 1])
  chain[i] <- if (log(runif(1)) < gain) proposal else chain[i - 1]
}

# %% ci
ci <- quantile(chain, c(0.025, 0.975))

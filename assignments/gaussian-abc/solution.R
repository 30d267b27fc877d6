set.seed(1)
x <- read.csv("data.csv")$x

# %% chain
n <- length(x)
iterations <- 3000000

sigmas <- rexp(iterations, rate = 1 / (2 * sd(x)))
offsets <- rnorm(iterations)
mus <- mean(x) + sigmas * offsets / 2
log_q <- -sigmas / (2 * sd(x)) - log(sigmas) - offsets^2 / 2

means <- rnorm(iterations, mus, sigmas / sqrt(n))
sds <- sigmas * sqrt(rchisq(iterations, n - 1) / (n - 1))
matches <- which(abs(means - mean(x)) < 0.1 & abs(sds - sd(x)) < 0.2)

moves <- matches[1]
for (i in matches[-1]) {
  if (log(runif(1)) < log_q[moves[length(moves)]] - log_q[i]) moves[length(moves) + 1] <- i
}

current <- rep(moves, diff(c(moves, iterations + 1)))
current <- current[seq(1, length(current), by = 100)]
chain <- cbind(mu = mus[current], sigma = sigmas[current])[-(1:100), ]

# %% ci_mu
ci_mu <- quantile(chain[, "mu"], c(0.025, 0.975))
print(ci_mu)

# %% ci_sigma
ci_sigma <- quantile(chain[, "sigma"], c(0.025, 0.975))
print(ci_sigma)

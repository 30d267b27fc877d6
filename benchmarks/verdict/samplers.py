"""Real samplers, run on many chains at once. Each returns (chain, draw, parameter)."""

import numpy as np


def metropolis(log_density, starts, propose, steps, rng, log_proposal=None):
    """`log_proposal` is the density of an independence proposal; otherwise it is symmetric."""

    def weight(x):
        with np.errstate(all="ignore"):
            return log_density(x) - (log_proposal(x) if log_proposal else 0)

    x = np.array(starts, dtype=float)
    height = weight(x)
    draws = np.empty((steps, *x.shape))
    for step, bar in enumerate(np.log(rng.random((steps, len(x))))):
        proposal = propose(x)
        proposed = weight(proposal)
        accept = bar < proposed - height
        x = draws[step] = np.where(accept[:, None], proposal, x)
        height = np.where(accept, proposed, height)
    return draws.swapaxes(0, 1)


def random_walk(log_density, starts, sizes, steps, rng, *, shape=None, whole=False):
    """`sizes` has each chain's step, and `shape` is a root of the proposal's covariance."""
    sizes = np.reshape(sizes, (-1, 1))

    def propose(x):
        jump = sizes * rng.standard_normal(x.shape)
        jump = jump if shape is None else jump @ shape.T
        return x + (np.sign(jump) * np.ceil(np.abs(jump)) if whole else jump)

    return metropolis(log_density, starts, propose, steps, rng)


def independence(log_density, starts, centre, scale, steps, rng):
    """Proposals from a Cauchy distribution."""
    return metropolis(
        log_density,
        starts,
        lambda x: centre + scale * rng.standard_cauchy(x.shape),
        steps,
        rng,
        lambda x: -np.log1p(((x[:, 0] - centre) / scale) ** 2),
    )


def gibbs(covariance, starts, steps, rng):
    """On a centred normal distribution."""
    precision = np.linalg.inv(covariance)
    x = np.array(starts)
    draws = np.empty((steps, *x.shape))
    for step in range(steps):
        noise = rng.standard_normal(x.shape) / np.sqrt(np.diag(precision))
        for i, row in enumerate(precision):
            x[:, i] += noise[:, i] - x @ row / row[i]
        draws[step] = x
    return draws.swapaxes(0, 1)


def hamiltonian(gradient, log_density, starts, size, leaps, steps, rng):
    x = np.array(starts)
    draws = np.empty((steps, *x.shape))
    for step in range(steps):
        momentum = rng.standard_normal(x.shape)
        energy = (momentum**2).sum(axis=1) / 2 - log_density(x)
        y, epsilon = x, size * rng.uniform(0.8, 1.2, (len(x), 1))
        for _ in range(leaps):
            momentum = momentum + epsilon / 2 * gradient(y)
            y = y + epsilon * momentum
            momentum = momentum + epsilon / 2 * gradient(y)
        gain = energy - (momentum**2).sum(axis=1) / 2 + log_density(y)
        x = draws[step] = np.where((np.log(rng.random(len(x))) < gain)[:, None], y, x)
    return draws.swapaxes(0, 1)


def stretch(log_density, starts, walkers, steps, rng):
    """Goodman and Weare's ensemble move. Each `walkers` rows of `starts` are one ensemble."""
    count = starts.shape[1]
    x = np.array(starts).reshape(-1, 2, walkers // 2, count)
    ensembles = np.arange(len(x))[:, None]

    def heights(points):
        with np.errstate(all="ignore"):
            return log_density(points.reshape(-1, count)).reshape(points.shape[:-1])

    height = heights(x)
    draws = np.empty((steps, len(starts), count))
    for step in range(steps):
        for half in (0, 1):
            size = height[:, half].shape
            partner = x[ensembles, 1 - half, rng.integers(walkers // 2, size=size)]
            factor = (1 + rng.random(size)) ** 2 / 2
            proposal = partner + factor[..., None] * (x[:, half] - partner)
            proposed = heights(proposal)
            gain = (count - 1) * np.log(factor) + proposed - height[:, half]
            accept = np.log(rng.random(size)) < gain
            x[:, half][accept], height[:, half][accept] = proposal[accept], proposed[accept]
        draws[step] = x.reshape(-1, count)
    return draws.swapaxes(0, 1)

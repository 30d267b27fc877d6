from reference.problems.beta_binomial import UNIFORM, Beta, posterior

EARLY, GALAXIES = 735, 1000
INFORMED = Beta.from_moments(mean=0.6, sd=0.2)


def prior_shape(data):
    return list(INFORMED)


def posterior_uniform(data):
    return posterior(EARLY, GALAXIES).target()


def posterior_informed(data):
    return posterior(EARLY, GALAXIES, INFORMED).target()


# Known mistakes


def prior_uniform(data):
    return UNIFORM.target()


def prior_informed(data):
    return INFORMED.target()


def shape_of_a_variance(data):
    return list(Beta.from_moments(mean=0.6, sd=0.2**0.5))


def swapped_uniform(data):
    return posterior(GALAXIES - EARLY, GALAXIES).target()


def swapped_informed(data):
    return posterior(GALAXIES - EARLY, GALAXIES, INFORMED).target()


def all_failures_uniform(data):
    return posterior(EARLY, EARLY + GALAXIES).target()


def all_failures_informed(data):
    return posterior(EARLY, EARLY + GALAXIES, INFORMED).target()

import numpy as np

from reference import Discrete, Target, intervals
from reference.problems import fish

SURVEY = fish.Survey()
TOTALS = np.array(fish.PRIOR)


def t_mle(data):
    return SURVEY.maximum_likelihood()


def ratio_estimate(data):
    return SURVEY.ratio_estimate()


def probabilities(data):
    return fish.probabilities(SURVEY)


def posterior(data):
    return fish.posterior(SURVEY)


def interval(target):
    return intervals.central(target.marginals["T"].ppf)


def ci_exact(data):
    return interval(posterior(data))


# Known mistakes


def binomial_posterior(data):
    share = SURVEY.marked / TOTALS
    weights = share**SURVEY.recaptured * (1 - share) ** (SURVEY.caught - SURVEY.recaptured)
    return Target.of(T=Discrete(TOTALS, weights))


def binomial_probabilities(data):
    return binomial_posterior(data).marginals["T"].pmf(TOTALS)


def binomial_interval(data):
    return interval(binomial_posterior(data))


def prior(data):
    return Target.of(T=Discrete(TOTALS, np.ones(TOTALS.size)))


def prior_probabilities(data):
    return prior(data).marginals["T"].pmf(TOTALS)


def prior_interval(data):
    return interval(prior(data))

from reference import Target
from reference.problems import swedish_fish
from reference.targets import families

PILOT = swedish_fish.Pilot()


def posterior(data):
    return swedish_fish.posterior(PILOT)


def predictive(data):
    return swedish_fish.predictive(PILOT)


# Known mistakes

NO_PILOT = swedish_fish.Pilot(signups=0, invited=0)


def prior(data):
    return swedish_fish.posterior(NO_PILOT)


def prior_predictive(data):
    return swedish_fish.predictive(NO_PILOT)


def plug_in_mean(data):
    return Target.of(signups=families.binomial(100, posterior(data).marginals["rate"].mean()))


def plug_in_share(data):
    return Target.of(signups=families.binomial(100, PILOT.signups / PILOT.invited))


def plug_in_median(data):
    return Target.of(signups=families.binomial(100, posterior(data).marginals["rate"].ppf(0.5)))

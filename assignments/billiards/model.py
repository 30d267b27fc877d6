from reference.problems import billiards

GAME = billiards.Game()


def p_frequentist(data):
    return billiards.frequentist(GAME)


def posterior(data):
    return billiards.posterior(GAME)


def outcome(data):
    return billiards.outcome(billiards.bayesian(GAME))


# Known mistakes

NO_SCORE = billiards.Game(alice=0, bob=0)


def plug_in_outcome(data):
    return billiards.outcome(billiards.frequentist(GAME))


def posterior_of_bob(data):
    return billiards.posterior(billiards.Game(alice=GAME.bob, bob=GAME.alice))


def outcome_for_alice(data):
    return billiards.outcome(1 - billiards.bayesian(GAME))


def prior(data):
    return billiards.posterior(NO_SCORE)


def prior_outcome(data):
    return billiards.outcome(billiards.bayesian(NO_SCORE))


def outcome_among_all_games(data):
    """Under the uniform prior, each of the nine scores after eight balls is equally likely."""
    return billiards.outcome(billiards.bayesian(GAME) / 9)

"""The mathematics of the course: targets, samplers, and in `problems` one module per problem."""

from reference.samplers import abc_mcmc, metropolis, rejection_abc
from reference.targets.margins import Continuous, Discrete
from reference.targets.quadrature import from_log_density
from reference.targets.simulator import from_simulator
from reference.targets.target import Target

__all__ = [
    "Continuous",
    "Discrete",
    "Target",
    "abc_mcmc",
    "from_log_density",
    "from_simulator",
    "metropolis",
    "rejection_abc",
]

"""An autograder for Bayesian exercises."""

"""Distributions that draws are judged against, and the ways to compute them."""

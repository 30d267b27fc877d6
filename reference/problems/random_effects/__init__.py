"""Blocks with normal random effects: y_ij ~ N(u_j, σ²), u_j ~ N(μ, τ²)."""

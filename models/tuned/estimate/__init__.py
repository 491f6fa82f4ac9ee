"""Estimating a count by sequential Monte Carlo."""

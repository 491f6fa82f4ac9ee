"""Least total weight, by branch and bound on a Lagrangian bound. A price is a multiplier."""

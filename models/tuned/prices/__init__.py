"""Least total weight, by branch and bound on prices of the lines."""

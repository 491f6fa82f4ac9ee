"""Solve, first, count and list, on top of any model."""

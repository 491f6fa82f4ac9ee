"""Exact completion with a budget on the diagonals."""

"""Greedy placement and repair."""

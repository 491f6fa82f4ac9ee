"""Checking students' models, and naming their mistakes."""

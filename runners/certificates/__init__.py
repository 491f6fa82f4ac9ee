"""Certificates that a board is first, or that a puzzle is impossible."""

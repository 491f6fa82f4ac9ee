"""The symbols of a grid's squares."""

QUEENS = frozenset("Qq♛♕1")
EMPTIES = frozenset([*"._-·0•∙⋅", ""])
BLOCKS = frozenset("#/\\")
MARKS = frozenset("*Xx")
"""These may be queens, blocked squares or empty ones, as the rest of the grid shows."""
SYMBOLS = QUEENS | EMPTIES | BLOCKS | MARKS

"""Says whether two squares have the same drawing, though their colours may differ."""

import numpy as np

from queenslab.core.puzzle import Square
from queenslab.notations.pictures.masks import Array, enclosed_areas
from queenslab.notations.pictures.squares import RADIUS, Squares, distance
from queenslab.notations.pictures.straightening import SIDE

_ALIKE = 0.95
"""The least correlation between two drawings of one piece. A crown and its king may have 0.91."""
_BLOCK = 4
"""Blocks of 4x4 pixels are compared, which forgives a small shift."""
_COMPARED = RADIUS[2::_BLOCK, 2::_BLOCK] < 0.38
"""The corners are left out, since they may have coordinates."""


def is_same_drawing(example: Square, other: Square, squares: Squares) -> bool:
    """Copies the example's drawing onto the other square's colour, and compares the ink."""
    ink = squares.ink[example]
    is_drawn = ink > ink[RADIUS < 0.38].max() / 5
    is_drawn |= enclosed_areas(~is_drawn)
    expected = np.where(is_drawn, distance(squares.pixels[example], squares.colours[other]), 0)
    return correlation(_blocks(expected), _blocks(squares.ink[other])) >= _ALIKE


def _blocks(ink: Array) -> Array:
    sums: Array = ink.reshape(SIDE // _BLOCK, _BLOCK, SIDE // _BLOCK, _BLOCK).sum(axis=(1, 3))
    return sums[_COMPARED]


def correlation(one: Array, other: Array) -> float:
    if one.std() == 0 or other.std() == 0:
        return 0
    return float(np.corrcoef(one, other)[0, 1])

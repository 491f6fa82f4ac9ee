"""Looks for small writing in the corners of a chessboard's squares, which may state a rule."""

from itertools import product

import numpy as np

from queenslab.core.names import square_name
from queenslab.core.puzzle import Square
from queenslab.errors import InputError
from queenslab.notations.pictures.masks import enclosed_areas
from queenslab.notations.pictures.squares import RADIUS, Squares

_LEAST_INK = 50
_LEAST_PIXELS = 20
"""A note has so many pixels with so much ink above the faintest. A speck has fewer."""


def require_no_notes(squares: Squares, queens: list[Square]) -> None:
    """Writing on several squares of an edge is taken for coordinates, and any other is refused."""
    n = len(squares.ink)
    has_note = np.zeros((n, n), bool)
    for square in product(range(n), range(n)):
        has_note[square] = square not in queens and _has_note(square, squares)
    is_unexplained = has_note.copy()
    for turns in range(4):  # Each edge in turn is at the top.
        if np.rot90(has_note, turns)[0].sum() >= 2:
            np.rot90(is_unexplained, turns)[0] = False
    if is_unexplained.any():
        name = square_name(divmod(int(is_unexplained.argmax()), n), n)
        raise InputError(
            f"square {name} in the picture has small writing on it, which may be a weight or a"
            " group; these are not read, so type the board"
        )


def _has_note(square: Square, squares: Squares) -> bool:
    is_inked = squares.ink[square] > squares.faintest[square] + _LEAST_INK
    if is_inked.sum() < _LEAST_PIXELS:
        return False
    # Lines and neighbouring pieces reach the square's edge, and a cross reaches its middle.
    apart = enclosed_areas(is_inked)
    return bool(apart.sum() >= _LEAST_PIXELS and not apart[RADIUS < 0.15].any())

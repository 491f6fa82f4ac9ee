"""Looks for small writing in the corners of a chessboard's squares, which may state a rule."""

from itertools import product

from queenslab.core.names import square_name
from queenslab.core.puzzle import Square
from queenslab.errors import InputError
from queenslab.notations.pictures.masks import enclosed_areas
from queenslab.notations.pictures.squares import RADIUS, Squares

_LEAST_INK = 50
_LEAST_PIXELS = 20
"""A note has so many pixels with so much ink above the faintest. A speck has fewer."""


def require_no_notes(squares: Squares, queens: list[Square]) -> None:
    """The outer squares are left out, since they may have coordinates."""
    n = len(squares.ink)
    for square in product(range(1, n - 1), range(1, n - 1)):
        if square not in queens and _has_note(square, squares):
            raise InputError(
                f"square {square_name(square, n)} in the picture has small writing on it, which"
                " may be a weight or a group; these are not read, so type the board"
            )


def _has_note(square: Square, squares: Squares) -> bool:
    is_inked = squares.ink[square] > squares.faintest[square] + _LEAST_INK
    if is_inked.sum() < _LEAST_PIXELS:
        return False
    # Lines and neighbouring pieces reach the square's edge, and a cross reaches its middle.
    apart = enclosed_areas(is_inked)
    return bool(apart.sum() >= _LEAST_PIXELS and not apart[RADIUS < 0.15].any())

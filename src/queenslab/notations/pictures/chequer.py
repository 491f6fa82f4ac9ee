"""Knows a chessboard by its two colours."""

import numpy as np

from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.pictures.masks import Array
from queenslab.notations.pictures.squares import colour_code

_LEAST_CONTRAST = 14
_MOST_VARIATION = 30
"""These are distances between RGB colours: of light from dark, and of a square from its kind."""
_MOST_ODD = 0.4
"""With a larger share of squares in other colours, the board is no chessboard."""


def read_chequer(colours: Array) -> Puzzle | None:
    """The empty classic puzzle in the picture's colours, or None if they are no chequer."""
    n = len(colours)
    is_like_corner = np.indices((n, n)).sum(axis=0) % 2 == 0
    one = np.median(colours[is_like_corner], axis=0)
    other = np.median(colours[~is_like_corner], axis=0)
    contrast = np.linalg.norm(one - other)
    errors = np.linalg.norm(colours - np.where(is_like_corner[..., None], one, other), axis=2)
    is_odd = errors > min(contrast / 4, _MOST_VARIATION)
    if contrast < _LEAST_CONTRAST or is_odd.mean() > _MOST_ODD:
        return None
    if is_odd.any():
        name = square_name(divmod(int(is_odd.argmax()), n), n)
        raise InputError(
            f"square {name} in the picture has another colour than the rest of the chessboard:"
            " it may be blocked, or only highlighted"
        )
    dark, light = sorted([one, other], key=np.sum)
    return Puzzle(n, colours={"light": colour_code(light), "dark": colour_code(dark)})

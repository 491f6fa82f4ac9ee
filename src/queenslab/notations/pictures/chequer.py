"""Knows a chessboard by its two colours."""

from typing import NamedTuple

import numpy as np

from queenslab.core.names import square_name
from queenslab.core.puzzle import Square
from queenslab.errors import InputError
from queenslab.notations.pictures.masks import Array
from queenslab.notations.pictures.squares import colour_code

_LEAST_CONTRAST = 14
_MOST_VARIATION = 30
"""These are distances between RGB colours: of light from dark, and of a square from its kind."""
_MOST_ODD = 0.4
"""With a larger share of squares in other colours, the board is no chessboard."""


class Chequer(NamedTuple):
    colours: dict[str, str]
    """The codes of the light and the dark colour."""
    is_odd: Array
    """For each square, whether it has another colour than it should."""


def find_chequer(colours: Array) -> Chequer | None:
    n = len(colours)
    is_like_corner = np.indices((n, n)).sum(axis=0) % 2 == 0
    one = np.median(colours[is_like_corner], axis=0)
    other = np.median(colours[~is_like_corner], axis=0)
    contrast = np.linalg.norm(one - other)
    errors = np.linalg.norm(colours - np.where(is_like_corner[..., None], one, other), axis=2)
    is_odd = errors > min(contrast / 4, _MOST_VARIATION)
    if contrast < _LEAST_CONTRAST or is_odd.mean() > _MOST_ODD:
        return None
    dark, light = sorted([one, other], key=np.sum)
    return Chequer({"light": colour_code(light), "dark": colour_code(dark)}, is_odd)


def require_no_blocks(chequer: Chequer, queens: list[Square]) -> None:
    """A square of another colour may be blocked, unless a queen stands on it.

    Where a queen attacks it, the solutions are the same whether it is blocked or highlighted.
    """
    for row, column in np.argwhere(chequer.is_odd).tolist():
        square = row, column
        if is_held_or_attacked(square, queens):
            continue
        raise InputError(
            f"square {square_name(square, len(chequer.is_odd))} in the picture has another colour"
            " than the rest of the chessboard: it may be blocked, or only highlighted"
        )


def is_held_or_attacked(square: Square, queens: list[Square]) -> bool:
    """This is by the classic rules. The other rules for a chessboard only add attacks."""
    for row, column in queens:
        down, across = abs(row - square[0]), abs(column - square[1])
        if down == 0 or across == 0 or down == across:
            return True
    return False

"""Separates each square into its own colour and its ink, which is whatever is drawn on it."""

from itertools import product
from typing import NamedTuple

import numpy as np

from queenslab.core.names import square_name
from queenslab.errors import InputError
from queenslab.notations.pictures.masks import Array
from queenslab.notations.pictures.straightening import MARGIN, SIDE

_SAME_COLOUR = 24
"""A pixel that is nearer than this to its square's colour is bare."""
FROM_CENTRE = abs(np.arange(SIDE) + 0.5 - SIDE / 2) / SIDE
"""How far each row or column of a square's pixels is from its centre, from 0 to 0.5."""
_OUTWARDS = np.maximum.outer(FROM_CENTRE, FROM_CENTRE)
_INSIDE = _OUTWARDS < 0.43
_INNER_RIM = (_OUTWARDS > 0.31) & (_OUTWARDS < 0.37)
_OUTER_RIM = (_OUTWARDS > 0.37) & _INSIDE
_RIMS = (_INNER_RIM, 0.7), (_OUTER_RIM, 0.3)
"""Where to look for a square's colour, and the share that it must have there. Thick lines may
hide the outer rim, and a large piece the inner one."""


class Squares(NamedTuple):
    """Each array is indexed by row and column first."""

    colours: Array
    ink: Array
    """How far each pixel is from its square's colour, from 0 to 255."""
    grain: Array
    """How much ink a bare pixel has, from texture and compression."""


def split_into_squares(straight: Array, n: int) -> Squares:
    board = straight[MARGIN:-MARGIN, MARGIN:-MARGIN].reshape(n, SIDE, n, SIDE, 3).swapaxes(1, 2)
    squares = Squares(
        colours=np.zeros((n, n, 3)), ink=np.zeros((n, n, SIDE, SIDE)), grain=np.zeros((n, n))
    )
    for square in product(range(n), range(n)):
        pixels = board[square]
        is_bare = _bare_pixels(pixels)
        if is_bare is None:
            name = square_name(square, n)
            raise InputError(f"square {name} in the picture is covered, or has no one colour")
        colour = np.median(pixels[is_bare], axis=0)
        ink = distance(pixels, colour)
        squares.colours[square] = colour
        squares.ink[square] = ink
        squares.grain[square] = np.median(ink[is_bare])
    return squares


def distance(pixels: Array, colour: Array) -> Array:
    """How far each pixel is from the colour, in the channel where they differ most."""
    red, green, blue = np.moveaxis(abs(pixels - colour), -1, 0)
    largest: Array = np.maximum(np.maximum(red, green), blue)
    return largest


def colour_code(colour: Array) -> str:
    return "#" + bytes(np.rint(colour).astype(np.uint8)).hex()


def _bare_pixels(pixels: Array) -> Array | None:
    """The pixels that show the square's own colour, or None if too few do."""
    for rim, least_share in _RIMS:
        is_bare: Array = _INSIDE & (distance(pixels, _commonest(pixels[rim])) < _SAME_COLOUR)
        if is_bare[rim].mean() >= least_share:
            return is_bare
    return None


def _commonest(pixels: Array) -> Array:
    """The colour that most of these pixels are near to."""
    sample = pixels[::11]
    near_counts = (distance(sample[:, None], sample) < _SAME_COLOUR / 2).sum(axis=1)
    colour: Array = sample[near_counts.argmax()]
    return colour

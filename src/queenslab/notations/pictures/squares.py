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
_FAINTEST = 16
"""The least ink of a mark, on a square with no grain."""
_FROM_CENTRE = abs(np.arange(SIDE) + 0.5 - SIDE / 2) / SIDE
RADIUS = np.hypot.outer(_FROM_CENTRE, _FROM_CENTRE)
"""How far each pixel of a square is from its centre, as a share of its side."""
_OUTWARDS = np.maximum.outer(_FROM_CENTRE, _FROM_CENTRE)
_INSIDE = _OUTWARDS < 0.43
_INNER_RIM = (_OUTWARDS > 0.31) & (_OUTWARDS < 0.37)
_OUTER_RIM = (_OUTWARDS > 0.37) & _INSIDE
_RIMS = (_INNER_RIM, 0.7), (_OUTER_RIM, 0.3)
"""Where to look for a square's colour, and the share that it must have there. Thick lines may
hide the outer rim, and a large piece the inner one."""


class Squares(NamedTuple):
    """Each array is indexed by row and column first."""

    pixels: Array
    colours: Array
    ink: Array
    """How far each pixel is from its square's colour, from 0 to 255."""
    faintest: Array
    """The least ink that is part of a mark, and not of the square's texture or of compression."""


def split_into_squares(straight: Array, n: int) -> Squares:
    board = straight[MARGIN:-MARGIN, MARGIN:-MARGIN].reshape(n, SIDE, n, SIDE, 3).swapaxes(1, 2)
    squares = Squares(
        pixels=board,
        colours=np.zeros((n, n, 3)),
        ink=np.zeros((n, n, SIDE, SIDE)),
        faintest=np.zeros((n, n)),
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
        grain = np.median(ink[is_bare])
        squares.faintest[square] = _FAINTEST + 4 * grain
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

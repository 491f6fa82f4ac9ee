"""Cuts the board out of the picture, as it is seen from the front and at a fixed scale."""

from math import ceil

import numpy as np
from PIL import Image

from queenslab.errors import InputError
from queenslab.notations.pictures.lattice import Lattice
from queenslab.notations.pictures.masks import Array

SIDE = 64
"""Every square is scaled to this many pixels."""
MARGIN = SIDE
"""So many pixels are kept on each side of the board, where its coordinates may be."""
_SMALLEST_PITCH = 16
_FAINTEST_LINE = 6


def straightened(image: Image.Image, lattice: Lattice) -> Array:
    """The pixels of the board and its margin. The board must be whole, and large enough."""
    if lattice.pitch < _SMALLEST_PITCH:
        raise InputError(
            f"the board's squares are {lattice.pitch:.0f} pixels wide, and {_SMALLEST_PITCH} are"
            " needed to see what is on them; zoom in"
        )
    # The transform skips pixels and `reduce` averages them, so `reduce` does most of the shrinking.
    oversampling = ceil(lattice.pitch / SIDE / 1.5)
    step = 1 / (SIDE * oversampling)
    corner = -MARGIN / SIDE
    matrix = lattice.to_picture @ [[step, 0, corner], [0, step, corner], [0, 0, 1]]
    width = (lattice.rows * SIDE + 2 * MARGIN) * oversampling
    coefficients = (matrix / matrix[2, 2]).ravel()[:8].tolist()
    large = image.transform(
        (width, width), Image.Transform.PERSPECTIVE, coefficients, Image.Resampling.BILINEAR
    )
    pixels = np.asarray(large.reduce(oversampling), np.int16)
    _require_whole(pixels, lattice.rows)
    return pixels


def _require_whole(pixels: Array, n: int) -> None:
    """A part of a board can look like a smaller one, but its lines run on past its edge."""
    lines = MARGIN + SIDE * np.arange(1, n)
    for turns, edge in enumerate(("top", "right", "bottom", "left")):
        turned = np.rot90(pixels, turns)  # This edge is now at the top.
        inside = _contrast(turned[MARGIN + SIDE // 6], lines)
        for depth in SIDE // 12, SIDE // 5:
            outside = turned[MARGIN - depth]
            # A patterned frame has contrast between the lines too.
            pattern = np.median(_contrast(outside, lines - SIDE // 2))
            runs_on = _contrast(outside, lines) > np.maximum(inside / 2, _FAINTEST_LINE + pattern)
            if runs_on.mean() > 0.75:
                raise InputError(f"the board in the picture is cut off or covered at its {edge}")


def _contrast(row: Array, places: Array) -> Array:
    """How much the colour changes round each of these places in a row of pixels."""
    around = places[:, None] + np.arange(-SIDE // 8, SIDE // 8)
    contrast: Array = np.ptp(row[around], axis=1).max(axis=1)
    return contrast

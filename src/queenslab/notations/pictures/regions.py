"""Reads the coloured regions: the squares of one colour are one region."""

import numpy as np

from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.palette import LETTERS
from queenslab.notations.pictures.borders import require_borders_between
from queenslab.notations.pictures.masks import components
from queenslab.notations.pictures.squares import Squares, colour_code

_SAME, _DIFFERENT = 7, 14
"""These are distances between RGB colours. One between the two is evidence for neither."""


def read_regions(squares: Squares) -> Puzzle:
    """The puzzle without its queens. The colours are grouped by single-linkage clustering."""
    n = len(squares.colours)
    colours = squares.colours.reshape(n * n, 3)
    distances = np.linalg.norm(colours[:, None] - colours, axis=2)
    regions = components(n * n, *np.nonzero(distances <= _SAME))
    is_doubtful = (distances < _DIFFERENT) & (regions[:, None] != regions)
    if is_doubtful.any():
        pair = np.argwhere(is_doubtful)[0].tolist()
        one, other = (square_name(divmod(index, n), n) for index in pair)
        raise InputError(
            f"the colours of {one} and {other} in the picture are too close to tell whether they"
            " are one region or two"
        )
    _require_n_colours(regions.max() + 1, n)
    require_borders_between(regions.reshape(n, n), squares.ink)
    labels = np.array(list(LETTERS))[regions].reshape(n, n).tolist()
    codes = {LETTERS[k]: colour_code(np.median(colours[regions == k], axis=0)) for k in range(n)}
    return Puzzle(n, regions=labels, colours=codes)


def _require_n_colours(count: int, n: int) -> None:
    if count == n:
        return
    if count == 1:
        raise InputError(
            "the squares in the picture all have one colour, so it shows neither a chessboard"
            " nor coloured regions"
        )
    if count < n:
        cause = "some may be too close to tell apart"
    else:
        cause = "a square may be highlighted or covered"
    raise InputError(f"the {n}x{n} board in the picture has {count} colours, not {n}: {cause}")

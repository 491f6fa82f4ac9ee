"""Reads the coloured regions: the squares of one colour are one region."""

import numpy as np

from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.palette import LETTERS
from queenslab.notations.pictures.borders import require_borders_between
from queenslab.notations.pictures.masks import Array, components
from queenslab.notations.pictures.squares import Squares, colour_code

_SAME, _DIFFERENT = 7, 14
"""These are distances between RGB colours. One between the two is evidence for neither."""


def read_regions(squares: Squares) -> Puzzle:
    """The puzzle without its queens."""
    n = len(squares.colours)
    colours = _without_shading(squares.colours).reshape(n * n, 3)
    distances = _distances(colours)
    regions = _clusters(distances)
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


def has_n_colours(colours: Array) -> bool:
    """Whether the squares have as many colours as a board of regions would."""
    clusters = _clusters(_distances(_without_shading(colours).reshape(-1, 3)))
    return bool(clusters.max() + 1 == len(colours))


def _distances(colours: Array) -> Array:
    distances: Array = np.linalg.norm(colours[:, None] - colours, axis=2)
    return distances


def _clusters(distances: Array) -> Array:
    """The number of each square's colour, by single-linkage clustering."""
    return components(len(distances), *np.nonzero(distances <= _SAME))


def _without_shading(colours: Array) -> Array:
    """Some games shade every second square, as on a chessboard. This undoes that, if they do.

    Most neighbours are in one region, so their median ratio is that of the shading.
    """
    n = len(colours)
    is_shaded = np.indices((n, n)).sum(axis=0) % 2 == 1
    # Each square is paired with the one below it, and with the one to its right.
    ones = np.concatenate([colours[:-1], colours.swapaxes(0, 1)[:-1]])
    others = np.concatenate([colours[1:], colours.swapaxes(0, 1)[1:]])
    one_is_shaded = np.tile(is_shaded[:-1], (2, 1))[..., None]
    shaded = np.where(one_is_shaded, ones, others).reshape(-1, 3)
    plain = np.where(one_is_shaded, others, ones).reshape(-1, 3)
    if np.linalg.norm(shaded - plain, axis=1).min() <= _SAME:
        return colours
    ratio = np.median((plain + 1) / (shaded + 1), axis=0)  # Black would divide by zero.
    return np.where(is_shaded[..., None], (colours + 1) * ratio - 1, colours).clip(0, 255)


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

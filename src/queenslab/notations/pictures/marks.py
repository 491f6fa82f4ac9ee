"""What is drawn on each square: nothing, a player's cross, a queen, or something that is refused.

A queen is known by its outline alone, so its colour and its inner lines do not matter.
"""

from collections import Counter, defaultdict
from enum import Enum, auto
from itertools import product

import numpy as np

from queenslab.core.names import square_name
from queenslab.core.puzzle import Square
from queenslab.errors import InputError
from queenslab.notations.pictures.masks import Array, connected_areas
from queenslab.notations.pictures.shapes import is_cross, is_crown
from queenslab.notations.pictures.squares import Squares
from queenslab.notations.pictures.straightening import SIDE

_FAINTEST = 16
_LEVELS = 0.25, 0.35, 0.15, 0.5, 0.07, 0.65, 0
"""Shares of a mark's strongest ink, likeliest first. Pale marks need low ones, blurred high."""
_ENOUGH_LEVELS = 3
"""At one or two levels, the noise of compression can give any piece a row of points."""
_ALIKE = 0.88
"""The least correlation between two drawings of one piece. A crown and a king have under 0.8."""
_FROM_CENTRE = (np.arange(SIDE) + 0.5) / SIDE - 0.5
_RADIUS = np.hypot.outer(_FROM_CENTRE, _FROM_CENTRE)
_MIDDLE = _RADIUS < 0.27
"""A mark reaches into this. Coordinates and labels in a corner do not."""


class _Mark(Enum):
    NONE = auto()
    QUEEN = auto()
    CROSS = auto()
    UNCLEAR = auto()


def find_queens(squares: Squares) -> list[Square]:
    n, found = len(squares.ink), defaultdict(list)
    for square in product(range(n), range(n)):
        found[_mark_in(squares.ink[square], _FAINTEST + 4 * squares.grain[square])].append(square)
    queens, unclear = found[_Mark.QUEEN], found[_Mark.UNCLEAR]
    like_queens = _alike(unclear, queens, squares.ink)
    like_crosses = _alike(unclear, found[_Mark.CROSS], squares.ink)
    if unknown := [each for each in unclear if (each in like_queens) == (each in like_crosses)]:
        names = [square_name(square, n) for square in unknown]
        listed = ", ".join(names[:4]) + (f" and {len(names) - 4} more" if names[4:] else "")
        raise InputError(
            f"the picture has a mark that may not be a queen, on {listed};"
            " only crowns, chess queens and crosses are read"
        )
    return queens + like_queens


def _alike(unclear: list[Square], known: list[Square], ink: Array) -> list[Square]:
    """Those whose mark is the same drawing as a known one, though its outline is less clear."""
    if not (unclear and known):
        return []
    marks = np.array([ink[square] for square in unclear + known])
    # Blocks of 4x4 pixels forgive a small shift. The corners may have coordinates.
    blocks = marks.reshape(len(marks), SIDE // 4, 4, SIDE // 4, 4).sum(axis=(2, 4))
    compared = blocks[:, _RADIUS[2::4, 2::4] < 0.38]
    likeness = np.corrcoef(compared)[: len(unclear), len(unclear) :]
    return [each for each, row in zip(unclear, likeness, strict=True) if row.max() >= _ALIKE]


def _mark_in(ink: Array, faintest: float) -> _Mark:
    strongest = np.sort(ink[_MIDDLE])[-6]  # Not a speck.
    if strongest <= faintest:
        return _Mark.NONE
    votes: Counter[_Mark] = Counter()
    for share in _LEVELS:
        shape = _shape(_without_lines(ink >= faintest + share * (strongest - faintest)))
        for mark, is_its_shape in (_Mark.QUEEN, is_crown), (_Mark.CROSS, is_cross):
            if is_its_shape(shape):
                votes[mark] += 1
            if votes[mark] == _ENOUGH_LEVELS:
                return mark
    return _Mark.UNCLEAR


def _without_lines(is_inked: Array) -> Array:
    """Without the lines round the square, which a large piece may touch."""
    inside = is_inked.copy()
    for whole, kept in (is_inked, inside), (is_inked.T, inside.T):
        is_line = whole.sum(axis=1) > 0.9 * SIDE
        for inwards in slice(None), slice(None, None, -1):
            lines = np.flatnonzero(is_line[inwards][: SIDE // 7])
            kept[inwards][: lines.max(initial=0) + 2] = False
    return inside


def _shape(is_inked: Array) -> Array:
    """The areas that reach the middle, cropped. Small gaps, as below a pearl, do not part them."""
    padded = np.pad(is_inked & (_RADIUS < 0.42), 1)  # Coordinates lie farther out.
    grown = is_inked | padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
    _, starts, ends, numbers = connected_areas(grown)
    areas = np.full(grown.shape, -1)
    areas[grown] = np.repeat(numbers, ends - starts)
    mark = is_inked & np.isin(areas, areas[is_inked & _MIDDLE])
    rows, columns = np.nonzero(mark)
    return mark[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]

"""Says what is drawn on each square: nothing, a cross, a dot, a queen, or something unclear.

A mark is known by its outline, so its colour and its inner lines do not matter.
"""

from collections import Counter
from enum import Enum, auto
from itertools import product

import numpy as np

from queenslab.core.names import square_name
from queenslab.core.puzzle import Square
from queenslab.errors import InputError
from queenslab.notations.pictures.borders import LINE_REACH
from queenslab.notations.pictures.chequer import is_held_or_attacked
from queenslab.notations.pictures.crowns import is_crown
from queenslab.notations.pictures.likeness import is_same_drawing
from queenslab.notations.pictures.masks import Array, areas_touching, bounds, dilated
from queenslab.notations.pictures.signs import is_cross, is_dot, is_letter_q
from queenslab.notations.pictures.squares import RADIUS, Squares

_LEVELS = 0.25, 0.35, 0.15, 0.5, 0.07, 0.65, 0
"""The shares of a mark's strongest ink at which its outline is traced, the likeliest first.
Pale marks need the low ones, and blurred marks the high ones."""
_ENOUGH_LEVELS = 3
"""At one or two levels, the noise of compression can give any piece a row of points."""
_MOST_EXAMPLES = 8
"""An unclear mark is compared with so many clear ones of each kind, which bounds the time."""
_MIDDLE = RADIUS < 0.27
"""A mark reaches into this. Coordinates and labels in a corner do not."""


class _Mark(Enum):
    NONE = auto()
    CROSS = auto()
    DOT = auto()
    CROWN = auto()
    LETTER_Q = auto()
    UNCLEAR = auto()


_SHAPES = {
    _Mark.CROWN: is_crown,
    _Mark.CROSS: is_cross,
    _Mark.DOT: is_dot,
    _Mark.LETTER_Q: is_letter_q,
}
_QUEENS = _Mark.CROWN, _Mark.LETTER_Q
_DISTINCTIVE = _Mark.CROWN, _Mark.CROSS
"""An unclear mark may be known by its likeness to these. A Q is too like an O for that, and a dot
too like a pawn."""


def find_queens(squares: Squares, *, is_chessboard: bool) -> list[Square]:
    """The squares with a queen. A mark that may or may not be one is refused."""
    marks = _all_marks(squares)
    queens = [square for square, mark in marks.items() if mark in _QUEENS]
    unclear = _squares_with(_Mark.UNCLEAR, marks)
    dots = _squares_with(_Mark.DOT, marks)
    if not (is_chessboard and _show_attacks(dots, queens)):
        unclear = sorted(unclear + dots)
    if unclear:
        names = [square_name(square, len(squares.ink)) for square in unclear]
        listed = ", ".join(names[:4])
        if len(names) > 4:
            listed += f" and {len(names) - 4} more"
        raise InputError(
            f"the picture has a mark that may not be a queen, on {listed};"
            " only crowns, chess queens, the letter Q and crosses are read"
        )
    return queens


def _show_attacks(dots: list[Square], queens: list[Square]) -> bool:
    """Diagrams dot the squares that queens attack. Other dots may stand for queens themselves."""
    all_attacked = all(is_held_or_attacked(dot, queens) for dot in dots)
    return all_attacked and len(dots) > len(queens)


def _all_marks(squares: Squares) -> dict[Square, _Mark]:
    """A mark whose outline is unclear is still known, if it is the same drawing as a clear one."""
    n = len(squares.ink)
    marks = {square: _mark_on(square, squares) for square in product(range(n), range(n))}
    examples = {kind: _squares_with(kind, marks)[:_MOST_EXAMPLES] for kind in _DISTINCTIVE}
    for square in _squares_with(_Mark.UNCLEAR, marks):
        kinds = [
            kind
            for kind in _DISTINCTIVE
            if any(is_same_drawing(example, square, squares) for example in examples[kind])
        ]
        if len(kinds) == 1:
            marks[square] = kinds[0]
    return marks


def _squares_with(kind: _Mark, marks: dict[Square, _Mark]) -> list[Square]:
    return [square for square, mark in marks.items() if mark is kind]


def _mark_on(square: Square, squares: Squares) -> _Mark:
    ink = squares.ink[square]
    faintest = squares.faintest[square]
    strongest = np.sort(ink[_MIDDLE])[-6]  # Five pixels or fewer are a speck.
    if strongest <= faintest:
        return _Mark.NONE
    votes: Counter[_Mark] = Counter()
    for share in _LEVELS:
        mask = _central_mark(ink >= faintest + share * (strongest - faintest))
        cropped = mask[bounds(mask)]
        for mark, has_its_shape in _SHAPES.items():
            if has_its_shape(cropped):
                votes[mark] += 1
            if votes[mark] == _ENOUGH_LEVELS:
                return mark
    return _Mark.UNCLEAR


def _central_mark(is_inked: Array) -> Array:
    """The areas that reach the middle. Small gaps, as below a pearl, do not separate them."""
    inside = _without_lines(is_inked)
    joined = inside | dilated(inside & (RADIUS < 0.42))  # Coordinates lie farther out.
    mark: Array = inside & areas_touching(joined, inside & _MIDDLE)
    return mark


def _without_lines(is_inked: Array) -> Array:
    """The mask without the lines round the square, which a large piece may touch."""
    inside = is_inked.copy()
    for turns in range(4):  # Each side in turn is at the top.
        is_line = np.rot90(is_inked, turns)[:LINE_REACH].mean(axis=1) > 0.9
        innermost = np.flatnonzero(is_line).max(initial=0)
        np.rot90(inside, turns)[: innermost + 2] = False
    return inside

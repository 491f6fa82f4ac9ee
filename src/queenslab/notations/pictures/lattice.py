"""Finds the board, as the lattice of rows and columns on which a group of patches lies."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from queenslab.errors import InputError
from queenslab.notations.pictures.groups import Group, find_groups
from queenslab.notations.pictures.masks import Array

MIN_SIZE, MAX_SIZE = 4, 32
_LEAST_SEEN = 0.4
"""The least share of a board's squares that must be found as patches. Half of a chequer may be
missed, since its white squares merge with a white page."""
_LEAST_FITTING = 0.8
"""The least share of a group's patches that must lie on its lattice."""


@dataclass(frozen=True)
class Lattice:
    columns: int
    rows: int
    patches: int
    """How many of its squares were seen."""
    to_picture: Array
    """The perspective map from (column, row, 1) to pixels. The top left corner is (0, 0)."""

    @property
    def is_square(self) -> bool:
        return self.columns == self.rows

    @property
    def pitch(self) -> float:
        """The width of a square, in pixels."""
        left, right = _mapped(self.to_picture, np.array([(0, 0), (self.columns, 0)]))
        return float(np.linalg.norm(right - left)) / self.columns

    def is_outside(self, points: Array) -> Array:
        places = _mapped(np.linalg.pinv(self.to_picture), points)
        return np.asarray(((places < 0) | (places > (self.columns, self.rows))).any(axis=1))


def find_board(image: Image.Image) -> Lattice:
    """The picture's only board. Of the searches that find it, the fullest one counts."""
    groups = list(find_groups(image))
    lattices = [lattice for lattice in map(_fitted, groups) if lattice]
    if not lattices:
        raise InputError(
            f"no board was found in the picture: a grid of at least {MIN_SIZE}x{MIN_SIZE} plain"
            " squares, seen from the front, as in a screenshot"
        )
    board = max(lattices, key=lambda each: (each.is_square, each.rows, each.patches))
    elsewhere = (group.only(board.is_outside(group.centres)) for group in groups)
    if any(_as_grid(group) for group in elsewhere):
        raise InputError("the picture has more than one board; crop it to one")
    if max(board.rows, board.columns) > MAX_SIZE:
        raise InputError(f"the board in the picture is past the limit of n={MAX_SIZE}")
    if not board.is_square:
        raise InputError(
            f"the grid in the picture has {board.rows} rows and {board.columns} columns;"
            " show one whole board, with nothing over it"
        )
    return board


def _as_grid(group: Group) -> Group | None:
    """The group without strays, such as a button beside the board. None if too little is left."""
    if len(group.places) < 2 * MIN_SIZE:
        return None
    for axis in 0, 1:
        _, line, counts = np.unique(group.places[:, axis], return_inverse=True, return_counts=True)
        is_in_a_full_line = counts[line] > counts.max() / 3
        group = group.only(is_in_a_full_line)
    columns, rows = (len(np.unique(lines)) for lines in group.places.T)
    if min(columns, rows) < MIN_SIZE or len(group.places) < _LEAST_SEEN * columns * rows:
        return None
    return group


def _fitted(group: Group) -> Lattice | None:
    """The lattice on which the group's patches lie, if most of them lie on one."""
    grid = _as_grid(group)
    if grid is None:
        return None
    # A screenshot needs no perspective, which a few badly seen patches would bend.
    flat = _fit(grid, has_perspective=False, tolerance=0.05)
    return flat or _fit(grid, has_perspective=True, tolerance=0.1)


def _fit(grid: Group, *, has_perspective: bool, tolerance: float) -> Lattice | None:
    """Fits all the patches, and then only those within `tolerance` squares of their places."""
    places = grid.places - grid.places.min(axis=0)
    columns, rows = (places.max(axis=0) + 1).tolist()
    middles = places + 0.5
    rough = Lattice(columns, rows, len(places), _best_map(middles, grid.centres, has_perspective))
    errors = np.linalg.norm(_mapped(rough.to_picture, middles) - grid.centres, axis=1)
    fits = errors < tolerance * rough.pitch
    if fits.mean() < _LEAST_FITTING or fits.sum() < _LEAST_SEEN * columns * rows:
        return None
    to_picture = _best_map(middles[fits], grid.centres[fits], has_perspective)
    return Lattice(columns, rows, int(fits.sum()), to_picture)


def _best_map(sources: Array, targets: Array, has_perspective: bool) -> Array:
    """The 3x3 matrix that takes the sources nearest to the targets.

    This is the direct linear transformation, solved by least squares.
    """
    points = np.column_stack([sources, np.ones(len(sources))])
    zeros = np.zeros_like(points)
    for_x = np.hstack([points, zeros, -sources * targets[:, :1]])
    for_y = np.hstack([zeros, points, -sources * targets[:, 1:]])
    unknowns = 8 if has_perspective else 6
    equations = np.vstack([for_x, for_y])[:, :unknowns]
    matrix = np.eye(3)
    matrix.flat[:unknowns] = np.linalg.lstsq(equations, targets.T.ravel())[0]
    return matrix


def _mapped(matrix: Array, points: Array) -> Array:
    mapped: Array = np.column_stack([points, np.ones(len(points))]) @ matrix.T
    return mapped[:, :2] / mapped[:, 2:]

"""Checks the regions' colours against their outlines, where the picture draws any."""

import numpy as np

from queenslab.core.names import square_name
from queenslab.errors import InputError
from queenslab.notations.pictures.masks import Array
from queenslab.notations.pictures.straightening import SIDE

LINE_REACH = SIDE // 7
"""A line between two squares reaches at most so many pixels into each."""


def require_borders_between(regions: Array, ink: Array) -> None:
    """A highlighted square would pass for a region, if two true ones had the same colour."""
    # Each stack has the lines between rows first, and then those between columns.
    weights = np.stack([_line_weights(ink), _line_weights(ink.transpose(1, 0, 3, 2))])
    is_border = np.stack([grid[:-1] != grid[1:] for grid in (regions, regions.T)])
    thick = np.median(weights[is_border])
    thin = np.median(weights[~is_border])
    inner_lines_are_thin = (weights[~is_border] < 0.75 * thick).mean() > 0.85
    draws_borders = thick > 2 * thin and inner_lines_are_thin
    is_missing = is_border & (weights < thin + (thick - thin) / 5)
    if not draws_borders or not is_missing.any():
        return
    is_between_columns, line, along = np.argwhere(is_missing)[0].tolist()
    if is_between_columns:
        pair = (along, line), (along, line + 1)
    else:
        pair = (line, along), (line + 1, along)
    one, other = (square_name(square, len(regions)) for square in pair)
    raise InputError(
        f"{one} and {other} in the picture differ in colour, but have no border between them"
        " as the other regions do; one may be highlighted"
    )


def _line_weights(ink: Array) -> Array:
    """How much ink lies across the line between each square and the one below it."""
    across = np.concatenate([ink[:-1, :, -LINE_REACH:], ink[1:, :, :LINE_REACH]], axis=2)
    weights: Array = np.median(across.sum(axis=2), axis=2)
    return weights

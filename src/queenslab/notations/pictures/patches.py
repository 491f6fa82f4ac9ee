"""Finds the patches of one colour that could be a board's squares."""

from typing import NamedTuple

import numpy as np

from queenslab.notations.pictures.masks import Array, connected_areas

_SMALLEST_SIDE = 8
_MOST_OBLONG = 1.35
"""The largest ratio of a patch's longer side to its shorter one."""
_LEAST_FILLED = 0.25
"""The least share of its box that a patch fills. A piece may hide most of its square."""
_MOST_PATCHES = 3000
"""Only the largest are kept, which bounds the time for any picture."""


class Patches(NamedTuple):
    """Each array has a row of (x, y) for each patch, in pixels."""

    centres: Array
    sizes: Array


def colour_changes(pixels: Array) -> Array:
    """How much each pixel differs from the next one to the right or below, in any channel."""
    changes = np.zeros(pixels.shape[:2], np.int16)
    for channel in np.moveaxis(pixels, 2, 0):
        levels = channel.astype(np.int16)
        np.maximum(changes[:, :-1], abs(np.diff(levels, axis=1)), out=changes[:, :-1])
        np.maximum(changes[:-1], abs(np.diff(levels, axis=0)), out=changes[:-1])
    return changes


def square_patches(is_flat: Array) -> Patches:
    """The connected areas of this mask that are roughly square, the largest first."""
    runs = connected_areas(is_flat)
    pixel_counts = np.bincount(runs.areas, weights=runs.ends - runs.starts)
    top_left = np.full((len(pixel_counts), 2), max(is_flat.shape))
    bottom_right = np.zeros_like(top_left)
    np.minimum.at(top_left, runs.areas, np.column_stack([runs.starts, runs.rows]))
    np.maximum.at(bottom_right, runs.areas, np.column_stack([runs.ends, runs.rows + 1]))
    sizes = bottom_right - top_left
    shorter, longer = sizes.min(axis=1), sizes.max(axis=1)
    is_square = (shorter >= _SMALLEST_SIDE) & (longer <= _MOST_OBLONG * shorter)
    is_filled = pixel_counts >= _LEAST_FILLED * shorter * longer
    found = np.flatnonzero(is_square & is_filled)
    largest = found[np.argsort(-pixel_counts[found], kind="stable")[:_MOST_PATCHES]]
    # A change is marked on its left or upper pixel, so a patch lacks its last column and row.
    return Patches((top_left + bottom_right + 1)[largest] / 2, sizes[largest] + 1)

"""The connected areas of a mask, which is an array of true and false pixels."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Runs(NamedTuple):
    """A mask as runs of true pixels along its rows. Each array has an entry for each run."""

    rows: Array
    starts: Array
    ends: Array
    areas: Array
    """The number of the connected area that the run belongs to."""


def connected_areas(mask: Array) -> Runs:
    """Pixels are connected through their sides. SciPy has this, but is large and slow to import."""
    padded = np.pad(mask, ((0, 0), (1, 1))).ravel()
    width = mask.shape[1] + 2
    changes = np.flatnonzero(padded[1:] != padded[:-1])
    starts, ends = changes[::2], changes[1::2]
    # Wherever two runs overlap, one of them starts right above or below the other.
    runs, touched = [], []
    for beside in starts - width, starts + width:
        last_before = np.searchsorted(starts, beside, side="right") - 1
        touches = (last_before >= 0) & (beside < ends[last_before])
        runs.append(np.flatnonzero(touches))
        touched.append(last_before[touches])
    areas = components(len(starts), np.concatenate(runs), np.concatenate(touched))
    return Runs(starts // width, starts % width, ends % width, areas)


def components(node_count: int, ones: Array, others: Array) -> Array:
    """The connected component of each node of a graph, numbered in order of appearance.

    The edges join `ones[i]` to `others[i]`. This is union-find on all the edges at once, with
    pointer jumping.
    """
    roots = np.arange(node_count)
    while (roots[ones] != roots[others]).any():
        higher = np.maximum(roots[ones], roots[others])
        lower = np.minimum(roots[ones], roots[others])
        np.minimum.at(roots, higher, lower)
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return np.unique(roots, return_inverse=True)[1]


def areas_touching(mask: Array, seeds: Array) -> Array:
    """The connected areas of the mask that have a pixel in `seeds`, as a mask."""
    numbers = _area_numbers(mask)
    return np.isin(numbers, numbers[mask & seeds])


def large_areas(mask: Array, least_pixels: int) -> Array:
    """The connected areas of the mask that have at least so many pixels, as a mask."""
    numbers = _area_numbers(mask)
    return np.isin(numbers, np.flatnonzero(np.bincount(numbers[mask]) >= least_pixels))


def _area_numbers(mask: Array) -> Array:
    """The number of each pixel's connected area, or -1 for a false pixel."""
    runs = connected_areas(mask)
    numbers = np.full(mask.shape, -1)
    numbers[mask] = np.repeat(runs.areas, runs.ends - runs.starts)
    return numbers


def enclosed_areas(mask: Array) -> Array:
    """The connected areas of the mask that do not reach its edge, as a mask."""
    is_edge = np.ones_like(mask)
    is_edge[1:-1, 1:-1] = False
    return mask & ~areas_touching(mask, is_edge)


def dilated(mask: Array) -> Array:
    """The mask, grown by a pixel in each of the four directions."""
    padded = np.pad(mask, 1)
    grown: Array = (
        mask | padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
    )
    return grown


def bounds(mask: Array) -> tuple[slice, slice]:
    """The rows and the columns of the smallest box round the true pixels."""
    rows, columns = np.nonzero(mask)
    return slice(rows.min(), rows.max() + 1), slice(columns.min(), columns.max() + 1)

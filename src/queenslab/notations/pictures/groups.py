"""Gathers patches of one size that stand side by side, and gives each a column and a row."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PIL import Image

from queenslab.notations.pictures.decoding import shrunk
from queenslab.notations.pictures.masks import Array
from queenslab.notations.pictures.patches import Patches, colour_changes, square_patches

_SEARCHED_PIXELS = 2_200_000
"""A larger picture is shrunk for the search."""
_FLATNESS = 6, 16, 40
"""How much a colour may change within a patch. Faint lines need the first, and JPEG the last."""
_PITCH_PER_SIZE = 1.13
"""Lines between the squares make the step from one to the next more than a patch's size."""
_TOLERANCE = 0.25
"""The share by which a neighbour's size and place may differ from what is expected."""


class Group(NamedTuple):
    """Patches that stand side by side."""

    places: Array
    """The column and the row of each, from any origin."""
    centres: Array

    def only(self, is_kept: Array) -> "Group":
        return Group(self.places[is_kept], self.centres[is_kept])


def find_groups(image: Image.Image) -> Iterator[Group]:
    """The groups that each of several searches finds, so one board may give several."""
    fine = shrunk(image, _SEARCHED_PIXELS)
    coarse = fine.reduce(3)  # Here grain evens out, and blurred lines are sharp.
    for view in fine, coarse:
        scale = round(max(image.size) / max(view.size))
        changes = colour_changes(np.asarray(view))
        for flatness in _FLATNESS:
            centres, sizes = square_patches(changes <= flatness)
            yield from _side_by_side(Patches(scale * centres, scale * sizes))


def _side_by_side(patches: Patches) -> Iterator[Group]:
    """Grows each group from its first patch, by breadth-first search."""
    is_free = np.ones(len(patches.centres), bool)
    for first in range(len(is_free)):
        if not is_free[first]:
            continue
        is_free[first] = False
        places = {first: np.zeros(2, int)}
        queue = [first]
        for patch in queue:
            for neighbour, step in _neighbours(patch, patches, is_free):
                is_free[neighbour] = False
                places[neighbour] = places[patch] + step
                queue.append(neighbour)
        yield Group(np.array(list(places.values())), patches.centres[list(places)])


def _neighbours(patch: int, patches: Patches, is_free: Array) -> Iterator[tuple[int, Array]]:
    """The free patches of the same size in the eight places round this one, each with its step."""
    centres, sizes = patches
    across, down = abs(centres - centres[patch]).T
    near = np.flatnonzero(is_free & (np.maximum(across, down) < 2 * sizes[patch].max()))
    pitches = _PITCH_PER_SIZE * (sizes[near] + sizes[patch]) / 2
    offsets = (centres[near] - centres[patch]) / pitches
    steps = np.rint(offsets).astype(int)
    is_next = (abs(steps).max(axis=1) == 1) & (abs(offsets - steps).max(axis=1) < _TOLERANCE)
    is_same_size = abs(np.log(sizes[near] / sizes[patch])).max(axis=1) < _TOLERANCE
    for index in np.flatnonzero(is_next & is_same_size):
        yield int(near[index]), steps[index]

"""Says whether a mask, cropped to its mark, is a cross, a dot or the letter Q."""

import numpy as np

from queenslab.notations.pictures.masks import Array, bounds, connected_areas, enclosed_areas

_SMALLEST_SIGN = 5
_SMALLEST_LETTER = 9


def is_cross(mark: Array) -> bool:
    """A cross has four arms that run to the corners, with nothing between them."""
    shorter, longer = sorted(mark.shape)
    if shorter < _SMALLEST_SIGN or longer > 1.5 * shorter:
        return False
    edges = mark[0], mark[-1], mark[:, 0], mark[:, -1]
    if any(edge[len(edge) // 2] for edge in edges):
        return False
    height, width = mark.shape
    down, across = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
    off_diagonal = abs(abs(down) - abs(across))
    on_arms = (off_diagonal < 0.12 + 1 / shorter) & (abs(down) < 0.8)
    quarters = [(down * y >= 0) & (across * x >= 0) for y in (-1, 1) for x in (-1, 1)]
    has_arms = all(mark[on_arms & quarter].mean() >= 0.6 for quarter in quarters)
    gaps = [(off_diagonal > 0.65) & (side > 0.65) for side in (down, -down, across, -across)]
    return has_arms and all(mark[gap].mean() < 0.25 for gap in gaps)


def is_dot(mark: Array) -> bool:
    """A dot is a solid disc."""
    shorter, longer = sorted(mark.shape)
    if shorter < _SMALLEST_SIGN or longer > 1.2 * shorter:
        return False
    height, width = mark.shape
    down, across = np.indices(mark.shape) + 0.5
    disc = np.hypot(2 * down / height - 1, 2 * across / width - 1) < 1
    return bool((mark != disc).mean() < 0.08)


def is_letter_q(mark: Array) -> bool:
    """A Q is an oval ring round one hole, with a tail that leaves it at the lower right."""
    height, width = mark.shape
    if width < _SMALLEST_LETTER or not 0.9 * width <= height <= 2 * width:
        return False
    hole = enclosed_areas(~mark)
    if hole.mean() < 0.12 or connected_areas(hole).areas.max() > 0:
        return False
    rows, columns = bounds(hole)
    # The ring's top and left are those of the mark, and the hole is at its centre.
    half_height = (rows.start + rows.stop) / 2
    half_width = (columns.start + columns.stop) / 2
    down, across = np.indices(mark.shape) + 0.5
    radius = np.hypot(down / half_height - 1, across / half_width - 1)
    solid = mark | hole
    is_oval = solid[radius < 0.95].mean() > 0.97 and half_height >= 0.9 * half_width
    tail = solid & (radius > 1.15)
    is_lower_right = (down > 1.5 * half_height) & (across > 0.7 * half_width)
    has_tail = 0.01 < (tail & is_lower_right).sum() / solid.sum() < 0.15
    has_other_parts = (tail & ~is_lower_right).sum() / solid.sum() > 0.004
    if not is_oval or not has_tail or has_other_parts:
        return False
    return bool(across[tail].mean() > 1.15 * half_width)  # A stem straight down is no tail.

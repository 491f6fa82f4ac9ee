"""Whether a mask, cropped to its mark, has the shape of a crown or of a cross."""

import numpy as np

from queenslab.notations.pictures.masks import Array

_SMALLEST_CROWN = 14
_NOTCH = 0.1
"""The least depth of the notch between two points of a crown, as a share of its height."""


def is_cross(mark: Array) -> bool:
    """Four arms that run to the corners, with nothing between them."""
    height, width = mark.shape
    if min(height, width) < 5 or max(height, width) > 1.5 * min(height, width):
        return False
    if any(edge[len(edge) // 2] for edge in (mark[0], mark[-1], mark[:, 0], mark[:, -1])):
        return False
    down, across = np.meshgrid(np.linspace(-1, 1, height), np.linspace(-1, 1, width), indexing="ij")
    off_diagonal = abs(abs(down) - abs(across))
    on_arms = (off_diagonal < 0.12 + 1 / min(height, width)) & (abs(down) < 0.8)
    quarters = [(down * y >= 0) & (across * x >= 0) for y in (-1, 1) for x in (-1, 1)]
    has_arms = all(mark[on_arms & quarter].mean() >= 0.6 for quarter in quarters)
    gaps = [(off_diagonal > 0.65) & (side > 0.65) for side in (down, -down, across, -across)]
    return has_arms and all(mark[gap].mean() < 0.25 for gap in gaps)


def is_crown(mark: Array) -> bool:
    """A symmetric shape on a level base, whose top is a row of points from side to side.

    That is also a chess queen, and no other piece: a rook stands like a tower, a king has two
    round lobes beside its cross, and the rest have a single top.
    """
    height, width = mark.shape
    if min(height, width) < _SMALLEST_CROWN or max(height, width) > 2 * min(height, width):
        return False
    has_level_base = np.ptp(_skyline(mark[::-1])[width * 3 // 10 : width * 7 // 10]) < 0.1
    if not has_level_base or not _is_symmetric(mark) or _is_tower(mark):
        return False
    top = _skyline(_unfanned(mark))
    points = [column for column in _peaks(top) if top[column] > 0.45]
    if len(points) < 3 or points[-1] - points[0] < 0.6 * width:
        return False
    if len(points) > 3:
        *_, second, highest = sorted(top[points])
        return bool(highest - second < 0.15)  # A king's cross stands out more.
    return width >= height and all(_breadth(top, column) < 0.22 * width for column in points)


def _is_tower(mark: Array) -> bool:
    """A crown is wider than it is high, or else wider at its top than at its base."""
    height, width = mark.shape
    top, base = (
        np.ptp(np.nonzero(part)[1]) for part in (mark[: height // 2], mark[-height // 4 :])
    )
    return bool(width < 1.1 * height and top < 1.08 * base)


def _unfanned(mark: Array) -> Array:
    """Stretched towards its base, so that points which lean outwards stand upright."""
    height, width = mark.shape
    wide = np.pad(mark, ((0, 0), (width // 4, width // 4)))
    middle = (wide.shape[1] - 1) / 2
    spread = np.linspace(1, 0.45, height)[:, None]
    columns = np.rint(middle + spread * (np.arange(wide.shape[1]) - middle)).astype(int)
    return np.take_along_axis(wide, columns, axis=1)


def _skyline(mark: Array) -> Array:
    """How high each column reaches, as a share of the mark's height."""
    return np.where(mark.any(axis=0), 1 - mark.argmax(axis=0) / len(mark), 0)


def _is_symmetric(mark: Array) -> bool:
    left, right = _skyline(mark.T), _skyline(mark.T[::-1])
    return bool(np.median(abs(left - right)) < 0.06)


def _peaks(skyline: Array) -> list[int]:
    """The columns of the summits from which it falls by a notch on both sides."""
    peaks, summit, valley = [], None, 0.0
    heights = [*skyline.tolist(), 0.0]
    for column, height in enumerate(heights):
        if summit is None:
            valley = min(valley, height)
            if height >= valley + _NOTCH:
                summit = column
        elif height > heights[summit]:
            summit = column
        elif height <= heights[summit] - _NOTCH:
            peaks.append(summit)
            summit, valley = None, height
    return peaks


def _breadth(skyline: Array, peak: int) -> int:
    """How many columns a peak has, a notch below its summit."""
    lower = np.flatnonzero(skyline <= skyline[peak] - _NOTCH)
    left = lower[lower < peak].max(initial=-1)
    right = lower[lower > peak].min(initial=len(skyline))
    return int(right - left - 1)

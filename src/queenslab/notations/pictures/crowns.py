"""Says whether a mask, cropped to its mark, is a crown or a chess queen.

The tests look at its skyline, which is how high each column reaches, as a share of its height.
"""

import numpy as np

from queenslab.notations.pictures.masks import Array, large_areas

_SMALLEST = 14
"""A mark with fewer pixels on a side is too coarse to be known."""
_SMALLEST_PART = 6
"""Fewer pixels are a speck of noise, which beside a king's cross would pass for a point."""
_NOTCH = 0.1
"""The least depth of the notch between two points of a crown, as a share of its height."""


def is_crown(mark: Array) -> bool:
    """A crown stands upright, and its top is a row of points from side to side.

    That is also the chess queen of most diagrams, and no other piece. A rook stands like a tower,
    a king has two round lobes beside its cross, and the rest have a single top. A queen drawn
    as a statuette is left unknown, since in some sets its outline is that of another set's king.
    """
    if not _stands_upright(mark) or _is_tower(mark):
        return False
    height, width = mark.shape
    skyline = _skyline(_unfanned(large_areas(mark, _SMALLEST_PART)))
    points = [column for column in _peaks(skyline) if skyline[column] > 0.45]
    if len(points) < 3 or points[-1] - points[0] < 0.6 * width:
        return False
    *_, second, highest = sorted(skyline[points])
    if len(points) > 3 and highest - second < 0.15:  # A king's cross stands out more.
        return True
    # A king also has a high top between lower ones, but its lobes are broad.
    return width >= height and all(_breadth(skyline, column) < 0.22 * width for column in points)


def _stands_upright(mark: Array) -> bool:
    """The mark is symmetric, on a level base, and neither tiny nor very oblong."""
    shorter, longer = sorted(mark.shape)
    if shorter < _SMALLEST or longer > 2 * shorter:
        return False
    width = mark.shape[1]
    underside = _skyline(mark[::-1])[width * 3 // 10 : width * 7 // 10]
    left, right = _skyline(mark.T), _skyline(mark.T[::-1])
    return bool(np.ptp(underside) < 0.1 and np.median(abs(left - right)) < 0.06)


def _is_tower(mark: Array) -> bool:
    """A crown is wider than it is high, or else wider at its top than at its base."""
    height, width = mark.shape
    top = np.ptp(np.nonzero(mark[: height // 2])[1])
    base = np.ptp(np.nonzero(mark[-height // 4 :])[1])
    return bool(width < 1.1 * height and top < 1.08 * base)


def _unfanned(mark: Array) -> Array:
    """The mark, stretched towards its base, so that points which lean outwards stand upright."""
    height, width = mark.shape
    wide = np.pad(mark, ((0, 0), (width // 4, width // 4)))
    middle = (wide.shape[1] - 1) / 2
    spread = np.linspace(1, 0.45, height)[:, None]
    columns = np.rint(middle + spread * (np.arange(wide.shape[1]) - middle)).astype(int)
    return np.take_along_axis(wide, columns, axis=1)


def _skyline(mark: Array) -> Array:
    return np.where(mark.any(axis=0), 1 - mark.argmax(axis=0) / len(mark), 0)


def _peaks(skyline: Array) -> list[int]:
    """The columns of the summits from which the skyline falls by a notch on both sides."""
    peaks = []
    summit = None  # While the skyline is in a valley, there is none.
    valley = 0.0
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
            summit = None
            valley = height
    return peaks


def _breadth(skyline: Array, peak: int) -> int:
    """How many columns a peak has, a notch below its summit."""
    lower = np.flatnonzero(skyline <= skyline[peak] - _NOTCH)
    left = lower[lower < peak].max(initial=-1)
    right = lower[lower > peak].min(initial=len(skyline))
    return int(right - left - 1)

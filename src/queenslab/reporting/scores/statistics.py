"""Statistics on plain numbers. An unsolved run's time is infinite, so that none is dropped."""

import math
from collections.abc import Iterable, Iterator, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from queenslab._util.student import Z_95, student_95

RESAMPLES = 2000
MIN_TO_RESAMPLE = 10

Interval = tuple[float, float]


def quantile(values: Iterable[float], share: float) -> float:
    """Linear between neighbours (Hyndman and Fan's type 7), and infinite if either one is."""
    ordered = sorted(values)
    position = share * (len(ordered) - 1)
    low, high = ordered[math.floor(position)], ordered[math.ceil(position)]
    if math.isinf(low) or math.isinf(high):
        return low if math.isinf(low) else high
    return low + (high - low) * (position % 1)


def wilson_interval(hits: float, trials: int) -> Interval:
    """The 95% interval for a share."""
    centre = hits + Z_95**2 / 2
    margin = Z_95 * math.sqrt(hits * (trials - hits) / trials + Z_95**2 / 4)
    scale = trials + Z_95**2
    return max(0.0, (centre - margin) / scale), min(1.0, (centre + margin) / scale)


def student_interval(values: Sequence[float]) -> Interval:
    """The 95% interval for the mean of two or more independent values."""
    margin = stdev(values) / math.sqrt(len(values)) * student_95(len(values) - 1)
    return fmean(values) - margin, fmean(values) + margin


def resampled_totals(rows: Sequence[Sequence[float]]) -> Iterator[NDArray[np.float64]]:
    """The column totals of each bootstrap resample of the rows."""
    table = np.array(rows, dtype=np.float64)
    random = np.random.RandomState(0)  # Unlike Generator, its stream is the same in every NumPy.
    for _ in range(RESAMPLES):
        drawn = random.randint(len(table), size=len(table))
        yield np.bincount(drawn, minlength=len(table)) @ table


def middle_95(values: Sequence[float]) -> Interval:
    return quantile(values, 0.025), quantile(values, 0.975)


def halfway_point(levels: Sequence[int], hits: Sequence[float], trials: Sequence[float]) -> float:
    """The level at which a falling share is one half. Infinite if that is outside the levels."""
    tried = [index for index, count in enumerate(trials) if count]
    shares = _isotonic_regression([(hits[index], trials[index]) for index in tried])
    points = [(levels[index], share) for index, share in zip(tried, shares, strict=True)]
    if exact := [level for level, share in points if share == 0.5]:
        return (exact[0] + exact[-1]) / 2
    above = [(level, share) for level, share in points if share > 0.5]
    below = [(level, share) for level, share in points if share < 0.5]
    if not above:
        return -math.inf
    if not below:
        return math.inf
    left, high = above[-1]
    right, low = below[0]
    return left + (right - left) * (high - 0.5) / (high - low)


class _Pool(NamedTuple):
    """Neighbouring levels that are given one share."""

    hits: float
    trials: float
    levels: int

    @property
    def share(self) -> float:
        return self.hits / self.trials

    def joined(self, other: "_Pool") -> "_Pool":
        return _Pool(self.hits + other.hits, self.trials + other.trials, self.levels + other.levels)


def _isotonic_regression(counts: Sequence[tuple[float, float]]) -> list[float]:
    """The closest shares that never rise, by the pool-adjacent-violators algorithm."""
    pools: list[_Pool] = []
    for hits, trials in counts:
        pool = _Pool(hits, trials, levels=1)
        while pools and pools[-1].share < pool.share:
            pool = pool.joined(pools.pop())
        pools.append(pool)
    return [pool.share for pool in pools for _ in range(pool.levels)]

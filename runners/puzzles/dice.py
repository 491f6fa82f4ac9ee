"""Seeded choices that are the same on every Python version.

Python promises a stable sequence only for `Random.random`, not for `shuffle` or `randrange`.
"""

from collections.abc import Iterable
from random import Random
from typing import TypeVar

from queenslab.errors import InputError
from queenslab.models.jobs import MAX_SEED

_T = TypeVar("_T")


class Dice:
    def __init__(self, seed: int) -> None:
        require_between("the seed", seed, 0, MAX_SEED)
        self.fraction = Random(seed).random

    def seed(self) -> int:
        """A seed for other dice."""
        return int(self.fraction() * MAX_SEED)

    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        return sorted(items, key=lambda _: self.fraction())


def require_between(what: str, value: int, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise InputError(f"{what} must be a whole number from {low} to {high:,}, not {value!r}")

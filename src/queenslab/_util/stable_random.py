"""Seeded choices that are the same on every Python version.

Python promises a stable sequence only for `Random.random`, not for `shuffle` or `randrange`.
"""

from collections.abc import Iterable
from random import Random
from typing import TypeVar

from queenslab.errors import require_between

MAX_SEED = 2**31 - 1

_T = TypeVar("_T")


class StableRandom:
    def __init__(self, seed: int) -> None:
        require_between("the seed", seed, 0, MAX_SEED)
        self.fraction = Random(seed).random

    def seed(self) -> int:
        """A seed for another generator."""
        return int(self.fraction() * MAX_SEED)

    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        return sorted(items, key=lambda _: self.fraction())

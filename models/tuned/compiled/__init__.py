"""What the compiled models share."""

from collections.abc import Callable

on_compiling: list[Callable[[str], None]] = []
"""Each is told the name of a kernel that is not in the cache, before Numba is imported."""

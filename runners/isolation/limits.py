"""The time and memory that one run may use."""

import math
from dataclasses import dataclass
from numbers import Real

from queenslab.errors import InputError


@dataclass(frozen=True)
class Limits:
    seconds: float | None = None
    """For building and solving. Imports and compiling are not counted."""
    memory_mb: float | None = None
    """Resident memory of the whole child process, in units of 2**20 bytes."""

    def __post_init__(self) -> None:
        for name, value in ("time", self.seconds), ("memory", self.memory_mb):
            if value is not None and not (isinstance(value, Real) and 0 < value < math.inf):
                raise InputError(f"the {name} limit must be a positive number, not {value!r}")

    def describe(self) -> str:
        seconds = f"{self.seconds:.10g} s" if self.seconds else "no time limit"
        memory = f"{self.memory_mb:,.10g} MB" if self.memory_mb else "no memory limit"
        return f"{seconds} and {memory}"


NO_LIMITS = Limits()

"""How many squares naive row-order search tries before its first solution (OEIS A140450)."""

from dataclasses import dataclass
from typing import Any

from queenslab.core.answers import Result, Task
from queenslab.runners.solving import answer, prepare
from queenslab.runners.tasks.job import Job

_PLAIN_PYTHON_SIZE = 17  # Up to here, plain Python ends before a compiled search has loaded.


@dataclass(frozen=True)
class Placements:
    placements: int | None
    """Squares tried, attacked or not. None if the time limit came first."""
    search: Result
    """The search for the first solution that was counted."""

    def to_json(self) -> dict[str, Any]:
        return self.search.to_json() | {"placements": self.placements}


def search_job(n: int, time_limit: float | None = None) -> Job:
    """The row-order search for this size. Raises UnsupportedError if none takes it."""
    model = "backtrack" if n <= _PLAIN_PYTHON_SIZE else "bitmask"
    return prepare(n, Task.FIRST, {"model": model, "time_limit": time_limit})


def placements(n: int, *, time_limit: float | None = None) -> Placements:
    """Count by running the search. Without a solution, all of the search counts."""
    search = answer(search_job(n, time_limit))
    if not search.answered:
        return Placements(None, search)
    # The start and each queen placed open a row. Where that fails, all n squares were tried.
    rows_opened = 1 + search.effort["placements"]
    if search.solution is None:
        return Placements(n * rows_opened, search)
    failed = rows_opened - (n + 1)
    return Placements(n * failed + sum(column + 1 for column in search.solution), search)

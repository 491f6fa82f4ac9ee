"""What a model's run amounts to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from queenslab._util.codec import json_object
from queenslab._util.text import duration, html_table, picture, short_repr
from queenslab.core.puzzle import Puzzle, Solution


class Task(StrEnum):
    SOLVE = "solve"
    FIRST = "first"
    COUNT = "count"
    LIST = "list"


class Status(StrEnum):
    """What is known of the puzzle. A limit, a crash or a search that gives up is unknown."""

    SOLVED = "solved"
    IMPOSSIBLE = "impossible"
    UNKNOWN = "unknown"


class Outcome(StrEnum):
    """How the run ended, apart from whether its answer was right."""

    FINISHED = "finished"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    ERROR = "error"
    UNSUPPORTED = "unsupported"


@dataclass(frozen=True)
class Seconds:
    """Wall time to build and to solve, and CPU time of both. Imports and compiling are in none."""

    build: float = 0.0
    solve: float = 0.0
    cpu: float = 0.0

    @property
    def total(self) -> float:
        return self.build + self.solve


@dataclass(frozen=True)
class Result:
    """One model's answer to one task. Fields that the task does not produce are None."""

    puzzle: Puzzle
    task: Task
    model: str
    """The model that answered, with its options. For `auto`, the one that it chose."""
    outcome: Outcome = Outcome.FINISHED
    status: Status = Status.UNKNOWN
    solution: Solution | None = None
    """A tuple; past 100,000 rows, a compact `array.array`."""
    count: int | None = None
    """The exact number of solutions, or of classes for a fundamental count."""
    at_least: int | None = None
    """How many had been found when a count was cut short."""
    classes: Mapping[int, int] | None = None
    """For a fundamental count, the number of classes of each size."""
    reason: str | None = None
    """Why the answer is unknown, or impossible at a glance."""
    seconds: Seconds = Seconds()
    peak_memory_mb: float | None = None
    effort: Mapping[str, int] = field(default_factory=dict)
    """The library's own counters, such as conflicts or nodes."""
    size: Mapping[str, int] = field(default_factory=dict)
    """The size of the built model, such as variables and clauses."""
    reduced: bool = True
    """Whether the model got the reduced puzzle. A `solutions` function gets it as it was given."""
    model_version: str | None = None
    """As the model states it, such as that of the program that it runs."""

    __repr__ = short_repr

    def _repr_html_(self) -> str | None:
        """An answer without a picture, in a line."""
        if self._repr_svg_():
            return None
        found = self.status if self.count is None else f"{self.count:,}"
        title = f"{self.task} {self.puzzle.describe()}: {found}"
        notes = [self.reason, f"by {self.model} in {duration(self.seconds.total)}"]
        return html_table(title, (), (), filter(None, notes))

    @property
    def answered(self) -> bool:
        return self.outcome is Outcome.FINISHED and self.status is not Status.UNKNOWN

    def _repr_svg_(self) -> str | None:
        return None if self.solution is None else picture(self)

    def to_json(self) -> dict[str, Any]:
        """Everything but the puzzle, as plain lists and numbers."""
        answer = ["solution" if self.task in (Task.SOLVE, Task.FIRST) else "count"]
        answer += [name for name in ("at_least", "classes") if getattr(self, name) is not None]
        return {
            "n": self.puzzle.n,
            **json_object(self, "task", "model", "outcome", "status", *answer, "reason"),
            **json_object(self, "seconds", "peak_memory_mb", "effort", "size"),
            **json_object(self, "reduced", "model_version"),
        }

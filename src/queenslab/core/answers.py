"""What a model's run amounts to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import StrEnum
from typing import Any, ClassVar, Literal

from queenslab._util.codec import Plain, json_object
from queenslab._util.text import duration, html_table, picture
from queenslab.core.puzzle import Columns, Puzzle

ClockCovers = Literal["calls", "process"]


class Task(StrEnum):
    """The names of the tasks. runners/tasks/ has what each one does."""

    answer_field: str
    """Which of an answer's fields the task fills in."""

    SOLVE = "solve", "solution"
    FIRST = "first", "solution"
    COUNT = "count", "count"
    LIST = "list", "count"
    BEST = "best", "solution"

    def __new__(cls, name: str, answer_field: str = "") -> "Task":
        task = str.__new__(cls, name)
        task._value_, task.answer_field = name, answer_field
        return task

    @property
    def optimizes(self) -> bool:
        """Whether the task minimises or maximises the puzzle's weights."""
        return self is Task.BEST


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
    SKIPPED = "skipped"
    """In a campaign: not run, because the model had hit its limit on a smaller board."""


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
class Dispute(Plain):
    """Something wrong, the models that it concerns, and a board that proves it if one does."""

    models: tuple[str, ...]
    message: str
    board: Columns | None = None


@dataclass(frozen=True, kw_only=True, slots=True)
class Answer(Plain):
    """One model's answer to one task. Fields that the task does not produce are None.

    A `Result` adds the puzzle, and a `Record` adds where and when the run was made.
    """

    task: Task
    model: str
    """With its options."""
    outcome: Outcome = Outcome.FINISHED
    status: Status = Status.UNKNOWN
    solution: Columns | None = None
    """Past 100,000 rows, a compact `array.array` in place of the tuple."""
    count: int | None = None
    """The exact number of solutions, or of classes if `fundamental`."""
    at_least: int | None = None
    """How many had been found when a count was cut short."""
    classes: Mapping[int, int] | None = None
    """For a fundamental count, the number of classes of each size."""
    cost: int | None = None
    """For `best`, the total weight of `solution`, which under a limit is the best so far."""
    bound: int | None = None
    """No solution is better than this."""
    optimal: bool | None = None
    maximize: bool | None = None
    improvements: tuple[tuple[float, int], ...] | None = None
    """When each better board was found, in seconds, and its cost."""
    reason: str | None = None
    """Why the answer is unknown, or impossible at a glance."""
    seconds: Seconds = Seconds()
    clock: ClockCovers = "calls"
    """What `seconds` covers: the calls to the model, or a whole process with its start-up."""
    peak_memory_mb: float | None = None
    effort: Mapping[str, int] = field(default_factory=dict)
    """The library's own counters, such as conflicts or nodes."""
    size: Mapping[str, int] = field(default_factory=dict)
    """The size of the built model, such as variables and clauses."""
    reduced: bool = True
    """Whether the model got the reduced puzzle. An ordinary program gets it as it was given."""
    model_version: str | None = None
    """As the model states it, such as that of the program that it runs."""
    note: str | None = None
    """What is amiss with the user's model, though it does not change the answer."""
    fundamental: bool = False
    not_installed: bool = False
    """Whether the run was unsupported only because the machine lacks the model."""
    answered_by: str | None = None
    """The model with its formulation, where that is another than its name's own. In a comparison,
    where `model` is the name asked for, it is always set, and has the model that `auto` chose."""
    claimed: bool = False
    """Whether the model is the user's. That there is no other or better board is then its word."""
    faults: tuple[Dispute, ...] = ()
    """In a comparison, what the checker and the published values hold against this answer."""
    digest: str | None = None
    """In a comparison, equal for equal lists of solutions in any order, or equal large boards."""

    @property
    def answered(self) -> bool:
        """Whether there is an answer, right or wrong."""
        return self.outcome is Outcome.FINISHED and self.status is not Status.UNKNOWN


OF_BEST = {"cost", "bound", "optimal", "maximize", "improvements"}
"""The fields that only the task `best` fills in."""


def short_answer(answer: Answer) -> str:
    if answer.cost is not None and answer.optimal:
        return f"cost {answer.cost:,}"
    if answer.cost is not None:
        return f"cost {answer.cost:,} so far, bound {answer.bound:,}"
    return answer.status.value if answer.count is None else f"{answer.count:,}"


def answer_fields(answer: Answer, **changes: Any) -> dict[str, Any]:
    """The fields that all answers have, from which to make another kind of answer."""
    return {each.name: getattr(answer, each.name) for each in fields(Answer)} | changes


@dataclass(frozen=True, kw_only=True)
class Result(Answer):
    """An answer with its puzzle. For `auto`, `model` is the one that it chose."""

    puzzle: Puzzle

    _not_in_json: ClassVar[tuple[str, ...]] = (
        *("puzzle", "answered", "fundamental", "not_installed"),
        *("faults", "digest"),
    )

    def _repr_html_(self) -> str | None:
        """An answer without a picture, in a line."""
        if self._repr_svg_():
            return None
        title = f"{self.task} {self.puzzle.describe()}: {short_answer(self)}"
        by = f"{'claimed by' if self.claimed else 'by'} {self.answered_by or self.model}"
        notes = [self.reason, f"{by} in {duration(self.seconds.total)}"]
        return html_table(title, (), (), filter(None, notes))

    def _repr_svg_(self) -> str | None:
        return None if self.solution is None else picture(self)

    def to_json(self) -> dict[str, Any]:
        """Everything but the puzzle, as plain lists and numbers."""
        known = {"n": self.puzzle.n, **json_object(self)}
        # These are left out if they are None, and the other fields are then null.
        unasked = {"solution", "count", "at_least", "classes", "note", "answered_by"}
        unasked -= {self.task.answer_field}
        if self.optimal is None:
            unasked |= OF_BEST
        return {k: value for k, value in known.items() if value is not None or k not in unasked}


class Run(Result):
    """One model's timed and checked run in a comparison. `model` is the name asked for."""

    _not_in_json = "puzzle", "answered", "fundamental", "not_installed", "result"

    @property
    def result(self) -> Result:
        """The answer, under the name of the model that gave it."""
        model = self.answered_by or self.model
        return Result(**answer_fields(self, model=model), puzzle=self.puzzle)

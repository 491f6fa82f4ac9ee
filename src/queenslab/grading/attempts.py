"""What a model did with each puzzle."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from queenslab._util.text import printable
from queenslab.checking.board import is_solution
from queenslab.core.answers import Outcome
from queenslab.core.puzzle import Columns, Puzzle
from queenslab.grading.exam import MAX_LISTED_ROWS, expected, is_listed
from queenslab.grading.findings import MAX_QUOTED, Finding
from queenslab.grading.worker import Misformatted, Model, Reused, Running, call_solutions
from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.events import Ending, Phase
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.isolation.watch import watch
from queenslab.runners.loading.driver import Found


@dataclass
class Attempt:
    """One call of `solutions`."""

    puzzle: Puzzle
    boards: list[Columns] = field(default_factory=list)
    incidents: list[Finding] = field(default_factory=list)
    """Exceptions, prints and broken limits."""
    reused: Reused | None = None
    misformatted: Misformatted | None = None
    is_last: bool = False

    @property
    def limit(self) -> int:
        """How many boards are taken. For a listed puzzle, far more than it has."""
        if not is_listed(self.puzzle):
            return 1
        return max(500 if self.puzzle.n <= MAX_LISTED_ROWS else 20, 2 * len(expected(self.puzzle)))

    @property
    def overflowed(self) -> bool:
        return len(self.boards) >= self.limit > 1

    @property
    def finished(self) -> bool:
        return not self.overflowed and not any(each.fails for each in self.incidents)

    @cached_property
    def invalid(self) -> list[Columns]:
        return [each for each in dict.fromkeys(self.boards) if not is_solution(self.puzzle, each)]

    @cached_property
    def missing(self) -> list[Columns]:
        """A call that was cut short might yet have found them all."""
        if not (self.finished and is_listed(self.puzzle)):
            return []
        return sorted(set(expected(self.puzzle)) - set(self.boards))

    @property
    def found_none(self) -> bool:
        """Where one solution was asked for."""
        return self.finished and not self.boards and not is_listed(self.puzzle)

    @cached_property
    def repeated(self) -> list[Columns]:
        counts = Counter(self.boards)
        return [each for each in counts if counts[each] > 1 and is_solution(self.puzzle, each)]

    @property
    def is_right(self) -> bool:
        changed = self.reused and self.reused.changed
        wrong = self.invalid or self.missing or self.found_none or self.repeated
        return self.finished and not (wrong or changed)


Attempts = Sequence[Attempt]


def attempt_all(model: Model, puzzles: Sequence[Puzzle], limits: Limits) -> list[Attempt]:
    """Try the puzzles in one child process, until they end or there is no point in more."""
    child = Child(foreign=True)
    attempts: list[Attempt] = []
    try:
        for puzzle in puzzles:
            attempts.append(_attempt(child, model, puzzle, limits))
            if attempts[-1].is_last:
                break
    finally:
        child.kill()
    return attempts


def _attempt(child: Child, model: Model, puzzle: Puzzle, limits: Limits) -> Attempt:
    attempt = Attempt(puzzle)
    called_on, line = None, None
    for event in watch(child, partial(call_solutions, model, puzzle, attempt.limit), limits):
        if isinstance(event, Found):
            attempt.boards.append(tuple(event.board))
        elif isinstance(event, Reused):
            attempt.reused = event
        elif isinstance(event, Misformatted):
            attempt.misformatted = event
        elif isinstance(event, Running):
            line = event.line
        elif isinstance(event, Finding):
            attempt.incidents.append(replace(event, puzzle=called_on))
        elif event == Phase("solve"):  # The file has loaded.
            called_on, line = puzzle, None
        elif isinstance(event, Ending) and event.outcome is not Outcome.FINISHED:
            attempt.incidents.append(_cut_short(event, called_on, line))
            attempt.is_last = True
    attempt.is_last |= called_on is None or attempt.overflowed
    return attempt


def _cut_short(ending: Ending, puzzle: Puzzle | None, line: int | None) -> Finding:
    reason = printable(ending.reason or "", MAX_QUOTED)
    if ending.outcome is Outcome.TIMEOUT:
        words = f"it {reason}: an endless loop, or a very slow search"
        if puzzle and not is_listed(puzzle):
            words += ". Only the first board is taken here, so hand over each as it is found"
        elif puzzle:
            words += f". Every solution is asked for here ({len(expected(puzzle)):,})"
        return Finding("timeout", words, puzzle, line=line)
    if ending.outcome is Outcome.MEMORY:
        return Finding("memory", f"it {reason}", puzzle, line=line)
    return Finding("crash", reason, puzzle)

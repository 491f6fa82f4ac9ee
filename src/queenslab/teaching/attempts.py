"""The puzzles that a model file must answer, and what it did with each."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from itertools import permutations
from pathlib import Path

from queenslab.checker import is_solution
from queenslab.puzzle import Columns, Puzzle, Square
from queenslab.results import Outcome
from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.events import Ending, Phase
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.isolation.watch import watch
from queenslab.runners.tasks.jobs import Found
from queenslab.teaching.findings import MAX_QUOTED, Finding
from queenslab.teaching.grading_worker import Reused, Running, call_solutions
from queenslab.text import printable

LARGEST_SIZE = 8
MAX_BOARDS = 500
"""Far more than any of the puzzles has. Larger ones would only take longer, so grading stops."""


@cache
def grading_puzzles() -> tuple[Puzzle, ...]:
    """Smallest first, so that the first to fail is the smallest counterexample."""
    found = (Puzzle(n, givens) for n in range(1, LARGEST_SIZE + 1) for givens in _givens(n))
    return tuple(sorted(dict.fromkeys(found), key=lambda puzzle: (puzzle.n, len(puzzle.queens))))


def _givens(n: int) -> Iterator[list[Square]]:
    yield []
    yield [(0, 0)]
    if n < 4:
        return
    board = list(enumerate(_all_solutions(n)[len(_all_solutions(n)) // 3]))
    yield from ([board[row]] for row in (0, n // 2, n - 1))
    yield [board[1], board[-1]]
    yield [(0, 0), (1, 2)]  # At peace, yet on most boards with no completion.
    yield [(1, 1), (n - 1, 1)]
    yield [(0, 1), (2, 3)]
    yield board[1:]
    yield board


@cache
def _all_solutions(n: int) -> list[Columns]:
    """By brute force and the checker, so that no model vouches for another."""
    empty = Puzzle(n)
    return [board for board in permutations(range(n)) if is_solution(empty, board)]


def expected(puzzle: Puzzle) -> list[Columns]:
    return [board for board in _all_solutions(puzzle.n) if is_solution(puzzle, board)]


@dataclass
class Attempt:
    """One call of `solutions`."""

    puzzle: Puzzle
    boards: list[Columns] = field(default_factory=list)
    incidents: list[Finding] = field(default_factory=list)
    """Exceptions, prints and broken limits."""
    reused: Reused | None = None
    is_last: bool = False

    @property
    def finished(self) -> bool:
        return len(self.boards) < MAX_BOARDS and not any(each.fails for each in self.incidents)

    @cached_property
    def invalid(self) -> list[Columns]:
        return [each for each in dict.fromkeys(self.boards) if not is_solution(self.puzzle, each)]

    @cached_property
    def missing(self) -> list[Columns]:
        """A call that was cut short might yet have found them all."""
        return sorted(set(expected(self.puzzle)) - set(self.boards)) if self.finished else []

    @cached_property
    def repeated(self) -> list[Columns]:
        counts = Counter(self.boards)
        return [each for each in counts if counts[each] > 1 and each not in self.invalid]

    @property
    def is_right(self) -> bool:
        changed = self.reused and self.reused.changed
        return self.finished and not (self.invalid or self.missing or self.repeated or changed)


def attempt_all(path: Path, limits: Limits) -> list[Attempt]:
    """Try the puzzles in one child process, until they end or there is no point in more."""
    child, file = Child(foreign=True), str(path.resolve())
    attempts: list[Attempt] = []
    try:
        for puzzle in grading_puzzles():
            attempts.append(_attempt(child, file, puzzle, limits))
            if attempts[-1].is_last:
                break
    finally:
        child.kill()
    return attempts


def _attempt(child: Child, file: str, puzzle: Puzzle, limits: Limits) -> Attempt:
    attempt = Attempt(puzzle)
    called_on, line = None, None
    for event in watch(child, partial(call_solutions, file, puzzle, MAX_BOARDS), limits):
        if isinstance(event, Found):
            attempt.boards.append(tuple(event.board))
        elif isinstance(event, Reused):
            attempt.reused = event
        elif isinstance(event, Running):
            line = event.line
        elif isinstance(event, Finding):
            attempt.incidents.append(replace(event, puzzle=called_on))
        elif event == Phase("solve"):  # The file has loaded.
            called_on, line = puzzle, None
        elif isinstance(event, Ending) and event.outcome is not Outcome.FINISHED:
            attempt.incidents.append(_cut_short(event, called_on, line))
            attempt.is_last = True
    attempt.is_last |= called_on is None or len(attempt.boards) >= MAX_BOARDS
    return attempt


def _cut_short(ending: Ending, puzzle: Puzzle | None, line: int | None) -> Finding:
    reason = printable(ending.reason or "", MAX_QUOTED)
    if ending.outcome is Outcome.TIMEOUT:
        words = f"it {reason}: an endless loop, or a very slow search"
        return Finding("timeout", words, puzzle, line=line)
    if ending.outcome is Outcome.MEMORY:
        return Finding("memory", f"it {reason}", puzzle, line=line)
    return Finding("crash", reason, puzzle)

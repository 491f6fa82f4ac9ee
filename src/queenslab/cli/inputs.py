"""Turns arguments and options into puzzles and jobs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from queenslab import notations  # Its reader of texts is loaded only if it is used.
from queenslab.cli import options
from queenslab.cli.colouring import show_if_from_picture
from queenslab.core.answers import Task
from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError
from queenslab.notations import Choices, as_puzzle, name_of
from queenslab.runners.solving import Options, prepare
from queenslab.runners.tasks.job import Job

MAX_RANGE = 10_000
_SIZE = r"\s*([+-]?\d{1,30}(?:[,_]\d{3}){0,9})\s*"


@dataclass(frozen=True)
class PuzzleOptions:
    """The options that say how to read a puzzle, and what to add to it."""

    queens: options.GivenQueens = None
    blocked: options.Blocked = None
    diagonals: options.Diagonals = None
    size: options.Size = None
    base: options.Base = None
    by_column: options.ByColumn = False
    mark: options.Mark = None
    rules: options.RuleName = None
    weights: options.Weights = None

    @property
    def choices(self) -> Choices:
        return Choices(
            n=self.size,
            base=self.base,
            by_column=self.by_column,
            diagonals=self.diagonals,
            mark=self.mark,
            rules=self.rules,
        )

    def refuse_without_puzzle(self, needed: str = "a PUZZLE, such as a board size") -> None:
        """Call this when a command was given no puzzle, so that no option is silently ignored."""
        defaults = vars(PuzzleOptions())
        for name, value in vars(self).items():
            if value != defaults[name] and name != "base":  # --base also numbers the output.
                raise InputError(f"--{name.replace('_', '-')} needs {needed}")

    def one(self, argument: str) -> Puzzle:
        if is_range(argument):
            raise InputError(f"this command takes one puzzle, not the range {argument}")
        return self.many(argument)[0]

    def many(self, argument: str) -> list[Puzzle]:
        """One puzzle, or one for each size in a range."""
        puzzles = self._empty_boards(argument) or [notations.read_puzzle(argument, **self.choices)]
        show_if_from_picture(name_of(argument), puzzles[0])
        return list(map(self.with_additions, puzzles))

    def by_place(self, argument: str) -> Mapping[str, Puzzle | InputError]:
        """As `read_puzzles`, for sizes too. Nothing is added to the puzzles."""
        if empty := self._empty_boards(argument):
            return {f"n={each.n}": each for each in empty}
        found = notations.read_puzzles(argument, **self.choices)
        for place, puzzle in found.items():
            if isinstance(puzzle, Puzzle):
                show_if_from_picture(place, puzzle)
        return found

    def _empty_boards(self, argument: str) -> list[Puzzle]:
        found = sizes(argument) or ()
        if found and self.diagonals is not None:
            raise InputError("--diagonals goes with a CSPLib diagonals file, not a board size")
        if found and self.size is not None and list(found) != [self.size]:
            raise InputError(f"the size is given as {argument}, and as --size {self.size}")
        return [as_puzzle(n, rules=self.rules) for n in found]

    def squares(
        self, option: str, text: str | None, n: int, *, in_order: bool = False
    ) -> tuple[Square, ...]:
        read = notations.squares_as_written if in_order else notations.parse_squares
        try:
            return read(text or "", n, self.base, self.by_column)
        except InputError as error:
            raise InputError(f"{option}: {error}") from None

    def marks(self, option: str, text: str | None, puzzle: Puzzle) -> tuple[Square, ...] | None:
        """A player's moves or crosses, in the order of play."""
        return None if text is None else self.squares(option, text, puzzle.n, in_order=True)

    def with_additions(self, puzzle: Puzzle) -> Puzzle:
        puzzle = notations.read_weights(self.weights, puzzle) if self.weights else puzzle
        if not (self.queens or self.blocked):
            return puzzle
        queens = self.squares("--queens", self.queens, puzzle.n)
        return puzzle.adding(queens, self.squares("--blocked", self.blocked, puzzle.n))


@dataclass(frozen=True)
class SearchOptions:
    """The options that say who searches, and within what limits."""

    model: options.Model = "auto"
    time_limit: options.TimeLimit = None
    memory_limit: options.MemoryLimit = None
    threads: options.Threads = None
    seed: options.Seed = 0

    def prepare(self, puzzle: Puzzle, task: Task, **more: Any) -> Job:
        chosen = Options(**vars(self))  # type: ignore[typeddict-item]
        return prepare(puzzle, task, chosen, **more)


def is_range(argument: str) -> bool:
    return re.fullmatch(rf"{_SIZE}\.\.{_SIZE}", argument) is not None


def sizes(argument: str) -> range | None:
    """The sizes that `8` or `4..12` stands for. None for anything else, such as a file's name."""
    match = re.fullmatch(rf"{_SIZE}(?:\.\.{_SIZE})?", argument)
    if match is None:
        return None
    low = _size(match[1])
    high = _size(match[2]) if match[2] else low
    if low > high:
        raise InputError(f"the range {argument} runs backwards; write {high}..{low}")
    if high - low >= MAX_RANGE:
        raise InputError(f"the range {argument} has more than {MAX_RANGE:,} sizes")
    return range(low, high + 1)


def _size(text: str) -> int:
    """Read a size such as 8 or 1,000. `Puzzle` refuses one that is out of range."""
    return Puzzle(int(re.sub("[,_]", "", text))).n

"""What a model did with one question of the exam, and whether that was right."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from queenslab.checking.board import cost_of, is_solution
from queenslab.core.answers import Task
from queenslab.core.puzzle import Columns, Puzzle
from queenslab.grading.events import Reused
from queenslab.grading.exam import Question
from queenslab.grading.findings import Finding


@dataclass
class Attempt:
    question: Question
    boards: list[Columns] = field(default_factory=list)
    count: int | None = None
    incidents: list[Finding] = field(default_factory=list)
    """Exceptions, refusals and broken limits."""
    reused: Reused | None = None
    call: str | None = None
    """How the program was run, as its author would write it."""
    is_process: bool = False
    """Whether the program ran as a process, and was not called as a function."""
    written_size: int | None = None
    """The size in the program's source, if that is where it was given another."""
    reads_more: bool = False
    """Whether the program reads other numbers than the size."""
    printed_instead: str | None = None
    """Its output, if it gave no board and no count and did not say that there is none."""

    def add(self, incident: Finding) -> None:
        self.incidents.append(replace(incident, call=self.call))

    @property
    def puzzle(self) -> Puzzle:
        return self.question.puzzle

    @property
    def max_boards(self) -> int:
        """How many boards are taken: far more than there are."""
        return max(500, 2 * (self.question.count or 0))

    @property
    def overflowed(self) -> bool:
        return len(self.boards) >= self.max_boards

    @property
    def finished(self) -> bool:
        return not self.overflowed and not any(each.fails for each in self.incidents)

    @property
    def lists_all(self) -> bool:
        """Whether the boards that it gave stand for every solution, and those are known."""
        counts_its_boards = bool(self.boards) and len(self.boards) == self.count
        is_asked = self.question.task is Task.LIST or counts_its_boards
        return is_asked and self.question.boards is not None

    @cached_property
    def invalid(self) -> list[Columns]:
        distinct = dict.fromkeys(self.boards)
        if self.question.boards is None:
            return [board for board in distinct if not is_solution(self.puzzle, board)]
        solutions = set(self.question.boards)
        return [board for board in distinct if board not in solutions]

    @cached_property
    def missing(self) -> list[Columns]:
        if not self.finished:
            return []  # A call that was cut short might yet have found them all.
        return sorted(set(self._required_boards()) - set(self.boards))

    def _required_boards(self) -> Sequence[Columns]:
        """For `solve` and `best`, our solution stands for any that the model should have found."""
        question = self.question
        if self.lists_all:
            return question.boards or []
        if question.solution and (question.task is Task.FIRST or self._lacks_a_good_enough_board()):
            return [question.solution]
        return []

    def _lacks_a_good_enough_board(self) -> bool:
        task, right = self.question.task, self.question.solution
        if task is Task.BEST and right and self.boards and not self.invalid:
            return cost_of(self.puzzle, self.boards[-1]) > cost_of(self.puzzle, right)
        return task in (Task.SOLVE, Task.BEST) and not self.boards

    @cached_property
    def repeated(self) -> list[Columns]:
        invalid = set(self.invalid)
        return [x for x, times in Counter(self.boards).items() if times > 1 and x not in invalid]

    @property
    def miscounts(self) -> bool:
        is_asked = self.question.task is Task.COUNT and self.finished
        return is_asked and self.count != self.question.count

    @property
    def is_wrong(self) -> bool:
        changed = self.reused and self.reused.changed
        return bool(self.invalid or self.missing or self.repeated or self.miscounts or changed)

    @property
    def is_right(self) -> bool:
        return self.finished and not self.is_wrong

    @property
    def has_syntax_error(self) -> bool:
        return any(each.kind == "syntax" for each in self.incidents)

    @property
    def gave_up(self) -> bool:
        """Whether it ended without a board, where there is one, and nothing else is wrong."""
        kinds = {each.kind for each in self.incidents if each.fails}
        return not self.boards and not self.is_right and kinds <= {"gave-up"}


Attempts = Sequence[Attempt]

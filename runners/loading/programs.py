"""Drives an ordinary program: a function, by calling.py, or a process, by processes.py."""

from collections.abc import Sequence, Sized
from typing import Any, NamedTuple, Protocol

from queenslab._util.text import counted, printable
from queenslab.core.puzzle import Puzzle
from queenslab.errors import UnsupportedError, WrongAnswerError
from queenslab.models.contract import GaveUp, Settings, Units, Visit
from queenslab.models.reduced import Reduced
from queenslab.runners.isolation.events import Phase
from queenslab.runners.loading.clock import Clock
from queenslab.runners.loading.driver import AsGivenDriver, Noted, Timed
from queenslab.runners.loading.importing import PythonFile, blaming
from queenslab.runners.loading.replies import NotUnderstood, Reply, Wanted, columns_of
from queenslab.runners.loading.spec import Spec


class OnlyEmptyBoards(UnsupportedError):
    def __init__(self) -> None:
        super().__init__("the program takes only the size, so only empty boards")


class OtherTask(UnsupportedError):
    """The program answers, but not what was asked."""

    def __init__(self, gives: Wanted, wanted: Wanted) -> None:
        words = "one board" if gives is Wanted.ONE else gives.value
        super().__init__(f"the program gives {words}, and not {wanted.value}")
        self.gives = gives


class WrongTotal(WrongAnswerError):
    """The program prints more boards than it says there are."""


class Called(NamedTuple):
    """The program is about to be run like this, as its author would write it."""

    call: str
    written_size: int | None = None
    """The size in its source, if that is where it is told the size."""
    reads_more: bool = False
    """Whether its source reads other numbers than the size, which it is not given."""


class Silent(NamedTuple):
    """The program gave no board and no count, and that was taken to mean "no solution"."""

    printed: str


class Program(Protocol):
    """One way to run a user's code, which is told a puzzle and replies."""

    timed: Timed

    def called(self, puzzle: Puzzle) -> Called: ...

    def optimizes(self, puzzle: Puzzle) -> bool:
        """Whether it is told the weights, and so has only to give the cheapest board."""

    def run(self, puzzle: Puzzle, wanted: Wanted, seed: int) -> Reply: ...

    def sample(self, puzzle: Puzzle, wanted: Wanted) -> Reply | None:
        """Off the clock, its reply for `solvable_like` the puzzle, or None if it fails there."""


def solvable_like(puzzle: Puzzle) -> Puzzle:
    """A small empty board that has several solutions under the puzzle's rules."""
    return Puzzle(5 if puzzle.is_classic else 11, rules=puzzle.rules)


def gives_boards(program: Program, puzzle: Puzzle) -> bool:
    """Whether it shows a board where there is one, and does not only count."""
    sample = program.sample(puzzle, Wanted.ONE)
    return bool(sample and sample.boards)


class ProgramDriver(AsGivenDriver):
    is_graded = False
    """If so, silence and giving up pass as an answer with no boards. The grader judges those."""
    kept: list[tuple[Any, list[int]]] | None = None
    """If set, this gets each board that the program gives, with the columns read from it."""

    def __init__(
        self,
        spec: Spec,
        settings: Settings,
        clock: Clock,
        module: Any,
        programs: Sequence[Program],
        file: PythonFile | None = None,
    ) -> None:
        """Of two `programs`, the second is used for a task that the first cannot do."""
        super().__init__(spec, settings, clock, module)
        self._clock = clock
        self._programs = programs
        self._file = file
        self._unused_reply: Reply | None = None

    def units(self, puzzle: Reduced) -> Units | None:
        """Only its reply shows whether it counts, so that is kept for `search`."""
        reply = self._reply(Wanted.TOTAL)
        total = reply.total
        if total is None:
            self._unused_reply = reply
            return None
        if difference := _difference_from_total(reply):
            self.emit(Noted(difference))
        return Units("stated-1", 1, lambda unit: total)

    def search(self, puzzle: Reduced, visit: Visit, *, wants_all: bool = True) -> None:
        wanted = Wanted.ALL if wants_all else Wanted.ONE
        reply = self._unused_reply or self._reply(wanted)
        self._unused_reply = None
        with blaming(self._file):
            for board in reply.boards:
                columns = columns_of(board, puzzle.n, self._clock.stopped)
                if self.kept is not None:
                    self.kept.append((board, columns))
                if not visit(columns):
                    return
        if reply.total is not None:
            _require_boards_for_total(reply, wanted)
        if not (reply.is_all or self._program.optimizes(self.given)):
            raise OtherTask(Wanted.ONE, wanted)

    def _reply(self, wanted: Wanted) -> Reply:
        self.emit(Phase("load"))
        self._program = program = self._program_for(wanted)
        self.emit(program.timed)
        self.emit(program.called(self.given))
        reply = program.run(self.given, wanted, self.settings.seed)
        if reply.gave_up and not self.is_graded:
            raise GaveUp("the program gave up")
        if reply.is_silent:
            self.emit(Silent(reply.printed))
            if not self.is_graded:
                self._require_meaningful_silence(reply, wanted)
        return reply

    def _program_for(self, wanted: Wanted) -> Program:
        first, last = self._programs[0], self._programs[-1]
        if first is last:
            return first
        sample = first.sample(self.given, wanted)
        return first if sample and _gives(sample, wanted) else last

    def _require_meaningful_silence(self, reply: Reply, wanted: Wanted) -> None:
        """Silence means "no solution" only from a program that answers where there is one.

        Words that it prints there too, such as a prompt, do not break the silence.
        """
        sample = self._program.sample(self.given, wanted)
        if sample is not None and not sample.is_silent:
            words = {word for word in reply.printed.split() if word.isalpha()}
            if words.issubset(sample.printed.split()):
                return
        message = "the program gives no board and no count"
        if printed := reply.printed.strip():
            message += f", but prints: {printable(printed, 200)}"
        raise NotUnderstood(message, reply.printed)


def _gives(sample: Reply, wanted: Wanted) -> bool:
    if wanted is Wanted.TOTAL and sample.total is not None:
        return True
    if wanted is Wanted.ONE:
        return bool(sample.boards)
    shows_only_some = sample.total is not None and _printed_boards(sample) < sample.total
    return bool(sample.boards) and sample.is_all and not shows_only_some


def _printed_boards(reply: Reply) -> int:
    return len(reply.boards) if isinstance(reply.boards, Sized) else 0


def _difference_from_total(reply: Reply) -> str | None:
    printed = _printed_boards(reply)
    if printed in (0, reply.total):
        return None
    return f"it states a total of {reply.total:,}, but prints {counted(printed, 'board')}"


def _require_boards_for_total(reply: Reply, wanted: Wanted) -> None:
    """Where boards are wanted, a program that states a total must print that many."""
    assert reply.total is not None
    difference = _difference_from_total(reply)
    if _printed_boards(reply) > reply.total:
        raise WrongTotal(difference)
    if difference:
        raise UnsupportedError(difference)
    if _printed_boards(reply) < reply.total:
        raise OtherTask(Wanted.TOTAL, wanted)

"""Puts the questions to a model in a child process, and records each attempt."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from queenslab._util.text import printable
from queenslab.core.answers import Outcome, Task
from queenslab.core.puzzle import Puzzle
from queenslab.grading import worker
from queenslab.grading.attempts import Attempt
from queenslab.grading.confined import ConfinedChild
from queenslab.grading.events import Counted, Fault, Ready, Reused, Running
from queenslab.grading.exam import Question
from queenslab.grading.findings import MAX_QUOTED, Finding, excerpt
from queenslab.grading.worker import Model
from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.events import Ending, Phase
from queenslab.runners.isolation.watch import watch
from queenslab.runners.loading.driver import Found, Timed
from queenslab.runners.loading.programs import Called, Silent
from queenslab.runners.tasks.job import Job

_EVENTS = Found, Counted, Fault, Reused, Silent, Ready, Called, Timed, Running, Phase, Ending
_MAX_CALL_LENGTH = 2000


class ModelProcess:
    """The process that runs one model. After a broken limit or a crash a new one is started.

    With `files`, each process is confined to a copy of them, which holds the model's own file.
    """

    def __init__(self, model: Model, files: Sequence[Path] = ()) -> None:
        self._model = model
        self._model_in_child = model
        """In a confined process, the model's file is the copy."""
        self._files = files
        self._child: Child | None = None
        self.has_loaded = False

    def ask(self, question: Question, max_boards: int | None = None, seed: int = 0) -> Attempt:
        attempt = Attempt(question)
        last_line = None
        is_ready = self.is_running
        if self._child is None:
            self._child = self._start()
        max_boards = max_boards or attempt.max_boards
        job = Job(question.puzzle, question.task, seed=seed, max_boards=max_boards)
        call = partial(worker.answer, self._model_in_child, job)
        for event in watch(self._child, call, question.limits):
            # What happens while the model loads has nothing to do with the puzzle.
            puzzle = question.puzzle if is_ready else None
            match event:
                case Found(board):
                    attempt.boards.append(tuple(board))
                case Counted(count):
                    attempt.count = count
                case Reused():
                    attempt.reused = event
                case Running():
                    last_line = event.line
                case Ready():
                    is_ready = self.has_loaded = True
                case Called():
                    is_short = len(event.call) < _MAX_CALL_LENGTH
                    attempt.call = printable(event.call) if is_short else None
                    attempt.written_size = event.written_size
                    attempt.reads_more = event.reads_more
                case Timed(clock):
                    attempt.is_process = clock == "process"
                case Silent(printed):
                    attempt.printed_instead = printed
                case Fault("gave-up") if question.task is Task.SOLVE and not question.solution:
                    pass  # A search that cannot prove that there is no board has done all it can.
                case Fault():
                    attempt.add(_finding(event, puzzle))
                case Ending() if event.outcome is not Outcome.FINISHED:
                    attempt.add(_cut_short(event, question, puzzle, last_line))
                    self.close()
        return attempt

    @property
    def is_running(self) -> bool:
        return self._child is not None

    def close(self) -> None:
        if self._child:
            self._child.kill()
        self._child = None

    def _start(self) -> Child:
        own = self._model.own
        if not (self._files and isinstance(own, Path)):
            return Child(foreign=True)
        child = ConfinedChild(self._files, _EVENTS)
        self._model_in_child = self._model._replace(own=child.copy_of(own))
        return child


def _finding(fault: Fault, puzzle: Puzzle | None) -> Finding:
    return Finding(
        fault.kind,
        printable(fault.message, MAX_QUOTED),
        puzzle=None if fault.kind == "syntax" else puzzle,
        line=fault.line,
        needs_look=fault.needs_look,
        printed=excerpt(fault.printed),
    )


def _cut_short(end: Ending, question: Question, puzzle: Puzzle | None, line: int | None) -> Finding:
    reason = printable(end.reason or "", MAX_QUOTED)
    if end.outcome is Outcome.TIMEOUT:
        words = f"it {reason}: an endless loop, or a very slow search"
        if puzzle and question.task is Task.SOLVE:
            words += ". Only the first board is taken here, so hand over each as it is found"
        elif puzzle and question.task is Task.LIST:
            words += ". Every solution is asked for here"
            if question.count is not None:  # It is not known while the reference is asked.
                words += f" ({question.count:,})"
        return Finding("timeout", words, puzzle, line=line)
    if end.outcome is Outcome.MEMORY:
        return Finding("memory", f"it {reason}", puzzle, line=line)
    return Finding("crash", reason, puzzle)

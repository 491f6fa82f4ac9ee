"""Runs a program as a process with real streams: a script, a compiled file or any command."""

import atexit
import json
import os
import re
import shutil
import signal
import subprocess
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from tempfile import mkdtemp
from typing import IO, NamedTuple, Protocol

from queenslab._util.text import printable
from queenslab.core.puzzle import Puzzle
from queenslab.errors import UnsupportedError, WrongAnswerError
from queenslab.runners.isolation.events import Phase
from queenslab.runners.loading.clock import Clock
from queenslab.runners.loading.driver import Timed
from queenslab.runners.loading.printed import printed_reply
from queenslab.runners.loading.programs import Called, OnlyEmptyBoards, gives_boards, solvable_like
from queenslab.runners.loading.replies import (
    MAX_PRINTED,
    NotUnderstood,
    PrintsTooMuch,
    Reply,
    Wanted,
)

SEED = "QUEENSLAB_SEED"
"""The variable in which a program finds the run's seed."""
_ENTER_PRESSES = 20_000
_SAMPLE_SECONDS = 3.0
_KEPT_ERROR_BYTES = 1 << 16
# How Python and Java fail when they read an empty line for a number, or read past the last line.
_WANTS_INPUT = re.compile(
    r"""EOFError|ValueError: .*: b?'(?:\\n)?'$|ValueError: not enough values to unpack .* got 0"""
    r"""|java\.util\.NoSuchElementException|java\.lang\.NumberFormatException: .*(?:""|null)"""
)


class Crashed(Exception):
    """The program ended with an exception of its own, or by a signal."""

    def __init__(self, message: str, line: int | None = None, by_signal: bool = False) -> None:
        super().__init__(f"{message} (line {line})" if line else message)
        self.message, self.line, self.by_signal = message, line, by_signal


_PROGRAM_FAILURES = UnsupportedError, WrongAnswerError, Crashed, SyntaxError, ImportError


class Launch(NamedTuple):
    command: Sequence[str]
    variables: Mapping[str, str] = {}


class Launcher(Protocol):
    """How one kind of program is started."""

    takes_givens: bool

    def called(self, n: int) -> Called: ...

    def launch(self, puzzle: Puzzle) -> Launch:
        """Do what must come before the process, such as compiling."""

    def exception_in(self, errors: str) -> Crashed | None:
        """The uncaught exception that its standard error shows."""


class _Ended(NamedTuple):
    code: int
    printed: str
    errors: str


class ProcessProgram:
    """A `Program` that is started afresh for each puzzle."""

    timed = Timed("process")

    def __init__(self, launcher: Launcher, clock: Clock) -> None:
        self._launcher = launcher
        self._clock = clock
        self._samples: dict[Puzzle, _Ended | None] = {}
        """Each is run only once. None is for one that failed."""

    def called(self, puzzle: Puzzle) -> Called:
        return self._launcher.called(puzzle.n)

    def optimizes(self, puzzle: Puzzle) -> bool:
        return self._launcher.takes_givens and bool(puzzle.weights)

    def run(self, puzzle: Puzzle, wanted: Wanted, seed: int) -> Reply:
        if not (puzzle.is_bare or self._launcher.takes_givens):
            raise OnlyEmptyBoards
        ended = self._execute(puzzle, seed, Phase("solve"))
        self._clock(Phase("aside"))  # Only the process is on the clock.
        reply = self._reply(ended, puzzle.n, wanted, partial(gives_boards, self, puzzle))
        if wanted is Wanted.ONE or reply.is_all or puzzle.is_bare:
            return reply
        # With givens, one board may be all that there are, if it lists them all elsewhere.
        sample = self.sample(puzzle, Wanted.ALL)
        return reply._replace(is_all=bool(sample and sample.boards and sample.is_all))

    def sample(self, puzzle: Puzzle, wanted: Wanted) -> Reply | None:
        solvable = solvable_like(puzzle)
        with self._clock.stopped(), suppress(*_PROGRAM_FAILURES):
            if solvable not in self._samples:
                self._samples[solvable] = None  # This stays, if the next line raises.
                self._samples[solvable] = self._execute(
                    solvable, seed=0, phase=Phase("aside"), seconds=_SAMPLE_SECONDS
                )
            if ended := self._samples[solvable]:
                return self._reply(ended, solvable.n, wanted, prints_boards=lambda: False)
        return None

    def _execute(
        self, puzzle: Puzzle, seed: int, phase: Phase, seconds: float | None = None
    ) -> _Ended:
        """Enter is pressed as often as it asks, unless that makes it fail before it prints."""
        with self._clock.stopped():
            launch = self._launcher.launch(puzzle)
        variables = {**os.environ, **launch.variables, SEED: str(seed)}
        for presses in _ENTER_PRESSES, 0:
            typed = work_folder() / "typed"
            typed.write_text(f"{puzzle.n}\n" + "\n" * presses)
            self._clock(phase)
            ended = _run(launch.command, variables, typed, seconds)
            if ended.code == 0 or ended.printed:
                break
        return ended

    def _reply(
        self, ended: _Ended, n: int, wanted: Wanted, prints_boards: Callable[[], bool]
    ) -> Reply:
        if ended.code < 0:
            number = -ended.code
            cause = f"the program was ended by signal {number} ({signal.strsignal(number)})"
            raise Crashed(cause + _last_words(ended.errors), by_signal=True)
        exception = self._launcher.exception_in(ended.errors)
        if exception and not _WANTS_INPUT.match(exception.message):
            raise exception
        reply = printed_reply(ended.printed, n, wanted, prints_boards)
        if exception:  # It wanted more input, which is harmless if it had answered by then.
            ran_out_of_enters = len(list(reply.boards)) > _ENTER_PRESSES
            if ran_out_of_enters or (reply.is_silent and not prints_boards()):
                raise NotUnderstood("it asks for more input than the size", ended.printed)
        elif ended.code != 0:
            # Some exit with 1 to say that there is no solution. After boards, it may mean a crash.
            says_there_is_none = not reply.boards and reply.total is None and not reply.is_silent
            if not says_there_is_none:
                said = _last_words(ended.errors or ended.printed)
                message = f"the program exits with code {ended.code}{said}"
                raise NotUnderstood(message, ended.printed)
        return reply


class CommandLauncher:
    """For `program:command=...`."""

    def __init__(self, words: Sequence[str]) -> None:
        self.takes_givens = any("{input}" in word for word in words)
        has_place = self.takes_givens or any("{n}" in word for word in words)
        self._words = words if has_place else [*words, "{n}"]

    def called(self, n: int) -> Called:
        return Called(" ".join(self._words).replace("{n}", str(n)))

    def launch(self, puzzle: Puzzle) -> Launch:
        file = work_folder() / "puzzle.json"
        if self.takes_givens:
            file.write_text(json.dumps(puzzle.to_json()))
        words = (word.replace("{n}", str(puzzle.n)) for word in self._words)
        return Launch([word.replace("{input}", str(file)) for word in words])

    def exception_in(self, errors: str) -> Crashed | None:
        return None


@cache
def work_folder() -> Path:
    """For what is compiled, and the program's input."""
    folder = mkdtemp(prefix="program-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def _run(
    command: Sequence[str], variables: Mapping[str, str], typed: Path, seconds: float | None
) -> _Ended:
    """The run's own limits are kept by the parent, which ends this process and all of its own."""
    errors = bytearray()

    def keep_the_end(pipe: IO[bytes]) -> None:
        while chunk := os.read(pipe.fileno(), _KEPT_ERROR_BYTES):
            errors[:] = (errors + chunk)[-_KEPT_ERROR_BYTES:]

    pipe = subprocess.PIPE
    with (
        typed.open("rb") as stdin,
        subprocess.Popen(command, stdin=stdin, stdout=pipe, stderr=pipe, env=variables) as process,
    ):
        assert process.stdout
        listener = threading.Thread(target=keep_the_end, args=[process.stderr], daemon=True)
        listener.start()
        timer = threading.Timer(seconds or 0, process.kill)
        if seconds:
            timer.start()
        printed = process.stdout.read(MAX_PRINTED + 1)
        if len(printed) > MAX_PRINTED:
            process.kill()
            raise PrintsTooMuch(printed[:_KEPT_ERROR_BYTES].decode(errors="replace"))
        listener.join()
        code = process.wait()
        timer.cancel()
    return _Ended(code, printed.decode(errors="replace"), errors.decode(errors="replace"))


def _last_words(text: str) -> str:
    """Its last line after a colon, to end a message."""
    lines = text.strip().splitlines()
    return f": {printable(lines[-1], 200)}" if lines else ""

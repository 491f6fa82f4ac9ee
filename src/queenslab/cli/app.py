"""The command line's entry point: its commands, and how failures become exit codes."""

import io
import os
import re
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import copy_context
from importlib import import_module
from typing import Any

import typer

from queenslab._util.saving import guarding_inputs
from queenslab._util.text import printable
from queenslab.cli.groups import with_option_groups
from queenslab.cli.output import Exit, closed_pipe_as_broken, discard_output, note
from queenslab.errors import IncompleteError, InputError, WrongAnswerError

# Each command is the function `command` of the module with its name.
COMMANDS = {
    "Answers": ("solve", "first", "count", "list", "best", "check", "verify", "placements"),
    "Puzzles": ("play", "hint", "explain", "generate", "export"),
    "Comparing solvers": ("compare", "bench", "report", "models"),
    "Teaching": ("trace", "grade"),
}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"queenslab {version('queenslab')}")
        raise typer.Exit


def _root(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """An N-queens workbench: solve, count, explain, and compare solvers.

    Example: queenslab solve 8 --queens "b4 d5"
    """


def build_app(wanted: str | None = None) -> typer.Typer:
    """Build the app. If `wanted` names a command, the others are left out, to start faster."""
    app = typer.Typer(
        add_completion=False, pretty_exceptions_enable=False, rich_markup_mode="markdown"
    )
    app.callback()(_root)
    panels = {name: panel for panel, names in COMMANDS.items() for name in names}
    names = [wanted] if wanted in panels else list(panels)
    for name in names:
        module = import_module(f"queenslab.cli.{name}")
        app.command(name, rich_help_panel=panels[name])(with_option_groups(module.command))
    return app


def main(arguments: list[str] | None = None) -> int:
    _prepare_streams()
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {printable(str(message))}\n"
    code = None
    try:
        with _tidy_when_terminated(), closed_pipe_as_broken(), guarding_inputs():
            code = copy_context().run(_run, arguments)
            sys.stdout.flush()
    except (KeyboardInterrupt, typer.Abort):
        return Exit.INTERRUPTED
    except BrokenPipeError:
        discard_output()
    except typer.TyperException as error:
        return _fail(_usage_message(error.format_message()), Exit.BAD_INPUT)
    except InputError as error:
        return _fail(str(error), Exit.BAD_INPUT)
    except OSError as error:
        try:
            sys.stdout.flush()
        except OSError:
            error.filename = "cannot write to standard output"
            discard_output()  # Or Python would try again as it exits.
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}", Exit.BAD_INPUT)
    except WrongAnswerError as error:
        return _fail(str(error), Exit.WRONG)
    except IncompleteError as error:
        return _fail(str(error), Exit.NO_ANSWER)
    return int(code or 0)


def _prepare_streams() -> None:
    """Let both output streams take any text, and stand in for one that the shell has closed."""
    if sys.stdout is None:  # Opened for reading, so that writing an answer fails as it should.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:  # Messages are dropped.
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def _run(arguments: list[str] | None) -> int | None:
    words = sys.argv[1:] if arguments is None else arguments
    try:
        app = build_app(words[0] if words else None)
        # Given None, Typer reads the arguments itself, and on Windows expands their wildcards.
        code: int | None = app(
            arguments if words else ["--help"], prog_name="queenslab", standalone_mode=False
        )
    except SystemExit as stop:
        # Typer turns a closed pipe into exit code 1, which here means a wrong answer.
        if isinstance(stop.__context__, BrokenPipeError):
            raise stop.__context__ from None
        raise
    return code


class _Terminated(BaseException):
    """Unwinds the stack after a signal. Its argument is the signal's number."""


@contextmanager
def _tidy_when_terminated() -> Iterator[None]:
    """Unwind before dying of a signal: save progress, remove partial files, restore the cursor."""
    is_main = threading.current_thread() is threading.main_thread()
    known = (getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name))
    numbers = [each for each in known if is_main and signal.getsignal(each) is signal.SIG_DFL]

    def handle_all(handler: Any) -> None:
        for number in numbers:
            signal.signal(number, handler)

    def unwind(number: int, frame: object) -> None:
        handle_all(signal.SIG_IGN)  # `timeout` sends it twice.
        raise _Terminated(number)

    handle_all(unwind)
    try:
        yield
    except _Terminated as terminated:
        handle_all(signal.SIG_DFL)
        signal.raise_signal(*terminated.args)
    finally:
        handle_all(signal.SIG_DFL)


def _usage_message(message: str) -> str:
    if re.match(r"No such option:? '?-\d", message):
        return "the board size must be at least 1, not negative"
    return message


def _fail(message: str, code: Exit) -> int:
    note(" ".join(["queenslab:", *message.splitlines()]))
    return code

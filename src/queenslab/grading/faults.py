"""Says which kind of finding an exception from a student's model is."""

import traceback
from collections.abc import Iterable
from types import FrameType

from queenslab.core.answers import Task
from queenslab.errors import InputError, WrongAnswerError
from queenslab.grading.events import MAX_SENT_OUTPUT, Fault
from queenslab.models.contract import GaveUp
from queenslab.runners.loading.compiled import MissingLibrary
from queenslab.runners.loading.driver import NoEntry
from queenslab.runners.loading.processes import Crashed
from queenslab.runners.loading.programs import OnlyEmptyBoards, OtherTask, WrongTotal
from queenslab.runners.loading.replies import NotUnderstood, Wanted

# Exceptions for what the student's machine may have had, and this one lacks.
_LACKS_A_FILE = "ModuleNotFoundError", "FileNotFoundError", "java.io.FileNotFoundException"
_LACKS_A_SCREEN = "_tkinter.TclError", "pygame.error", "java.awt.HeadlessException"


class Borrowed(BaseException):
    """The submission uses one of queenslab's solvers.

    This is not an Exception, so that the submission does not catch it by accident.
    """


def fault_of(error: BaseException, file: str, *, is_confined: bool) -> Fault:
    """`file` is the model's own file, in which the fault's line is."""
    innermost_first = reversed(list(traceback.walk_tb(error.__traceback__)))
    line = line_in(file, innermost_first)
    match error:
        case SyntaxError() if error.filename in (file, "<unknown>", None):
            return Fault("syntax", error.msg, error.lineno)
        case NotUnderstood():
            printed = error.printed[:MAX_SENT_OUTPUT]
            return Fault("type", str(error), line, needs_look=True, printed=printed)
        case NoEntry():
            return Fault("no-function", str(error), line, needs_look=True)
        case OnlyEmptyBoards():
            return Fault("unsupported", f"{error}. To set only those, grade with --empty")
        case OtherTask():
            task = Task.SOLVE if error.gives is Wanted.ONE else Task.COUNT
            return Fault("unsupported", f"{error}. To ask for that, grade with --task {task}")
        case InputError():
            return Fault("unsupported", str(error), line)
        case WrongTotal():
            return Fault("count", str(error))
        case WrongAnswerError():
            return Fault("invalid", str(error), line)
        case GaveUp():
            return Fault("gave-up", f"it gives up: {error}")
        case Borrowed():
            return Fault("borrowed", str(error), line)
        case MissingLibrary():
            return Fault("syntax", error.message, error.line, needs_look=True)
        case Crashed(by_signal=True):
            return Fault("crash", error.message)
        case Crashed():
            return _uncaught(error.message, error.line, is_confined)
    message = traceback.format_exception_only(error)[-1].strip()
    return _uncaught(message, line, is_confined)


def line_in(file: str, frames: Iterable[tuple[FrameType, int]]) -> int | None:
    """The line of the first of these frames that is in the file."""
    return next((line for frame, line in frames if frame.f_code.co_filename == file), None)


def _uncaught(message: str, line: int | None, is_confined: bool) -> Fault:
    lacks_a_file = message.startswith(_LACKS_A_FILE)
    lacks_a_screen = message.startswith(_LACKS_A_SCREEN)
    if is_confined and lacks_a_file:
        message += ". A submission has only its own files, and the installed libraries"
    return Fault("exception", message, line, needs_look=lacks_a_file or lacks_a_screen)

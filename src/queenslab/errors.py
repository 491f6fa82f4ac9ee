"""The exceptions that queenslab raises on purpose, and the two commonest checks."""

import reprlib
from collections.abc import Iterable
from typing import Any


class InputError(ValueError):
    """A puzzle, file or option that cannot be used. The message is one line naming the cause."""


class UnsupportedError(InputError):
    """A sound request that this model cannot take, such as a board past its size limit."""


class IncompleteError(RuntimeError):
    """A limit or a crash cut the work short, so what came before is not the whole answer."""


class WrongAnswerError(RuntimeError):
    """A model returned a board that the independent checker rejects."""


def require_between(what: str, value: Any, low: int, high: int) -> None:
    is_whole_number = hasattr(value, "__index__") and not isinstance(value, bool)
    if not (is_whole_number and low <= value <= high):
        shown = reprlib.repr(value)
        raise InputError(f"{what} must be a whole number from {low} to {high:,}, not {shown}")


def require_one_of(what: str, value: Any, choices: Iterable[str]) -> None:
    if value not in tuple(choices):
        raise InputError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")

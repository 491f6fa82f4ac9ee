"""The exceptions that queenslab raises on purpose."""


class InputError(ValueError):
    """A puzzle, file or option that cannot be used. The message is one line naming the cause."""


class UnsupportedError(InputError):
    """A sound request that this model cannot take, such as a board past its size limit."""


class IncompleteError(RuntimeError):
    """A limit or a crash cut the work short, so what came before is not the whole answer."""


class WrongAnswerError(RuntimeError):
    """A model returned a board that the independent checker rejects."""


def require_between(what: str, value: int, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not low <= value <= high:
        raise InputError(f"{what} must be a whole number from {low} to {high:,}, not {value!r}")

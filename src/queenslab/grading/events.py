"""What the child process of grading tells its parent, besides the events of any run."""

from typing import NamedTuple

from queenslab.grading.findings import Kind

MAX_SENT_OUTPUT = 10_000
"""How many characters of a program's output an event may carry."""


class Confined(NamedTuple):
    """A confined process says this first, before any of the submission's code has run."""

    process_id: int


class Ready(NamedTuple):
    """The model has loaded."""


class Running(NamedTuple):
    """The file is at this line now, in case it never ends."""

    line: int | None


class Counted(NamedTuple):
    total: int | None


class Reused(NamedTuple):
    """One list was yielded twice, or `changed` after it was yielded."""

    changed: bool


class Fault(NamedTuple):
    """Something went wrong, other than a wrong answer. The parent makes a finding of it."""

    kind: Kind
    message: str
    line: int | None = None
    needs_look: bool = False
    printed: str = ""

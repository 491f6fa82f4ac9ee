"""What a call tells its caller while it works, and when it ends.

An event is any picklable value. It is sent at once, so that what has arrived by a limit is what
is known, unless its class is marked `batched` or `superseding`.
"""

import gc
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any, Literal, NamedTuple, TypeVar

from queenslab.core.answers import Outcome, Seconds

T = TypeVar("T")

Emit = Callable[[Any], None]
Call = Callable[[Emit], Any]
"""Work for a child: a picklable function, such as a `partial` of a module's function."""


@dataclass(frozen=True)
class NamedCall:
    """A call of `module.function(*arguments, emit)`, for a module that only the child needs.

    Put the module among the call's `imports`, so that it is loaded before the clock starts.
    """

    module: str
    function: str
    arguments: tuple[Any, ...]

    def __call__(self, emit: Emit) -> Any:
        function = getattr(import_module(self.module), self.function)
        return function(*self.arguments, emit)


class Request(NamedTuple):
    """What the parent sends to a child. Without a call, the child only makes the imports."""

    imports: Sequence[str]
    call: Call | None = None
    names_base: int = 0
    """The number that the child's messages give to the first row and column."""


NEW_OUTPUT = b"\0"
"""A template prints this before each fork, so that one run's words are not taken for another's."""

BATCHED: set[type] = set()
SUPERSEDING: set[type] = set()
STAMPED: set[type] = set()


def batched(event: type[T]) -> type[T]:
    """For frequent events, which would slow the work if each were sent alone."""
    BATCHED.add(event)
    return event


def superseding(event: type[T]) -> type[T]:
    """For running totals, of which only the latest matters."""
    SUPERSEDING.add(event)
    return event


def stamped(event: type[T]) -> type[T]:
    """For events whose field `seconds` is to be filled in from the run's clock."""
    STAMPED.add(event)
    return event


class Phase(NamedTuple):
    """Work of this kind starts now. Only building and solving are on the clock.

    "load" is imports, and "aside" is what is not the model's doing, such as Numba's compiling.
    """

    name: Literal["load", "aside", "build", "solve"]


class Compiling(NamedTuple):
    """A kernel of this model is not in the cache."""

    model: str


class Progress(NamedTuple):
    """What a progress bar shows."""

    label: str
    done: int = 0
    total: int | None = None


class Ending(NamedTuple):
    """The last event of every call."""

    outcome: Outcome
    value: Any = None
    """What the call returned, if it finished."""
    reason: str | None = None
    seconds: Seconds = Seconds()
    peak_memory_mb: float = 0.0
    raised: type[Exception] | None = None
    """The kind of exception, if the call raised one of ours on purpose."""


class Started(NamedTuple):
    """A template says which process makes the call: its fork, or itself if it cannot fork."""

    pid: int


class Waiting(NamedTuple):
    """A template says that it has made its imports, and that its last fork is gone."""


def ignore(event: Any) -> None:
    """The default listener."""


def only_progress(emit: Emit) -> Emit:
    """A listener that passes on `Progress`, and no other event."""

    def pass_on(event: Any) -> None:
        if type(event) is Progress:
            emit(event)

    return pass_on


def import_off_the_clock(module: str, emit: Emit) -> ModuleType:
    if module not in sys.modules:
        emit(Phase("load"))
        import_module(module)
        settle_imports()
        emit(Phase("build"))
    return sys.modules[module]


def settle_imports() -> None:
    """Move every object to the collector's oldest generation, and restart its counts.

    Otherwise chance decides whether a run pays for a pass over the objects that its imports made.
    """
    gc.freeze()
    gc.unfreeze()

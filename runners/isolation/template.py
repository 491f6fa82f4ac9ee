"""The parent's handles on templates, which are children that run `forking.py`."""

import contextlib
import sys
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.events import Ending, Started, Waiting
from queenslab.runners.isolation.idle import IdleChildren

CAN_FORK = sys.platform == "linux"
"""Windows has no fork, and on macOS the system's own libraries may crash in one."""
_MAX_TEMPLATES = 24  # Enough for all the built-in models to take turns.
_QUIET_WITHIN_SECONDS = 10.0


class Kind(NamedTuple):
    """Calls of one kind share a template."""

    imports: tuple[str, ...]
    foreign: bool


class Template(Child):
    """Makes each call in a new fork, which has only the imports of its `kind` behind it."""

    def __init__(self, kind: Kind) -> None:
        super().__init__(foreign=kind.foreign, main="queenslab.runners.isolation.forking")
        self.kind = kind
        self.tree.worker = None
        self._is_busy = True
        """Whether it is making its imports, or waiting for a dismissed fork to go."""
        self._call_has_ended = False
        self.send(kind.imports)

    def receive(self, timeout: float) -> Any:
        message = super().receive(timeout)
        match message:
            case [Waiting()]:
                self._is_busy = False
                return None
            case [Started(pid)]:
                self._is_busy = False
                self.tree.worker = pid
                return None
            case [*_, Ending()]:
                self._call_has_ended = True
        return message

    def make_ready(self, ending: Ending) -> bool:
        """Dismiss the fork, unless it was cut short and so has to be killed."""
        if not (self._call_has_ended and self.tree.has_fork):
            return False
        self.send(None)
        self.tree.worker = None
        self._is_busy = True
        self._call_has_ended = False
        if self.foreign:
            return self.is_usable() and not self.tree.has_leftovers()
        return True

    def is_usable(self) -> bool:
        self.wait_until_quiet()
        return super().is_usable()

    def wait_until_quiet(self) -> None:
        """Until its imports are made, or its dismissed fork is gone.

        No limits hold here, so one that takes long is killed. The call that needs it starts
        another, under that call's limits.
        """
        deadline = time.monotonic() + _QUIET_WITHIN_SECONDS
        with contextlib.suppress(EOFError):
            while self._is_busy:
                seconds_left = deadline - time.monotonic()
                if seconds_left <= 0:
                    break
                if self.receive(seconds_left):  # It is compiling, or its fork is not done.
                    break
        if self._is_busy:
            self._is_busy = False
            self.kill()


class Templates:
    """Those of one series of calls, which are made one at a time."""

    def __init__(self) -> None:
        self._idle = IdleChildren[Template](_MAX_TEMPLATES)

    def start(self, kinds: Sequence[Kind]) -> None:
        """So that they make their imports side by side."""
        for kind in kinds[:_MAX_TEMPLATES]:
            self.keep(self._idle.take(kind) or Template(kind))

    def take(self, kind: Kind) -> Template:
        template = self._idle.take(kind) or Template(kind)
        try:
            # The new fork may fetch its pages while others are busy, but its clock must not start.
            template.prepare()
            for other in self._idle.all():
                other.wait_until_quiet()
        except BaseException:  # Such as Ctrl-C.
            template.kill()
            raise
        return template

    def keep(self, template: Template) -> None:
        self._idle.keep(template, template.kind)

    def dismiss(self) -> None:
        self._idle.dismiss()

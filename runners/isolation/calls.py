"""The one way to run a call under limits: in a child process, which can always be killed."""

from __future__ import annotations

import atexit
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any

from queenslab.core.answers import Outcome
from queenslab.errors import IncompleteError
from queenslab.runners.isolation.child import Child
from queenslab.runners.isolation.events import Call, Emit, Ending, ignore
from queenslab.runners.isolation.idle import C, IdleChildren
from queenslab.runners.isolation.limits import NO_LIMITS, Limits
from queenslab.runners.isolation.template import CAN_FORK, Kind, Templates
from queenslab.runners.isolation.watch import watch

_shared = IdleChildren[Child](most=1)
_templates: ContextVar[Templates | None] = ContextVar("templates", default=None)


def stream(
    call: Call,
    limits: Limits = NO_LIMITS,
    *,
    imports: Sequence[str] = (),
    fresh: bool = False,
    foreign: bool = False,
    template: Kind | None = None,
    idle: IdleChildren[Child] = _shared,
) -> Generator[Any]:
    """The call's events as they happen, and then its `Ending`. Closing this kills the child.

    `imports` are made before the clock starts. Timings that will be compared need a `fresh` child,
    which has made no other call. Within `sharing_imports` that is a fork of the `template`.
    `foreign` says that the call runs code that is not ours. A child that may be used again comes
    from `idle`, and goes back there.
    """
    templates = _templates.get()
    follow = partial(watch, call=call, limits=limits, imports=imports)
    if fresh and template and templates:
        yield from _stream_in(templates.take(template), follow, templates.keep)
    elif fresh or foreign or limits.memory_mb:
        yield from _stream_in(Child(foreign=foreign), follow, keep=None)
    else:
        yield from _stream_in(idle.take() or Child(), follow, idle.keep)


def _stream_in(
    child: C, follow: Callable[[C], Generator[Any]], keep: Callable[[C], None] | None
) -> Generator[Any]:
    """Follow a call in this child. Then hand the child to `keep` if it is fit, or else kill it."""
    is_kept = False
    try:
        for event in follow(child):
            if type(event) is Ending:
                ending = event  # Held back until the child is dealt with.
            else:
                yield event
        if keep and child.make_ready(ending):
            keep(child)
            is_kept = True
    finally:
        if not is_kept:
            child.kill()
    yield ending


@contextmanager
def sharing_imports() -> Iterator[None]:
    """Within this block and thread, a fresh child is forked from a template, where that is safe.

    The templates end with the outermost block, so that a later one sees what has changed since:
    the working folder, the environment, a built-in model's file.
    """
    if _templates.get() is not None or not CAN_FORK:
        yield
        return
    templates = Templates()
    token = _templates.set(templates)
    try:
        yield
    finally:
        _templates.reset(token)
        templates.dismiss()


def start_templates(kinds: Iterable[Kind]) -> None:
    """Start the templates that calls will soon need. Outside `sharing_imports`, do nothing."""
    if templates := _templates.get():
        templates.start(list(dict.fromkeys(kinds)))


def drain(events: Generator[Any], emit: Emit = ignore) -> Any:
    """Hand a stream's events to `emit`, and return the last, which says how it ended."""
    with closing(events):
        for event in events:
            emit(event)
    return event


def value_of(events: Generator[Any], failure: str, emit: Emit = ignore) -> Any:
    """What a streamed call returned. Otherwise an error, which starts with `failure` if need be."""
    ending: Ending = drain(events, emit)
    if ending.raised:
        raise ending.raised(ending.reason)
    if ending.outcome is not Outcome.FINISHED:
        raise IncompleteError(f"{failure}: {ending.reason}")
    return ending.value


def start_early(*imports: str) -> None:
    """Have a child start up and make these imports, while this process does something else."""
    child = _shared.take() or Child()
    child.prepare(imports)
    _shared.keep(child)


@atexit.register
def dismiss_idle() -> None:
    _shared.dismiss()

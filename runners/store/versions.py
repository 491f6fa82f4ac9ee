"""Tells one version of a solver from another, so that their work is not mixed."""

from collections.abc import Mapping
from functools import partial

from queenslab.models.contract import Settings
from queenslab.runners.isolation.calls import stream
from queenslab.runners.isolation.events import Emit
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.loading.adapters import driver_for
from queenslab.runners.loading.driver import Loaded
from queenslab.runners.loading.spec import MODELS, parse_spec
from queenslab.runners.store.context import this_environment
from queenslab.runners.store.records import Record

STATED = "its version"
_ASKING = Limits(seconds=60)
Versions = Mapping[str, str | None]
"""Those of libraries by name, and under `STATED` the one that the model gives itself."""


def versions_in(record: Record) -> Versions:
    model = MODELS.get((record.answered_by or record.model).partition(":")[0])
    library = model.library if model else ""
    known = {STATED: record.model_version, library: record.environment.libraries.get(library)}
    return {name: version for name, version in known.items() if version}


def versions_now(model: str | None) -> Versions:
    """The versions on this machine.

    Asking a model takes a process, so name it only if it states a version.
    """
    if model is None or parse_spec(model).missing:
        return this_environment().libraries
    stated = {STATED: "unknown"}
    for event in stream(partial(_load, model), _ASKING, foreign=True):
        if isinstance(event, Loaded) and event.model_version:
            stated = {STATED: event.model_version}
    return {**this_environment().libraries, **stated}


def change_of_version(saved: Versions, now: Versions) -> str | None:
    for name, then in saved.items():
        new = now.get(name)
        if then and new and not _is_same(then, new):
            return f"{name} was {then}, and is now {new}"
    return None


def _is_same(then: str, now: str) -> bool:
    """A version may end with a program's digest in brackets, which older records lack."""
    old_words, _, old_digest = then.rpartition(" (")
    new_words, _, new_digest = now.rpartition(" (")
    if then in (now, new_words):
        return True
    if not old_words or old_digest != new_digest:
        return False
    # On a busy machine, a program may be too slow to add its own words to its name.
    return old_words.startswith(new_words) or new_words.startswith(old_words)


def _load(model: str, emit: Emit) -> None:
    assert driver_for(parse_spec(model), Settings(), emit).module

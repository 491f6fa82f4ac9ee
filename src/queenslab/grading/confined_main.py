"""How a submission's process starts: it confines itself, and puts queenslab's solvers out of reach.

confined.py is the parent's side.
"""

import json
import os
import pickle
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, BinaryIO

import queenslab
from queenslab.grading.events import Confined
from queenslab.grading.faults import Borrowed
from queenslab.grading.worker import RUNNER
from queenslab.models.registry import BACKENDS
from queenslab.runners.isolation import sandbox, worker

# A submission may use the public names of these modules, since none of them searches.
_ALLOWED_MODULES = (
    "queenslab.errors",
    "queenslab.core.puzzle",
    "queenslab.notations",
    "queenslab.notations.reader",  # The package loads these two only on first use.
    "queenslab.notations.many",
    "queenslab.checking.submitted",
    "queenslab.models.contract",
    "queenslab.models.reduced",
    "queenslab.models.printing",
)


def main() -> None:
    """Confine this process, and then serve calls as any child does."""
    allowed = [import_module(name) for name in _ALLOWED_MODULES]
    protection = pickle.load(sys.stdin.buffer)
    home = Path(os.environ["TMPDIR"])
    process_id = sandbox.confine(home, protection, hidden=_our_folders(), shown=_importable_files())
    _write_events([Confined(process_id)], sys.stdout.buffer)
    sys.stdout.flush()
    _limit_public_names(allowed)
    sys.meta_path.insert(0, _ImportBlocker())
    RUNNER.is_confined = True
    worker.main(_write_events)


def _our_folders() -> list[Path]:
    packages = (
        sys.modules[name] for name in ("queenslab", "queenslab.models", "queenslab.runners")
    )
    return [Path(str(each.__file__)).resolve().parent for each in packages]


def _importable_files() -> list[str]:
    """What any of a submission's processes may import: the backends, and what is loaded here."""
    backends = import_module(BACKENDS).__path__
    loaded = [each for name, each in sys.modules.items() if name.split(".")[0] == "queenslab"]
    return [*backends, *(str(each.__file__) for each in loaded)]


def _limit_public_names(allowed: list[ModuleType]) -> None:
    """From now on, `queenslab.NAME` comes from these modules, or is a function that refuses."""

    def look_up(name: str) -> Any:
        def refuse(*arguments: Any, **keywords: Any) -> None:
            raise Borrowed(f"it calls queenslab.{name}; a submission must do its own search")

        if name.startswith("_"):
            raise AttributeError(name)
        for module in allowed:
            if name in vars(module):
                return vars(module)[name]
        return refuse

    vars(queenslab)["__getattr__"] = look_up


class _ImportBlocker:
    """Refuses queenslab's modules that are not yet loaded. None of its solvers is loaded.

    A backend is allowed, because it only runs a library, and knows no rule of the puzzle.
    """

    def find_spec(self, name: str, *more: Any) -> None:
        if name.startswith("queenslab.") and not name.startswith(BACKENDS):
            raise Borrowed(f"it imports {name}; a submission must do its own search")


def _write_events(events: list[Any], pipe: BinaryIO) -> None:
    """As a line of JSON, which `confined.read_events` reads."""
    named = [(type(each).__name__, each) for each in events]
    pipe.write(json.dumps(named, default=vars).encode() + b"\n")

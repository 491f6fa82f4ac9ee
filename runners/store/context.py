"""What a record says besides its result: which puzzle, what was expected, and on which machine."""

from __future__ import annotations

import contextlib
import json
import platform
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from queenslab.models.registry import USER_FILE
from queenslab.puzzle import Puzzle
from queenslab.results import Status
from queenslab.runners.store.journal import optional, typed
from queenslab.runners.tasks.jobs import all_cores
from queenslab.runners.tasks.spec import parse_spec
from queenslab.runners.timed_runs import digest_of

GROUPS = {
    "empty": "empty boards",
    "given": "given puzzles",
    "completion": "random completions",
    "blocked": "blocked queens",
    "diagonals": "excluded diagonals",
}
"""Each family, with the group that its puzzles are in unless the suite names one."""

_LIBRARIES = ("queenslab", "ortools", "python-sat", "python-constraint2", "numba", "numpy")


def model_digest(model: str) -> str | None:
    """Of a model file's bytes. None for a built-in model."""
    return digest_of(Path(model).read_bytes()) if parse_spec(model).info is USER_FILE else None


def command_options(**options: object) -> list[str]:
    """Keywords as the words of a command line. None and False are left out."""
    words = []
    for name, value in options.items():
        if value is not None and value is not False:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return words


def puzzle_id(puzzle: Puzzle) -> str:
    """Stored in records and checkpoints, so it must never change."""
    parts = [puzzle.n, puzzle.queens, puzzle.blocks, puzzle.sums, puzzle.differences]
    return digest_of(json.dumps(parts, separators=(",", ":")).encode())


@dataclass(frozen=True)
class PuzzleInfo:
    """Names a puzzle without holding its squares."""

    id: str
    """Equal for equal puzzles, wherever they came from."""
    label: str
    n: int
    group: str = GROUPS["empty"]
    family: str = "empty"
    """`empty`, `given` (as by a file), or generated: `completion`, `blocked`, `diagonals`."""
    constraints: int = 0
    """Given queens, blocked squares and excluded diagonals together."""
    seed: int | None = None
    """The generator's seed. None unless the puzzle was generated."""
    parameters: Mapping[str, int] = field(default_factory=dict, hash=False)
    """The generator's other arguments, or the `diagonals` kept from a file."""
    published_halfway: float | None = None
    """The number of constraints at which half of this family and size are said to be solvable."""

    @classmethod
    def of(cls, puzzle: Puzzle, label: str = "", **details: Any) -> PuzzleInfo:
        family = details.pop("family", "empty" if puzzle.is_empty else "given")
        return cls(
            puzzle_id(puzzle),
            label or puzzle.describe(),
            puzzle.n,
            details.pop("group", None) or GROUPS[family],
            family,
            sum(map(len, (puzzle.queens, puzzle.blocks, puzzle.sums, puzzle.differences))),
            **details,
        )

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"parameters": dict(self.parameters)}

    @classmethod
    def from_json(cls, data: Any) -> PuzzleInfo:
        return cls(
            typed(data["id"], str),
            typed(data["label"], str),
            typed(data["n"], int),
            typed(data["group"], str),
            typed(data["family"], str),
            typed(data["constraints"], int),
            optional(data["seed"], int),
            counters(data["parameters"]),
            optional(data["published_halfway"], float),
        )


@dataclass(frozen=True)
class Expected:
    """What the suite says that the answer is."""

    status: Status
    count: int | None = None

    def to_json(self) -> dict[str, Any]:
        return {"status": self.status.value, "count": self.count}

    @classmethod
    def from_json(cls, data: Any) -> Expected:
        return cls(Status(data["status"]), optional(data["count"], int))


@dataclass(frozen=True)
class Environment:
    """The machine and software of a run."""

    host: str
    system: str
    cpu: str
    cores: int
    memory_mb: int
    python: str
    libraries: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The version of queenslab and of each library that the models use."""

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"libraries": dict(self.libraries)}

    @classmethod
    def from_json(cls, data: Any) -> Environment:
        libraries = tuple(data["libraries"].items())
        names = ("host", "system", "cpu", "cores", "memory_mb", "python")
        return _shared_environment(*(data[name] for name in names), libraries)


@cache  # Thousands of records share one.
def _shared_environment(*values: Any) -> Environment:
    host, system, cpu, cores, memory_mb, python, libraries = values
    return Environment(
        typed(host, str),
        typed(system, str),
        typed(cpu, str),
        typed(cores, int),
        typed(memory_mb, int),
        typed(python, str),
        {name: typed(version, str) for name, version in libraries},
    )


def counters(data: Any) -> dict[str, int]:
    return {name: typed(number, int) for name, number in data.items()}


@cache
def this_environment() -> Environment:
    from importlib import metadata

    import psutil

    libraries = {}
    for name in _LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            libraries[name] = metadata.version(name)
    return Environment(
        platform.node(),
        f"{platform.system()} {platform.release()} {platform.machine()}",
        _cpu_name(),
        all_cores(),
        psutil.virtual_memory().total >> 20,
        f"{platform.python_implementation()} {platform.python_version()}",
        libraries,
    )


def _cpu_name() -> str:
    with contextlib.suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()

"""What a record says besides its result: which puzzle, what was expected, and on which machine."""

from __future__ import annotations

import contextlib
import platform
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from queenslab._util.codec import Plain, digest_of
from queenslab.core.puzzle import CLASSIC, Puzzle, puzzle_id
from queenslab.runners.tasks.job import Job, all_cores

GROUPS = {
    "empty": "empty boards",
    "given": "given puzzles",
    "completion": "random completions",
    "blocked": "blocked queens",
    "diagonals": "excluded diagonals",
    "regions": "coloured regions",
    "weighted": "weighted boards",
}
"""Each family, with the group that its puzzles are in unless the suite names one."""

_LIBRARIES = ("queenslab", "ortools", "python-sat", "python-constraint2", "numba", "numpy")


def command_options(**options: object) -> list[str]:
    """Keywords as the words of a command line. None and False are left out."""
    words = []
    for name, value in options.items():
        if value is not None and value is not False:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return words


@dataclass(frozen=True)
class PuzzleInfo(Plain):
    """Names a puzzle without holding its squares."""

    id: str
    """Equal for equal puzzles, wherever they came from."""
    label: str
    n: int
    group: str = GROUPS["empty"]
    family: str = "empty"
    """`empty`, `given` (as by a file), or the family that it was generated from."""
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
        family = details.pop(
            "family", "empty" if puzzle.is_bare and not puzzle.weights else "given"
        )
        group = GROUPS[family] + ("" if puzzle.rules == CLASSIC else f" ({puzzle.rules})")
        return cls(
            puzzle_id(puzzle),
            label or puzzle.describe(),
            puzzle.n,
            details.pop("group", None) or group,
            family,
            sum(map(len, (puzzle.queens, puzzle.blocks, puzzle.sums, puzzle.differences))),
            **details,
        )

    def for_job(self, job: Job) -> PuzzleInfo:
        """To maximize is another question than to minimize, so it is kept apart."""
        if not job.maximize:
            return self
        identity, label, group = (f"{x}, maximized" for x in (self.id, self.label, self.group))
        return replace(self, id=digest_of(identity.encode()), label=label, group=group)


@dataclass(frozen=True)
class Environment(Plain):
    """The machine and software of a run."""

    host: str
    system: str
    cpu: str
    cores: int
    memory_mb: int
    python: str
    libraries: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The version of queenslab and of each library that the models use."""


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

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
        flag = f"--{name.replace('_', '-')}"
        if value is True:
            words.append(flag)
        elif value is not None and value is not False:
            words += [flag, str(value)]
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
    def of(
        cls,
        puzzle: Puzzle,
        label: str = "",
        *,
        family: str | None = None,
        group: str | None = None,
        **details: Any,
    ) -> PuzzleInfo:
        if family is None:
            family = "empty" if puzzle.is_bare and not puzzle.weights else "given"
        if not group:
            group = GROUPS[family] + ("" if puzzle.rules == CLASSIC else f" ({puzzle.rules})")
        constraints = puzzle.queens, puzzle.blocks, puzzle.sums, puzzle.differences
        return cls(
            id=puzzle_id(puzzle),
            label=label or puzzle.describe(),
            n=puzzle.n,
            group=group,
            family=family,
            constraints=sum(map(len, constraints)),
            **details,
        )

    def for_job(self, job: Job) -> PuzzleInfo:
        """To maximize is another question than to minimize, so it is kept apart."""
        if not job.maximize:
            return self
        return replace(
            self,
            id=digest_of(f"{self.id}, maximized".encode()),
            label=f"{self.label}, maximized",
            group=f"{self.group}, maximized",
        )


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
        host=platform.node(),
        system=f"{platform.system()} {platform.release()} {platform.machine()}",
        cpu=_cpu_name(),
        cores=all_cores(),
        memory_mb=psutil.virtual_memory().total >> 20,
        python=f"{platform.python_implementation()} {platform.python_version()}",
        libraries=libraries,
    )


def _cpu_name() -> str:
    with contextlib.suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()

"""One timed run in a fresh process, with its answer checked on its own."""

from __future__ import annotations

import hashlib
from array import array
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from queenslab import published
from queenslab.checker import check_solution, is_solution
from queenslab.puzzle import Puzzle, Solution
from queenslab.results import Result, Status, Task
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.tasks.jobs import Event, Found, Job
from queenslab.runners.tasks.run import run
from queenslab.text import counted

DEFAULT_SECONDS = 10.0
DEFAULT_MEMORY_MB = 4096.0
MAX_STORED_ROWS = 256
"""A record holds a larger board only as its digest."""
_MAX_KEPT_SQUARES = 40_000_000


@dataclass(frozen=True)
class Dispute:
    """Something wrong, the models that it concerns, and a board that proves it if one does."""

    models: tuple[str, ...]
    message: str
    board: Solution | None = None

    def to_json(self) -> dict[str, Any]:
        board = None if self.board is None else list(self.board)
        return {"models": list(self.models), "message": self.message, "board": board}


@dataclass(frozen=True)
class Run:
    """One model's timed run in a comparison."""

    model: str
    """As it was asked for. `result.model` names the model that `auto` chose."""
    result: Result
    faults: tuple[Dispute, ...] = ()
    """What the checker and the published values hold against this run."""
    digest: str | None = None
    """For `list`: equal for equal sets of solutions, in any order. Also names a large board."""

    def to_json(self) -> dict[str, Any]:
        return self.result.to_json() | {
            "model": self.model,
            "answered_by": self.result.model,
            "faults": [fault.to_json() for fault in self.faults],
            "digest": self.digest,
        }


class Listed:
    """The boards of a list job, packed, since there may be millions.

    Past a cap on memory they are checked and digested but not kept, so a late duplicate shows
    only as a different digest or total.
    """

    def __init__(self, job: Job) -> None:
        self._job = job
        self._unchecked: list[Solution] = []
        self._digest = 0
        self.kept: set[bytes] = set()
        self.is_whole = True
        self.faults: dict[str, Dispute] = {}

    def add(self, event: Event) -> None:
        if isinstance(event, Found):
            self._unchecked.append(event.board)
            # Checking is put off where it can be, so that it does not slow the timed search.
            if len(self._unchecked) * self._job.puzzle.n > _MAX_KEPT_SQUARES // 4:
                self.check()

    def check(self) -> None:
        puzzle, model = self._job.puzzle, self._job.model
        for board in self._unchecked:
            if not is_solution(puzzle, board):
                if "invalid" not in self.faults:
                    self.faults["invalid"] = _invalid(puzzle, board, model)
                continue
            packed = array("i", board).tobytes()
            self._digest += int.from_bytes(hashlib.blake2b(packed, digest_size=16).digest())
            if packed in self.kept:
                message = f"{model} listed the same solution twice"
                self.faults.setdefault("duplicate", Dispute((model,), message, board))
            elif len(self.kept) * puzzle.n < _MAX_KEPT_SQUARES:
                self.kept.add(packed)
            else:
                self.is_whole = False
        self._unchecked.clear()

    def digest(self) -> str:
        return f"{self._digest % 2**128:032x}"

    def one_missing_from(self, other: Listed) -> Solution | None:
        missing = self.kept - other.kept if other.is_whole else ()
        return min((tuple(array("i", packed)) for packed in missing), default=None)


def timed_run(job: Job, limits: Limits, listed: Listed | None = None) -> Run:
    """Run the job and check it. Pass `listed` to keep the boards of a list job."""
    listed = listed or Listed(job)
    result = run(job, limits, listed.add)
    listed.check()
    faults = [*listed.faults.values()]
    if result.solution is not None and not is_solution(job.puzzle, result.solution):
        faults.append(_invalid(job.puzzle, result.solution, job.model))
    if not faults:
        faults += against_published(job, result)
    digest = listed.digest() if job.task is Task.LIST and result.answered else None
    if not faults and result.solution is not None and len(result.solution) > MAX_STORED_ROWS:
        digest = digest_of(array("i", result.solution).tobytes())
    return Run(job.model, result, tuple(faults), digest)


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _invalid(puzzle: Puzzle, board: Solution, model: str) -> Dispute:
    fault = check_solution(puzzle, board).faults[0]
    return Dispute((model,), f"{model} returned an invalid board: {fault}", board)


def against_published(job: Job, result: Result) -> Iterator[Dispute]:
    """What the published values hold against an answer. They cover empty boards only."""
    if not job.puzzle.is_empty:
        return
    n, model = job.puzzle.n, job.model
    total = (published.FUNDAMENTAL if job.fundamental else published.SOLUTIONS).get(n)
    first = published.FIRST_SOLUTIONS.get(n)
    if result.status is Status.IMPOSSIBLE and published.has_solution(n):
        yield Dispute((model,), f"{model} calls n={n} impossible, which it is not", first)
    elif total is not None and _miscounts(result, total):
        yield Dispute((model,), f"{model} {claim(result)}; the published number is {total:,}")
    elif job.task is Task.FIRST and first and result.solution not in (None, first):
        yield Dispute((model,), f"{model} did not find the published first solution", first)


def _miscounts(result: Result, total: int) -> bool:
    """Even a count that was cut short is wrong if it has passed the total."""
    return result.count not in (None, total) or (result.at_least or 0) > total


def claim(result: Result) -> str:
    """What a count or list says, to follow the model's name."""
    if result.count is None:
        return f"found at least {counted(result.at_least or 0, 'solution')}"
    return f"found {counted(result.count, 'solution')}"

"""One timed run in a fresh process, with its answer checked on its own."""

from __future__ import annotations

import hashlib
from array import array
from dataclasses import dataclass
from typing import Any

from queenslab._util.codec import digest_of, json_object
from queenslab._util.text import short_repr
from queenslab.checking.board import is_solution
from queenslab.core.answers import Result, Task
from queenslab.core.puzzle import Columns, Solution
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.judge import Dispute, faults_of, invalid_board
from queenslab.runners.running.stream import run_job
from queenslab.runners.tasks.job import Found, Job

DEFAULT_SECONDS = 10.0
DEFAULT_MEMORY_MB = 4096.0
MAX_STORED_ROWS = 256
"""A record holds a larger board only as its digest."""
_MAX_KEPT_SQUARES = 40_000_000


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

    __repr__ = short_repr

    def to_json(self) -> dict[str, Any]:
        return self.result.to_json() | {
            "answered_by": self.result.model,
            **json_object(self, "model", "faults", "digest"),
        }


class ListedBoards:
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

    def add(self, event: object) -> None:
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
                    self.faults["invalid"] = invalid_board(puzzle, board, model)
                continue
            packed = array("i", board).tobytes()
            self._digest += int.from_bytes(hashlib.blake2b(packed, digest_size=16).digest())
            if packed in self.kept:
                message = f"{model} listed the same solution twice"
                self.faults.setdefault("duplicate", Dispute((model,), message, tuple(board)))
            elif len(self.kept) * puzzle.n < _MAX_KEPT_SQUARES:
                self.kept.add(packed)
            else:
                self.is_whole = False
        self._unchecked.clear()

    def digest(self) -> str:
        return f"{self._digest % 2**128:032x}"

    def one_missing_from(self, other: ListedBoards) -> Columns | None:
        missing = self.kept - other.kept if other.is_whole else ()
        return min((tuple(array("i", packed)) for packed in missing), default=None)


def timed_run(job: Job, limits: Limits, listed: ListedBoards | None = None) -> Run:
    """Run the job and check it. Pass `listed` to keep the boards of a list job."""
    listed = listed or ListedBoards(job)
    result = run_job(job, limits, listed.add, fresh=True)
    listed.check()
    faults = [*listed.faults.values()] or [*faults_of(job, result)]
    digest = listed.digest() if job.task is Task.LIST and result.answered else None
    if not faults and result.solution is not None and len(result.solution) > MAX_STORED_ROWS:
        digest = digest_of(array("i", result.solution).tobytes())
    return Run(job.model, result, tuple(faults), digest)

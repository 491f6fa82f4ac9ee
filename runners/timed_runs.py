"""One timed run in a process of its own, with its answer checked on its own."""

from __future__ import annotations

from array import array
from dataclasses import replace

from queenslab._util.codec import digest_of
from queenslab.checking.board import is_solution
from queenslab.core.answers import Dispute, Run, answer_fields
from queenslab.core.puzzle import Columns, Solution
from queenslab.runners.judge import fault_of, invalid_board
from queenslab.runners.loading.driver import Found
from queenslab.runners.running.stream import run_job
from queenslab.runners.tasks import TASKS
from queenslab.runners.tasks.job import Job

DEFAULT_SECONDS = 10.0
DEFAULT_MEMORY_MB = 4096.0
MAX_STORED_ROWS = 256
"""A record holds a larger board only as its digest."""
_MAX_KEPT_SQUARES = 40_000_000
_MAX_UNCHECKED_SQUARES = 10_000_000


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
        self.faults: list[Dispute] = []
        """The first invalid board and the first duplicate, in the order that they came."""
        self._has_invalid = self._has_duplicate = False

    def add(self, event: object) -> None:
        if isinstance(event, Found):
            self._unchecked.append(event.board)
            # Checking is put off where it can be, so that it does not slow the timed search.
            if len(self._unchecked) * self._job.puzzle.n > _MAX_UNCHECKED_SQUARES:
                self.check()

    def check(self) -> None:
        import hashlib  # Late, since every command loads this file.

        puzzle, model = self._job.puzzle, self._job.model
        for board in self._unchecked:
            if not is_solution(puzzle, board):
                if not self._has_invalid:
                    self._has_invalid = True
                    self.faults.append(invalid_board(puzzle, board, model))
                continue
            packed = array("i", board).tobytes()
            self._digest += int.from_bytes(hashlib.blake2b(packed, digest_size=16).digest())
            if packed in self.kept:
                if not self._has_duplicate:
                    self._has_duplicate = True
                    message = f"{model} listed the same solution twice"
                    self.faults.append(Dispute((model,), message, tuple(board)))
            elif len(self.kept) * puzzle.n < _MAX_KEPT_SQUARES:
                self.kept.add(packed)
            else:
                self.is_whole = False
        self._unchecked.clear()

    def digest(self) -> str:
        """The sum of the boards' hashes, so that their order does not matter."""
        return f"{self._digest % 2**128:032x}"

    def one_missing_from(self, other: ListedBoards) -> Columns | None:
        if not other.is_whole:
            return None
        missing = self.kept - other.kept
        return min((tuple(array("i", packed)) for packed in missing), default=None)


def timed_run(job: Job, listed: ListedBoards | None = None) -> Run:
    """Run the job and check it. Pass `listed` to keep the boards of a list job."""
    listed = listed or ListedBoards(job)
    result = run_job(job, listed.add, fresh=True)
    listed.check()
    run = Run(**answer_fields(result, model=job.model), puzzle=job.puzzle)
    faults = tuple(listed.faults)
    if not faults and (fault := fault_of(run)):
        faults = (fault,)
    digest = listed.digest() if TASKS[job.task].lists_boards and run.answered else None
    if not faults and run.solution is not None and len(run.solution) > MAX_STORED_ROWS:
        digest = digest_of(array("i", run.solution).tobytes())
    answered_by = result.answered_by or result.model
    return replace(run, answered_by=answered_by, faults=faults, digest=digest)

"""A run that is yet to be made, and the record that it becomes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from queenslab._util.codec import shared_fields
from queenslab.errors import InputError
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.judge import Dispute, Expected
from queenslab.runners.store.context import PuzzleInfo, this_environment
from queenslab.runners.store.digests import NO_DIGESTS, Digests, model_digests
from queenslab.runners.store.records import Key, Record, run_key
from queenslab.runners.tasks.job import Job
from queenslab.runners.timed_runs import MAX_STORED_ROWS, Run, timed_run


@dataclass(frozen=True, slots=True)
class PlannedRun:
    puzzle: PuzzleInfo
    job: Job
    model: str
    """As the suite names it. For a model file, `job.model` is the whole path."""
    repeat: int
    limits: Limits
    digests: Digests = NO_DIGESTS
    expected: Expected | None = None
    series: Hashable = None
    """Shared by one model's runs on growing boards, which stop once it hits a limit."""

    @property
    def key(self) -> Key:
        job = self.job
        return run_key(self.puzzle, job.task, job.fundamental, self.model, self.repeat, job.seed)

    def record(self, run: Run) -> Record:
        faults = [
            Dispute(
                (self.model,),
                each.message.replace(self.job.model, self.model),
                _storable(each.board),
            )
            for each in run.faults
        ]
        answer = shared_fields(run.result, Record) | {
            "solution": _storable(run.result.solution),
            "answered_by": run.result.model.replace(self.job.model, self.model),
        }
        return self._record(answer | {"digest": run.digest, "faults": tuple(faults)})

    def skipped(self, limit_hit_at: int) -> Record:
        return self._record({"reason": f"skipped: it hit its limit at n={limit_hit_at}"})

    def _record(self, answer: dict[str, Any]) -> Record:
        asked = shared_fields(self.job, Record) | shared_fields(self, Record)
        asked |= self.digests._asdict()
        now = datetime.now(UTC).isoformat(timespec="seconds")
        return Record(**answer | asked, environment=this_environment(), finished_at=now)


def make_run(planned: PlannedRun, concurrent: bool) -> Record:
    """Make the run on this machine."""
    if model_digests(planned.job.model) != planned.digests:
        host = this_environment().host
        raise InputError(
            f"{planned.job.model} on {host} is not the file that the campaign began with"
        )
    return replace(planned.record(timed_run(planned.job, planned.limits)), concurrent=concurrent)


def _storable(board: Sequence[int] | None) -> tuple[int, ...] | None:
    return None if board is None or len(board) > MAX_STORED_ROWS else tuple(board)

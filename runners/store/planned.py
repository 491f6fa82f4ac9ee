"""A run that is yet to be made, and the record that it becomes."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from queenslab.errors import InputError
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.store.context import Expected, PuzzleInfo, model_digest, this_environment
from queenslab.runners.store.records import RESULT_FIELDS, Key, Record, run_key
from queenslab.runners.tasks.jobs import Job
from queenslab.runners.timed_runs import MAX_STORED_ROWS, Dispute, Run, timed_run


@dataclass(frozen=True, slots=True)
class PlannedRun:
    puzzle: PuzzleInfo
    job: Job
    model: str
    """As the suite names it. For a model file, `job.model` is the whole path."""
    repeat: int
    limits: Limits
    model_digest: str | None = None
    expected: Expected | None = None
    series: Hashable = None
    """Shared by one model's runs on growing boards, which stop once it hits a limit."""

    @property
    def key(self) -> Key:
        job = self.job
        return run_key(self.puzzle, job.task, job.fundamental, self.model, self.repeat, job.seed)

    def record(self, run: Run) -> Record:
        fields = {name: getattr(run.result, name) for name in RESULT_FIELDS}
        fields["solution"] = _storable(run.result.solution)
        return self._record(
            **fields,
            outcome=run.result.outcome,
            digest=run.digest,
            answered_by=self.model if self.model_digest else run.result.model,
            faults=tuple(
                Dispute(
                    (self.model,),
                    fault.message.replace(self.job.model, self.model),
                    _storable(fault.board),
                )
                for fault in run.faults
            ),
        )

    def skipped(self, limit_hit_at: int) -> Record:
        return self._record(reason=f"skipped: it hit its limit at n={limit_hit_at}")

    def _record(self, **fields: Any) -> Record:
        return Record(
            self.puzzle,
            self.job.task,
            self.model,
            this_environment(),
            fundamental=self.job.fundamental,
            repeat=self.repeat,
            seed=self.job.seed,
            threads=self.job.threads,
            limits=self.limits,
            expected=self.expected,
            model_digest=self.model_digest,
            finished_at=datetime.now(UTC).isoformat(timespec="seconds"),
            **fields,
        )


def make_run(planned: PlannedRun, concurrent: bool) -> Record:
    """Make the run on this machine."""
    if model_digest(planned.job.model) != planned.model_digest:
        host = this_environment().host
        raise InputError(
            f"{planned.job.model} on {host} is not the file that the campaign began with"
        )
    return replace(planned.record(timed_run(planned.job, planned.limits)), concurrent=concurrent)


def _storable(board: Sequence[int] | None) -> tuple[int, ...] | None:
    return None if board is None or len(board) > MAX_STORED_ROWS else tuple(board)

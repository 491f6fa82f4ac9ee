"""A run that is yet to be made, and the record that it becomes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from queenslab.core.answers import Dispute, Outcome, Result, answer_fields
from queenslab.errors import InputError
from queenslab.runners.judge import Expected
from queenslab.runners.store.context import PuzzleInfo, this_environment
from queenslab.runners.store.digests import NO_DIGESTS, Digests, model_digests
from queenslab.runners.store.records import Key, Record, run_key
from queenslab.runners.tasks.job import Job
from queenslab.runners.timed_runs import MAX_STORED_ROWS, timed_run


@dataclass(frozen=True, slots=True)
class PlannedRun:
    puzzle: PuzzleInfo
    job: Job
    model: str
    """As the suite names it. For a model file, `job.model` is the whole path."""
    repeat: int
    digests: Digests = NO_DIGESTS
    expected: Expected | None = None
    series: Hashable = None
    """Shared by one model's runs on growing boards, which stop once it hits a limit."""

    @property
    def key(self) -> Key:
        job = self.job
        return run_key(self.puzzle, job.task, job.fundamental, self.model, self.repeat, job.seed)

    def record(self, run: Result) -> Record:
        def named(text: str) -> str:
            return text.replace(self.job.model, self.model)

        faults = tuple(
            Dispute((self.model,), named(fault.message), _storable(fault.board))
            for fault in run.faults
        )
        stored = answer_fields(
            run,
            model=self.model,
            answered_by=named(run.answered_by) if run.answered_by else None,
            solution=_storable(run.solution),
            faults=faults,
        )
        return Record(
            **stored,
            **self.digests._asdict(),
            puzzle=self.puzzle,
            environment=this_environment(),
            repeat=self.repeat,
            seed=self.job.seed,
            threads=self.job.threads,
            limits=self.job.limits,
            expected=self.expected,
            finished_at=datetime.now(UTC).isoformat(timespec="seconds"),
        )

    def skipped(self, limit_hit_at: int) -> Record:
        reason = f"skipped: it hit its limit at n={limit_hit_at}"
        return self.record(self.job.result(outcome=Outcome.SKIPPED, reason=reason))


def make_run(planned: PlannedRun, *, concurrent: bool) -> Record:
    """Make the run on this machine."""
    if model_digests(planned.job.model) != planned.digests:
        host = this_environment().host
        raise InputError(
            f"{planned.job.model} on {host} is not the file that the campaign began with"
        )
    return replace(planned.record(timed_run(planned.job)), concurrent=concurrent)


def _storable(board: Sequence[int] | None) -> tuple[int, ...] | None:
    return None if board is None or len(board) > MAX_STORED_ROWS else tuple(board)

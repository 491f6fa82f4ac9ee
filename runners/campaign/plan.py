"""A run that is yet to be made, and the order in which a campaign's runs may start."""

from __future__ import annotations

import heapq
import math
from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from queenslab.errors import InputError
from queenslab.models.jobs import Job
from queenslab.results import Outcome
from queenslab.runners.campaign.context import Expected, PuzzleInfo, model_digest, this_environment
from queenslab.runners.campaign.records import RESULT_FIELDS, Key, Record, run_key
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.trials import MAX_STORED_ROWS, Dispute, Run, run_trial


@dataclass(frozen=True, slots=True)
class Trial:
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


def make_run(trial: Trial, concurrent: bool) -> Record:
    """Make the run on this machine."""
    if model_digest(trial.job.model) != trial.model_digest:
        host = this_environment().host
        raise InputError(
            f"{trial.job.model} on {host} is not the file that the campaign began with"
        )
    return replace(trial.record(run_trial(trial.job, trial.limits)), concurrent=concurrent)


def _storable(board: Sequence[int] | None) -> tuple[int, ...] | None:
    return None if board is None or len(board) > MAX_STORED_ROWS else tuple(board)


class Agenda:
    """The trials that are not yet saved, in their planned order.

    A series has one run going at a time, so that what is skipped does not depend on the workers.
    """

    def __init__(self, trials: Sequence[Trial], saved: Mapping[Key, Record]) -> None:
        self._trials = trials
        self._ready: list[int] = []
        self._chains: dict[Hashable, deque[int]] = defaultdict(deque)
        self._limit_hit_at: dict[Hashable, int] = {}
        self.left = 0
        for number, trial in enumerate(trials):
            record = saved.get(trial.key)
            if record and (not record.skipped or self.reason_to_skip(trial)):
                self._note(trial, record)
                continue
            self.left += 1
            if trial.series is not None:
                self._chains[trial.series].append(number)
            if trial.series is None or len(self._chains[trial.series]) == 1:
                self._ready.append(number)

    def take(self) -> Trial | None:
        """None when all that are left wait for a run that is going."""
        return self._trials[heapq.heappop(self._ready)] if self._ready else None

    def reason_to_skip(self, trial: Trial) -> int | None:
        """The smaller size at which the model hit its limit."""
        n = self._limit_hit_at.get(trial.series)
        return n if n is not None and n < trial.puzzle.n else None

    def finish(self, trial: Trial, record: Record) -> None:
        self.left -= 1
        self._note(trial, record)
        if chain := self._chains.get(trial.series):
            chain.popleft()
            if chain:
                heapq.heappush(self._ready, chain[0])

    def _note(self, trial: Trial, record: Record) -> None:
        hit_limit = record.outcome in (Outcome.TIMEOUT, Outcome.MEMORY)
        earlier = self._limit_hit_at.get(trial.series, math.inf)
        if hit_limit and trial.series is not None and trial.puzzle.n < earlier:
            self._limit_hit_at[trial.series] = trial.puzzle.n

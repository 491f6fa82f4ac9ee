"""One saved run, and reading a folder of them. docs/formats.md describes the stored form."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from queenslab.errors import InputError
from queenslab.puzzle import Puzzle
from queenslab.results import Outcome, Result, Seconds, Status, Task
from queenslab.runners.isolation.limits import NO_LIMITS, Limits
from queenslab.runners.store.context import Environment, Expected, PuzzleInfo, counters
from queenslab.runners.store.journal import optional, read_journal, typed
from queenslab.runners.timed_runs import Dispute, Run

RUNS_FILE = "runs.jsonl"
FORMAT, VERSION = "queenslab-run", 1
RESULT_FIELDS = (
    *("status", "solution", "count", "at_least", "classes", "reason"),
    *("seconds", "peak_memory_mb", "effort", "size"),
)

Key = tuple[object, ...]


def run_key(
    puzzle: PuzzleInfo, task: Task, fundamental: bool, model: str, repeat: int, seed: int
) -> Key:
    """What makes two runs the same. Two seeds that generate one puzzle are still two samples."""
    return puzzle.id, puzzle.family, puzzle.seed, task, fundamental, model, repeat, seed


@dataclass(frozen=True, slots=True)
class Record:
    """One run of one model on one puzzle and task. The answer's fields are those of `Result`."""

    puzzle: PuzzleInfo
    task: Task
    model: str
    """As it was asked for, with its options."""
    environment: Environment
    outcome: Outcome | None = None
    """None if the run was skipped: the model had already hit its limit in the series."""
    status: Status = Status.UNKNOWN
    solution: tuple[int, ...] | None = None
    """Past 256 rows the board is checked but not stored, and `digest` stands for it."""
    count: int | None = None
    at_least: int | None = None
    classes: Mapping[int, int] | None = None
    digest: str | None = None
    reason: str | None = None
    answered_by: str | None = None
    """The model that `auto` chose; otherwise the same as `model`."""
    faults: tuple[Dispute, ...] = ()
    """What the checker and the published values hold against this run."""
    seconds: Seconds = field(default_factory=Seconds)
    peak_memory_mb: float | None = None
    effort: Mapping[str, int] = field(default_factory=dict)
    size: Mapping[str, int] = field(default_factory=dict)
    fundamental: bool = False
    repeat: int = 0
    """Counted from 0."""
    seed: int = 0
    threads: int = 1
    limits: Limits = NO_LIMITS
    expected: Expected | None = None
    model_digest: str | None = None
    """Of a model file's bytes, so that an edited file is not taken for the same model."""
    concurrent: bool = False
    """Whether other runs of the campaign may have been going on at the same time."""
    suite: str = ""
    command: str = ""
    """The command line that makes this run again."""
    finished_at: str = ""
    """UTC, in ISO 8601."""

    @property
    def key(self) -> Key:
        return run_key(self.puzzle, self.task, self.fundamental, self.model, self.repeat, self.seed)

    @property
    def skipped(self) -> bool:
        return self.outcome is None

    @property
    def answered(self) -> bool:
        """Whether it gave an answer, right or wrong."""
        return self.outcome is Outcome.FINISHED and self.status is not Status.UNKNOWN

    def as_run(self, puzzle: Puzzle) -> Run:
        """The run as a comparison holds it."""
        result = Result(
            puzzle,
            self.task,
            self.answered_by or self.model,
            self.outcome or Outcome.TIMEOUT,
            **{name: getattr(self, name) for name in RESULT_FIELDS},
        )
        return Run(self.model, result, self.faults, self.digest)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "puzzle": self.puzzle.to_json(),
            "n": self.puzzle.n,
            "task": self.task.value,
            "fundamental": self.fundamental,
            "model": self.model,
            "model_digest": self.model_digest,
            "repeat": self.repeat,
            "seed": self.seed,
            "threads": self.threads,
            "limits": asdict(self.limits),
            "outcome": "skipped" if self.outcome is None else self.outcome.value,
            "status": self.status.value,
            "solution": None if self.solution is None else list(self.solution),
            "count": self.count,
            "at_least": self.at_least,
            "classes": self.classes and {str(size): k for size, k in self.classes.items()},
            "digest": self.digest,
            "reason": self.reason,
            "answered_by": self.answered_by,
            "faults": [fault.to_json() for fault in self.faults],
            "expected": self.expected and self.expected.to_json(),
            "seconds": asdict(self.seconds),
            "peak_memory_mb": self.peak_memory_mb,
            "effort": dict(self.effort),
            "size": dict(self.size),
            "concurrent": self.concurrent,
            "environment": self.environment.to_json(),
            "suite": self.suite,
            "command": self.command,
            "finished_at": self.finished_at,
        }

    @classmethod
    def from_json(cls, data: Any) -> Record:
        limits, seconds, classes = data["limits"], data["seconds"], data["classes"]
        return cls(
            puzzle=PuzzleInfo.from_json(data["puzzle"]),
            task=Task(data["task"]),
            model=typed(data["model"], str),
            environment=Environment.from_json(data["environment"]),
            outcome=None if data["outcome"] == "skipped" else Outcome(data["outcome"]),
            status=Status(data["status"]),
            solution=_board(data["solution"]),
            count=optional(data["count"], int),
            at_least=optional(data["at_least"], int),
            classes=None if classes is None else {int(s): k for s, k in counters(classes).items()},
            digest=optional(data["digest"], str),
            reason=optional(data["reason"], str),
            answered_by=optional(data["answered_by"], str),
            faults=tuple(map(_fault, data["faults"])),
            seconds=Seconds(*(typed(seconds[name], float) for name in ("build", "solve", "cpu"))),
            peak_memory_mb=optional(data["peak_memory_mb"], float),
            effort=counters(data["effort"]),
            size=counters(data["size"]),
            fundamental=typed(data["fundamental"], bool),
            repeat=typed(data["repeat"], int),
            seed=typed(data["seed"], int),
            threads=typed(data["threads"], int),
            limits=Limits(optional(limits["seconds"], float), optional(limits["memory_mb"], float)),
            expected=None if data["expected"] is None else Expected.from_json(data["expected"]),
            model_digest=optional(data["model_digest"], str),
            concurrent=typed(data["concurrent"], bool),
            suite=typed(data["suite"], str),
            command=typed(data["command"], str),
            finished_at=typed(data["finished_at"], str),
        )


def read_records(directory: str | os.PathLike[str]) -> list[Record]:
    """The runs saved in a folder, in the order that they finished. A writer may be at work."""
    path = Path(directory) / RUNS_FILE
    if not path.is_file():
        raise InputError(
            f"{directory} has no {RUNS_FILE}; make one with: queenslab bench quick --out DIR"
        )
    records = list(read_journal(path, FORMAT, VERSION, Record.from_json))
    # A changed suite may have made a run that was skipped at first.
    made = {record.key for record in records if not record.skipped}
    return [record for record in records if not (record.skipped and record.key in made)]


def _board(data: Any) -> tuple[int, ...] | None:
    if data is not None and not set(map(type, typed(data, list))) <= {int}:
        raise TypeError("expected column numbers")
    return None if data is None else tuple(data)


def _fault(data: Any) -> Dispute:
    models = tuple(typed(model, str) for model in data["models"])
    return Dispute(models, typed(data["message"], str), _board(data["board"]))

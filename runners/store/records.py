"""One saved run, and reading a folder of them. docs/formats.md describes the stored form."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Any

from queenslab._util.codec import from_json, json_object
from queenslab._util.text import counted
from queenslab.core.answers import OF_BEST, Answer, Outcome, Task
from queenslab.errors import InputError
from queenslab.runners.isolation.limits import NO_LIMITS, Limits
from queenslab.runners.judge import Expected
from queenslab.runners.loading.spec import is_users_own
from queenslab.runners.store.context import Environment, PuzzleInfo
from queenslab.runners.store.journal import read_journal

RUNS_FILE = "runs.jsonl"
FORMAT, VERSION = "queenslab-run", 1

Key = tuple[object, ...]


def run_key(
    puzzle: PuzzleInfo, task: Task, fundamental: bool, model: str, repeat: int, seed: int
) -> Key:
    """What makes two runs the same. Two seeds that generate one puzzle are still two samples."""
    return puzzle.id, puzzle.family, puzzle.seed, task, fundamental, model, repeat, seed


@dataclass(frozen=True, kw_only=True, slots=True)
class Record(Answer):
    """One run of one model on one puzzle and task. `model` is the name asked for.

    Past 256 rows the board is checked but not stored, and `digest` stands for it.
    """

    puzzle: PuzzleInfo
    environment: Environment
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
    imports_digest: str | None = None
    """Of the modules beside a model file that it imports."""
    retry: bool = False
    """Whether it replaces the earlier records of its run, which had failed or lack `expected`."""

    _not_in_json = "key", "skipped", "answered", "failed"

    @property
    def key(self) -> Key:
        return run_key(self.puzzle, self.task, self.fundamental, self.model, self.repeat, self.seed)

    @property
    def skipped(self) -> bool:
        return self.outcome is Outcome.SKIPPED

    @property
    def failed(self) -> bool:
        """Whether it crashed, or its model was not installed."""
        return self.outcome is Outcome.ERROR or self.not_installed

    def to_json(self) -> dict[str, Any]:
        own = json_object(self).items()
        used = {key: value for key, value in own if value is not None or key not in OF_BEST}
        return {"format": FORMAT, "version": VERSION, "n": self.puzzle.n} | used

    @classmethod
    def from_json(cls, data: Any) -> Record:
        """Raises ValueError, LookupError or TypeError if the line is damaged."""
        # A default must not stand in for a key that is lost, nor a NaN for a measure.
        measures = [data["seconds"][name] for name in ("build", "solve", "cpu")]
        measures += [data["peak_memory_mb"] or 0, data["puzzle"]["published_halfway"] or 0]
        missing_keys = _REQUIRED_KEYS - data.keys()
        if missing_keys or not all(0 <= each < 2**63 for each in measures):
            raise ValueError("a key is missing, or a measure is out of range")
        environment = _shared(from_json(Environment, data["environment"]))
        return from_json(cls, _in_older_lines(data) | data | {"environment": environment})


_ADDED_LATER = {
    "reduced",
    "model_version",
    "imports_digest",
    "retry",
    "not_installed",
    "note",
    "claimed",
    "clock",
    *OF_BEST,
}
_REQUIRED_KEYS = {each.name for each in fields(Record)} - _ADDED_LATER


def _in_older_lines(data: Any) -> dict[str, bool]:
    """What a line means if it lacks these keys."""
    is_missing = data["outcome"] == Outcome.UNSUPPORTED and " needs the " in str(data["reason"])
    return {
        "reduced": data["model_digest"] is None,
        "not_installed": is_missing,
        "claimed": is_users_own(str(data["answered_by"] or data["model"])),
    }


@cache
def _shared(environment: Environment) -> Environment:
    """Thousands of records then hold one copy."""
    return environment


class _Records(list[Record]):
    def __repr__(self) -> str:
        records = counted(len(self), "record")
        return f"<{records}, from {self[0]}>" if self else f"<{records}>"


def read_records(directory: str | os.PathLike[str]) -> list[Record]:
    """The runs saved in a folder, in the order that they finished. A writer may be at work."""
    path = Path(directory) / RUNS_FILE
    if not path.is_file():
        raise InputError(
            f"{directory} has no {RUNS_FILE}; make one with: queenslab bench quick --out DIR"
        )
    return standing(list(read_journal(path, FORMAT, VERSION, Record.from_json)))


def standing(records: list[Record]) -> list[Record]:
    """The records that no later one replaces."""
    made = {record.key for record in records if not record.skipped}
    last_retry = {record.key: number for number, record in enumerate(records) if record.retry}

    def is_replaced(number: int, record: Record) -> bool:
        if record.skipped and record.key in made:  # A changed suite has made the run after all.
            return True
        if record.key not in last_retry or last_retry[record.key] <= number:
            return False
        is_written_again = record.finished_at == records[last_retry[record.key]].finished_at
        return record.failed or is_written_again

    return _Records(
        record for number, record in enumerate(records) if not is_replaced(number, record)
    )


def failures(records: Iterable[Record]) -> dict[str, str]:
    """For each model with runs that failed, their commonest reason."""
    reasons: dict[str, Counter[str]] = defaultdict(Counter)
    for record in records:
        if record.failed:
            reasons[record.model][record.reason or "no reason given"] += 1
    return {model: _commonest(reasons[model]) for model in sorted(reasons)}


def _commonest(reasons: Counter[str]) -> str:
    """A tie is broken by the words, so that the order of the records does not matter."""
    return max(reasons, key=lambda reason: (reasons[reason], reason))

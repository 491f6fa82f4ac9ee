"""A folder of records, open for its one writer."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from queenslab._util.text import counted
from queenslab.errors import InputError
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.store.digests import Digests
from queenslab.runners.store.journal import Journal
from queenslab.runners.store.planned import PlannedRun
from queenslab.runners.store.records import RUNS_FILE, Record, read_records
from queenslab.runners.store.versions import (
    STATED,
    Versions,
    change_of_version,
    versions_in,
    versions_now,
)


class Folder:
    """`suite` and `command` go into each record that is added. `retry` forgets failed runs."""

    def __init__(
        self, directory: str | os.PathLike[str], suite: str, command: str, *, retry: bool = False
    ) -> None:
        self._path = Path(directory)
        self._suite, self._command = suite, command
        try:
            self._path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {directory}: {error.strerror}") from None
        self._journal = Journal(self._path / RUNS_FILE)
        try:
            self.records = read_records(self._path)
        except BaseException:
            self._journal.close()
            raise
        kept = [record for record in self.records if not (retry and record.failed)]
        self.saved = {record.key: record for record in kept}
        """The latest record of each run."""
        self.added: list[Record] = []
        self._failed = {record.key for record in self.records if record.failed}
        self._settings = {(record.limits, record.threads) for record in self.records}
        self._digests = {
            record.model: Digests(record.model_digest, record.imports_digest) for record in kept
        }
        self._versions = defaultdict[str, set[tuple[str, str | None]]](set)
        for record in kept:
            self._versions[record.model].update(versions_in(record).items())
        self._unasked = {model for model, versions in self._versions.items() if versions}
        """The models whose saved versions are yet to be compared with today's."""

    def close(self) -> None:
        self._journal.close()

    def refuse_changes(
        self,
        planned_runs: Sequence[PlannedRun],
        ask: Callable[[str | None], Versions] = versions_now,
    ) -> None:
        """Runs that cannot fairly stand beside the saved ones are an InputError."""
        for difference in self._differences(planned_runs):
            self._refuse(difference)
        runnable_names = {each.model: each.job.model for each in planned_runs}
        for model, runnable in runnable_names.items():
            if model in self._unasked:
                self._unasked.remove(model)
                is_stated = any(name == STATED for name, _ in self._versions[model])
                self._refuse_other_version(model, ask(runnable if is_stated else None))

    def expect(self, planned_runs: Sequence[PlannedRun]) -> None:
        """Write the saved runs again for which the suite has come to expect an answer."""
        for planned in planned_runs:
            if planned.expected is None:
                continue
            saved = self.saved.get(planned.key)
            if saved and not saved.expected:
                self._write(replace(saved, expected=planned.expected, retry=True))

    def add(self, record: Record) -> None:
        self._refuse_other_version(record.model, versions_in(record))
        self._versions[record.model].update(versions_in(record).items())
        record = replace(
            record, suite=self._suite, command=self._command, retry=record.key in self._failed
        )
        self._write(record)
        self.added.append(record)

    def _write(self, record: Record) -> None:
        self._journal.append(record.to_json())
        self.records.append(record)
        self.saved[record.key] = record

    def _refuse(self, difference: str) -> None:
        raise InputError(f"{self._path} holds runs {difference}; use another folder")

    def _refuse_other_version(self, model: str, now: Versions) -> None:
        for name, version in self._versions[model]:
            if change := change_of_version({name: version}, now):
                self._refuse(f"of another version of {model}: {change}")

    def _differences(self, planned_runs: Sequence[PlannedRun]) -> Iterable[str]:
        for wanted in {(planned.job.limits, planned.job.threads) for planned in planned_runs}:
            for found in self._settings - {wanted}:
                yield f"with other limits ({_in_words(*found)}, not {_in_words(*wanted)})"
        for planned in planned_runs:
            saved_digests = self._digests.get(planned.model)
            if saved_digests is not None and not planned.digests.continues(saved_digests):
                yield f"of another version of {planned.model}, or of what it imports"
            saved = self.saved.get(planned.key) if planned.expected else None
            if saved and saved.expected not in (None, planned.expected):
                yield f"that expect another answer for {planned.puzzle.label}"


def _in_words(limits: Limits, threads: int) -> str:
    return f"{limits.describe()}, on {counted(threads, 'thread')}"

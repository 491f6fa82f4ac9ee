"""Records without host names and folders, since reports get published."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from queenslab.runners.store.context import Environment
from queenslab.runners.store.records import Record

# A folder's name may have spaces, unless a dot shows that it was a file's.
_FOLDERS = re.compile(
    r"""(?<![\w.:/<~)\]…-])(?:/|[A-Za-z]:[/\\]++)"""
    r"""(?:(?:[^\s/\\'",:.]++ (?!-)){0,3}[^\s/\\'",:]++[/\\]++)++"""
)


class Anonymiser:
    """Gives one machine or model the same name in all of the records that it was made with."""

    def __init__(self, records: Sequence[Record]) -> None:
        hosts = sorted({record.environment.host for record in records})
        self._hosts = {host: f"machine {number}" for number, host in enumerate(hosts, 1)}
        self._host = re.compile(rf"(?<=[/@])(?:{'|'.join(map(re.escape, hosts))})\b")
        self._text, self._machine = cache(self._text_of), cache(self._machine_of)
        self._models: dict[str, str] = {}
        uses = Counter[str]()
        for model in sorted({record.model for record in records}):
            uses[name := self._text(model)] += 1
            self._models[model] = name if uses[name] == 1 else f"{name} ({uses[name]})"
        self.real = {name: model for model, name in self._models.items()}

    def __call__(self, record: Record) -> Record:
        text, puzzle = self._text, record.puzzle
        faults = tuple(
            replace(x, models=tuple(map(self._model, x.models)), message=text(x.message))
            for x in record.faults
        )
        return replace(
            record,
            model=self._model(record.model),
            answered_by=record.answered_by and self._model(record.answered_by),
            model_version=record.model_version and text(record.model_version),
            reason=record.reason and text(record.reason),
            command=text(record.command),
            suite=text(record.suite),
            faults=faults,
            puzzle=replace(puzzle, label=text(puzzle.label), group=text(puzzle.group)),
            environment=self._machine(record.environment),
        )

    def labels(self, labels: Mapping[str, str]) -> dict[str, str]:
        return {self._model(model): label for model, label in labels.items()}

    def _model(self, name: str) -> str:
        return self._models.get(name, name)

    def _text_of(self, text: str) -> str:
        return self._host.sub("HOST", _FOLDERS.sub("", text))

    def _machine_of(self, machine: Environment) -> Environment:
        libraries = {self._text(name): self._text(x) for name, x in machine.libraries.items()}
        return replace(machine, host=self._hosts[machine.host], libraries=libraries)

"""Records without host names and folders, since reports get published.

A field that holds a path is cut to its last name. The names of groups and suites are the user's
own words, and stay. Only in messages, which may say anything, do paths have to be looked for.
"""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import PureWindowsPath

from queenslab.runners.loading.spec import is_model_file
from queenslab.runners.store.context import Environment
from queenslab.runners.store.records import Record

_ABSOLUTE_FOLDERS = re.compile(
    r"(?<![\w.:/<~)\]…-])"  # Not inside a word, an address or another path.
    r"(?:~?/|[A-Za-z]:[/\\]++)"  # The root, the home folder or a drive.
    r"(?:"  # Then one folder or more, each with:
    r"""(?:[^\s/\\'",:.]++ (?!-)){0,3}"""  # any first words, which a dot or an option would end,
    r"""[^\s/\\'",:]++[/\\]++"""  # and its last word with the separator.
    r")++"
)
# Only before a file with a suffix, or "and/or" and "1/2" would be paths too.
_RELATIVE_FOLDERS = re.compile(r"(?<![\w./\\-])(?:[\w.-]++[/\\])++(?=[\w-]++\.[A-Za-z])")
# The host after "://", with any user before it.
_ADDRESS = re.compile(r"(?<=://)(?:[^\s/@]*@)?(?:\[[^\]]*\]|[^\s/:]+)")
_NEXT_OPTION = re.compile(r":(?=\w+=)")
_SHELL_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|[^\s'"])+""")
_QUOTED = re.compile(r"""(['"])(.*?)\1""", re.DOTALL)


class Anonymiser:
    """Gives one machine, model or puzzle the same name in all of the records."""

    def __init__(self, records: Sequence[Record]) -> None:
        hosts = sorted({record.environment.host for record in records})
        self._hosts = {host: f"machine {number}" for number, host in enumerate(hosts, 1)}
        self._host = re.compile(rf"(?<=[/@])(?:{_any_of(hosts)})\b")
        self._models = _distinct_names((record.model for record in records), _cut_model)
        self._labels = _distinct_names((record.puzzle.label for record in records), _last_name)
        self.real_names = {shown: real for real, shown in self._models.items()}
        """Each model's name in the records, by the name that the report shows."""
        renamed = [real for real, shown in self._models.items() if shown != real]
        self._renamed = re.compile(rf"(?<![\w./\\-])(?:{_any_of(renamed)})(?!\w)")
        self._text = cache(self._text_of)
        self._machine = cache(self._machine_of)

    def __call__(self, record: Record) -> Record:
        text = self._text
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
            command=_cut_command(record.command),
            faults=faults,
            puzzle=replace(record.puzzle, label=self._labels[record.puzzle.label]),
            environment=self._machine(record.environment),
        )

    def labels(self, labels: Mapping[str, str]) -> dict[str, str]:
        return {self._models[x]: label for x, label in labels.items() if x in self._models}

    def _model(self, name: str) -> str:
        return self._models.get(name) or _cut_model(name)

    def _text_of(self, text: str) -> str:
        text = self._renamed.sub(lambda found: self._models[found[0]], text)
        return self._host.sub("HOST", _without_folders(text))

    def _machine_of(self, machine: Environment) -> Environment:
        libraries = {self._text(name): self._text(x) for name, x in machine.libraries.items()}
        return replace(machine, host=self._hosts[machine.host], libraries=libraries)


def _any_of(names: Iterable[str]) -> str:
    """A pattern for the longest of the names that fits. Without names, it matches nothing."""
    longest_first = sorted(filter(None, names), key=len, reverse=True)
    return "|".join(map(re.escape, longest_first)) or "(?!)"


def _distinct_names(names: Iterable[str], cut: Callable[[str], str]) -> dict[str, str]:
    """Cut each name, and number those that become equal. One that needs no cut stays as it is."""
    shown = {}
    uses = Counter[str]()
    for name in sorted(set(names), key=lambda name: (cut(name) != name, name)):
        short = cut(name)
        uses[short] += 1
        shown[name] = short if uses[short] == 1 else f"{short} ({uses[short]})"
    return shown


def _last_name(path: str) -> str:
    if "/" not in path and "\\" not in path:
        return path
    return PureWindowsPath(path).name or path  # Windows has both separators.


def _without_folders(text: str) -> str:
    return _RELATIVE_FOLDERS.sub("", _ABSOLUTE_FOLDERS.sub("", text))


def _cut_model(model: str) -> str:
    name, *settings = _NEXT_OPTION.split(model)
    parts = [_last_name(name) if is_model_file(name) else name]
    for setting in settings:
        option, _, value = setting.partition("=")
        value = _without_folders(value)
        if option == "command":
            value = _cut_command(value)
        parts.append(f"{option}={value}")
    return ":".join(parts)


@cache
def _cut_command(command: str) -> str:
    def cut(found: re.Match[str]) -> str:
        word = found[0]
        if "/" not in word and "\\" not in word:
            return word
        word = _QUOTED.sub(r"\2", word)  # Unlike shlex, this keeps Windows' backslashes.
        if command[: found.start()].endswith("--models "):
            return shlex.quote(",".join(map(_cut_model, word.split(","))))
        if "://" in word:
            return shlex.quote(_ADDRESS.sub("HOST", word))
        if word.startswith("-") and "=" in word:
            option, _, path = word.partition("=")
            return shlex.quote(f"{option}={_last_name(path)}")
        return shlex.quote(_last_name(word))

    return _SHELL_WORD.sub(cut, command)

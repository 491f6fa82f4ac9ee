"""The answers that a suite expects: one for all, a table by name, or a CSV file."""

import csv
import os
import re
import reprlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any

from queenslab._util.saving import in_use
from queenslab.core.answers import Status
from queenslab.errors import InputError
from queenslab.notations.files import decode_text
from queenslab.runners.bench.sources import PuzzleSource, SuitePuzzle
from queenslab.runners.bench.suite_table import SuiteTable
from queenslab.runners.judge import Expected

MAX_CSV_BYTES = 64 << 20
_KEYS = "file", "n", "constraints", "diagonals", "seed"
_ANSWERS = "status", "count"
_SYNONYMS = {"size": "n", "expect": "status", "expected": "status", "answer": "status"}

_WHOLE = re.compile(r"\+?(\d{1,40})(?:\.00?)?")  # As pandas writes it. 1.000 may be a thousand.
Answers = dict[tuple[str, ...], Expected]


class FileNames:
    """Finds the file that an answer names. One name must mean one file, in all of a suite."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._meant: dict[tuple[object, str], str] = {}

    def matching(
        self, names: Iterable[str], files: Iterable[str], source: object
    ) -> dict[str, str]:
        """For each of the names that fits a file, that file. `source` is where the names stand."""
        by_ending = defaultdict(list)
        for file in files:
            by_ending[PurePath(file).name].append(file)
        found = {}
        for name in names:
            for file in by_ending[PureWindowsPath(name).name]:
                if self._fits(name.replace("\\", "/"), file):
                    found[name] = self._meant.setdefault((source, name), file)
                    if found[name] != file:
                        raise InputError(
                            f"{name} may be {found[name]} or {file}; give its path, as ./{file}"
                        )
        return found

    def _fits(self, name: str, file: str) -> bool:
        path = PurePath(os.path.abspath(self._home / file))
        if PureWindowsPath(name).root and not os.path.exists(name):  # It is from another machine.
            return name.endswith(f"/{file.rpartition('../')[2]}")
        is_ending = path.as_posix().endswith(f"/{name}")
        return is_ending or path == PurePath(os.path.abspath(self._home / name))


def with_expectations(
    table: SuiteTable, source: PuzzleSource, home: Path, file_names: FileNames
) -> Iterator[tuple[SuitePuzzle, Expected | None]]:
    value = table.values.get("expect", {})
    if isinstance(value, str) and value.lower().endswith(".csv"):
        yield from _from_csv(table, source, home / value, file_names)
        return
    with table.about("expect"):
        every = None if isinstance(value, dict) else _expected(value)
        meant = {} if every else file_names.matching(value, source.names, table)
    answers: dict[str, Expected] = {}
    for name in () if every else value:
        with table.about(f"expect.{name}"):
            if name not in meant:
                raise InputError("is not one of these sizes, or a file's name in quotes")
            _add(answers, meant[name], _expected(value[name]))
    yield from ((entry, answers.get(entry.name, every)) for entry in source.entries())


def _add(answers: dict[Any, Expected], puzzle: object, answer: Expected) -> None:
    old = answers.get(puzzle, answer)
    if old.status is not answer.status or len({old.count, answer.count} - {None}) > 1:
        raise InputError("gives its puzzle a second, different answer")
    answers[puzzle] = old if answer.count is None else answer


def _expected(value: Any) -> Expected:
    if value in (Status.SOLVED, Status.IMPOSSIBLE):
        return Expected(Status(value))
    if type(value) is int and value >= 0:
        return Expected(Status.SOLVED if value else Status.IMPOSSIBLE, value)
    raise InputError(f'must be "solved", "impossible" or a count, not {reprlib.repr(value)}')


def _from_csv(
    table: SuiteTable, source: PuzzleSource, path: Path, file_names: FileNames
) -> Iterator[tuple[SuitePuzzle, Expected | None]]:
    in_use(path, "the expected answers")
    with table.about("expect"):
        try:
            keys, answers = _read(
                path, partial(file_names.matching, files=source.names, source=path)
            )
        except (OSError, ValueError, csv.Error) as error:
            raise InputError(f"{path.name}: {getattr(error, 'strerror', None) or error}") from None
    is_used = False
    for entry in source.entries():
        info = entry.info
        facts = {
            "file": entry.name if info.family == "given" else None,
            "n": info.n,
            "seed": info.seed,
        }
        facts |= {"constraints": info.constraints, "diagonals": info.parameters.get("diagonals")}
        answer = answers.get(tuple("" if facts[key] is None else str(facts[key]) for key in keys))
        is_used |= answer is not None
        yield entry, answer
    if not is_used:
        raise table.error(
            "expect", f"no row of {path.name} has the {' and '.join(keys)} of any of these puzzles"
        )


def _read(
    path: Path, files_meant: Callable[[Iterable[str]], dict[str, str]]
) -> tuple[list[str], Answers]:
    """The columns that name a puzzle, and the answer for each of their rows."""
    if path.stat().st_size > MAX_CSV_BYTES:
        raise InputError(f"too large: it may have {MAX_CSV_BYTES >> 20} MiB")
    rows = dict(_rows(decode_text(path.read_bytes()).splitlines()))
    if not rows:
        raise InputError("has no rows below its header")
    meant, answers = files_meant({row.get("file", "") for row in rows.values()}), Answers()
    for number, row in rows.items():
        keys = [key for key in _KEYS if key in row]
        try:
            for cell in filter(None, (row.get(column, "").lower() for column in _ANSWERS)):
                if cell != Status.UNKNOWN:
                    puzzle = (
                        meant.get(row[k], row[k]) if k == "file" else _whole(row[k]) for k in keys
                    )
                    answer = _whole(cell)
                    _add(
                        answers,
                        tuple(puzzle),
                        _expected(int(answer) if answer.isdecimal() else cell),
                    )
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    return keys, answers


def _whole(cell: str) -> str:
    """A number in its plain form. A cell without digits, such as "Total", stays as it is."""
    if number := _WHOLE.fullmatch(cell):
        return str(int(number[1]))
    if any(map(str.isdecimal, cell)):
        raise InputError(f"{reprlib.repr(cell)} is not a whole number")
    return cell


def _rows(lines: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Those below the header, which may have a title above it, with their line numbers."""
    for start, line in enumerate(lines, 1):
        delimiter = max(",;\t", key=line.count)
        cells = (cell.strip().lower() for cell in next(csv.reader([line], delimiter=delimiter), ()))
        names = [_SYNONYMS.get(cell, cell) for cell in cells]
        if {"file", "n"} & {*names} and {*_ANSWERS} & {*names}:
            reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
            for row in reader:
                values = (*map(str.strip, row), *[""] * len(names))
                yield start + reader.line_num, dict(zip(names, values, strict=False))
            return
    raise InputError("needs a header with the columns file or n, and status or count")

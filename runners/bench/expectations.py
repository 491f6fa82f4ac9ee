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
_KEY_COLUMNS = "file", "n", "constraints", "diagonals", "seed"
_ANSWER_COLUMNS = "status", "count"
_SYNONYMS = {"size": "n", "expect": "status", "expected": "status", "answer": "status"}

_WHOLE = re.compile(r"\+?(\d{1,40})(?:\.00?)?")  # As pandas writes it. 1.000 may be a thousand.
Answers = dict[tuple[str, ...], Expected]
"""By the cells of the columns that name a puzzle."""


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
                if not self._fits(name.replace("\\", "/"), file):
                    continue
                meant = self._meant.setdefault((source, name), file)
                if meant != file:
                    raise InputError(f"{name} may be {meant} or {file}; give its path, as ./{file}")
                found[name] = file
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
    """Each puzzle of a `[[puzzles]]` table, with the answer that its `expect` gives it."""
    value = table.values.get("expect", {})
    if isinstance(value, dict):
        yield from _from_table(table, source, value, file_names)
    elif isinstance(value, str) and value.lower().endswith(".csv"):
        yield from _from_csv(table, source, home / value, file_names)
    else:
        with table.about("expect"):
            expected = _expected(value)
        yield from ((entry, expected) for entry in source.entries())


def _from_table(
    table: SuiteTable, source: PuzzleSource, by_name: dict[str, Any], file_names: FileNames
) -> Iterator[tuple[SuitePuzzle, Expected | None]]:
    with table.about("expect"):
        meant = file_names.matching(by_name, source.names, table)
    answers: dict[str, Expected] = {}
    for name, value in by_name.items():
        with table.about(f"expect.{name}"):
            if name not in meant:
                raise InputError("is not one of these sizes, or a file's name in quotes")
            _add(answers, meant[name], _expected(value))
    yield from ((entry, answers.get(entry.name)) for entry in source.entries())


def _add(answers: dict[Any, Expected], puzzle: object, answer: Expected) -> None:
    """A puzzle may have several answers that agree. One with a count says the most."""
    old = answers.get(puzzle, answer)
    has_two_counts = old.count is not None and answer.count is not None
    if old.status is not answer.status or (has_two_counts and old.count != answer.count):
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
        answer = answers.get(_cells_naming(entry, keys))
        if answer is not None:
            is_used = True
        yield entry, answer
    if not is_used:
        raise table.error(
            "expect", f"no row of {path.name} has the {' and '.join(keys)} of any of these puzzles"
        )


def _cells_naming(entry: SuitePuzzle, keys: list[str]) -> tuple[str, ...]:
    """What a row about this puzzle would have in these columns."""
    info = entry.info
    facts = {
        "file": entry.name if info.family == "given" else None,
        "n": info.n,
        "seed": info.seed,
        "constraints": info.constraints,
        "diagonals": info.parameters.get("diagonals"),
    }
    return tuple("" if facts[key] is None else str(facts[key]) for key in keys)


def _read(
    path: Path, files_meant: Callable[[Iterable[str]], dict[str, str]]
) -> tuple[list[str], Answers]:
    """The columns that name a puzzle, and the answer for each of their rows."""
    if path.stat().st_size > MAX_CSV_BYTES:
        raise InputError(f"too large: it may have {MAX_CSV_BYTES >> 20} MiB")
    rows = dict(_rows(decode_text(path.read_bytes()).splitlines()))
    if not rows:
        raise InputError("has no rows below its header")
    meant = files_meant({row.get("file", "") for row in rows.values()})
    columns = next(iter(rows.values()))
    keys = [key for key in _KEY_COLUMNS if key in columns]

    def naming(key: str, cell: str) -> str:
        return meant.get(cell, cell) if key == "file" else _whole(cell)

    answers = Answers()
    for number, row in rows.items():
        try:
            for answer in _answers_in(row):
                puzzle = tuple(naming(key, row[key]) for key in keys)
                _add(answers, puzzle, _expected(answer))
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    return keys, answers


def _answers_in(row: dict[str, str]) -> Iterator[int | str]:
    """Its status and its count. A cell that is empty or says unknown is passed over."""
    for column in _ANSWER_COLUMNS:
        cell = row.get(column, "").lower()
        if cell and cell != Status.UNKNOWN:
            answer = _whole(cell)
            yield int(answer) if answer.isdecimal() else answer


def _whole(cell: str) -> str:
    """A number in its plain form. A cell without digits, such as "Total", stays as it is."""
    if number := _WHOLE.fullmatch(cell):
        return str(int(number[1]))
    if any(map(str.isdecimal, cell)):
        raise InputError(f"{reprlib.repr(cell)} is not a whole number")
    return cell


def _rows(lines: list[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows below the header, which may have a title above it, with their line numbers."""
    for start, line in enumerate(lines, 1):
        delimiter = max(",;\t", key=line.count)
        cells = (cell.strip().lower() for cell in next(csv.reader([line], delimiter=delimiter), ()))
        names = [_SYNONYMS.get(cell, cell) for cell in cells]
        names_a_puzzle = "file" in names or "n" in names
        has_answers = any(column in names for column in _ANSWER_COLUMNS)
        if names_a_puzzle and has_answers:
            reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
            for row in reader:
                padded = [cell.strip() for cell in row] + [""] * len(names)
                yield start + reader.line_num, dict(zip(names, padded, strict=False))
            return
    raise InputError("needs a header with the columns file or n, and status or count")

"""The answers that a suite expects: one for all, a table by name, or a CSV file."""

import csv
import reprlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.files import decode_text
from queenslab.results import Status
from queenslab.runners.agreement import Expected
from queenslab.runners.bench.sources import PuzzleSource, SuitePuzzle
from queenslab.runners.bench.suite_table import SuiteTable
from queenslab.saving import in_use

MAX_CSV_BYTES = 64 << 20
_KEYS = "file", "n", "constraints", "diagonals", "seed"
_ANSWERS = "status", "count"
_SYNONYMS = {"size": "n", "expect": "status", "expected": "status", "answer": "status"}

Answers = dict[tuple[str, ...], Expected]


def with_expectations(
    table: SuiteTable, source: PuzzleSource, home: Path
) -> Iterator[tuple[SuitePuzzle, Expected | None]]:
    value = table.values.get("expect", {})
    if isinstance(value, str) and value.lower().endswith(".csv"):
        yield from _from_csv(table, source, home / value)
        return
    if isinstance(value, dict):
        for name in sorted(value.keys() - source.names):
            raise table.error(
                f"expect.{name}", "is not one of these sizes, or a file's name in quotes"
            )
    answers = {}
    for name in value if isinstance(value, dict) else source.names:
        with table.about(f"expect.{name}" if isinstance(value, dict) else "expect"):
            answers[name] = _expected(value[name] if isinstance(value, dict) else value)
    yield from ((entry, answers.get(entry.name)) for entry in source.entries())


def _expected(value: Any) -> Expected:
    if value in (Status.SOLVED, Status.IMPOSSIBLE):
        return Expected(Status(value))
    if type(value) is int and value >= 0:
        return Expected(Status.SOLVED if value else Status.IMPOSSIBLE, value)
    raise InputError(f'must be "solved", "impossible" or a count, not {reprlib.repr(value)}')


def _from_csv(
    table: SuiteTable, source: PuzzleSource, path: Path
) -> Iterator[tuple[SuitePuzzle, Expected | None]]:
    in_use(path, "the expected answers")
    with table.about("expect"):
        try:
            keys, answers = _read(path)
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


def _read(path: Path) -> tuple[list[str], Answers]:
    """The columns that name a puzzle, and the answer for each of their rows."""
    if path.stat().st_size > MAX_CSV_BYTES:
        raise InputError(f"too large: it may have {MAX_CSV_BYTES >> 20} MiB")
    keys, answers = [], Answers()
    for number, row in _rows(decode_text(path.read_bytes()).splitlines()):
        keys = [key for key in _KEYS if key in row]
        row["file"] = row.get("file", "").replace("\\", "/").rpartition("/")[2]
        key = tuple(row[each] for each in keys)
        # A count comes last, since it says more than the status does.
        for cell in filter(None, (row.get(column, "").lower() for column in _ANSWERS)):
            if cell == Status.UNKNOWN:
                continue
            try:
                answer = _expected(int(cell) if cell.isdecimal() else cell)
            except InputError as error:
                raise InputError(f"line {number}: {error}") from None
            old = answers.get(key, answer)
            if old.status is not answer.status or len({old.count, answer.count} - {None}) > 1:
                raise InputError(f"line {number} gives its puzzle a second, different answer")
            answers[key] = old if answer.count is None else answer
    if not keys:
        raise InputError("has no rows below its header")
    return keys, answers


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

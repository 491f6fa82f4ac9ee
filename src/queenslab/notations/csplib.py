"""The Essence' parameter files of CSPLib problems 079 and 080."""

import re
from collections.abc import Iterator
from dataclasses import replace

from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError
from queenslab.notations.parsed import Line, ReadOptions, located, quoted, refuse_too_many
from queenslab.notations.prose import refuse_data_in
from queenslab.notations.squares import read_pairs

CSPLIB = re.compile(
    r"^[ \t]*+(?:letting\s++\w++\s*+(?:=|be\b)|(?:init|diags|blocks)\s*+=\s*+\[|numdiags\b)",
    re.I | re.M,
)
_ASSIGNMENT = re.compile(r"\b(?:letting\s++)?([a-z]\w*+)\s*+(?:=|be\b)", re.I)
_COMMENT = re.compile(r"(?:[$%#]|//|\blanguage\s+essence).*", re.I)
_NAMES = ("n", "init", "blocks", "numdiags", "diags")
_DIAGONAL = re.compile(r"\[\s*+(\d{1,9})\s*+,\s*+([01])\s*+\]|[^\s,\[\]]++")


def read_csplib(text: str, reading: ReadOptions) -> Puzzle:
    values: dict[str, Line] = {}
    title, *parts = _ASSIGNMENT.split(_COMMENT.sub("", text), maxsplit=len(_NAMES) + 1)
    for name, value in _assignments(parts, title.count("\n") + 1):
        if name not in _NAMES:
            raise value.error(f"unknown parameter {quoted(name)}; expected {', '.join(_NAMES)}")
        if name in values:
            raise value.error(f"{name} is set twice")
        if value.text.count("[") != value.text.count("]") or not value.text.strip():
            raise value.error(f"the value of {name} is cut short, or its brackets do not match")
        values[name] = value
    if "n" not in values:
        raise InputError("a CSPLib file needs the board size, as in: letting n = 8")
    n = _number(values["n"])
    with located(f"line {values['n'].number}"):
        reading = reading.sized(n)
    refuse_data_in((Line(*numbered) for numbered in enumerate(title.split("\n"), 1)), n)
    diagonals = _diagonals(values, n, reading.diagonals)
    return Puzzle(
        n,
        _squares(values.get("init"), replace(reading, base=0, base_is_firm=True)),
        _squares(values.get("blocks"), replace(reading, base=1, base_is_firm=True)),
        [index for index, is_sum in diagonals if is_sum],
        [index - (n - 1) for index, is_sum in diagonals if not is_sum],
    )


def _assignments(parts: list[str], number: int) -> Iterator[tuple[str, Line]]:
    for name, value in zip(parts[::2], parts[1::2], strict=True):
        yield name.lower(), Line(number, value)
        number += value.count("\n")


def _number(value: Line) -> int:
    digits = value.text.strip().removesuffix(";")
    if not re.fullmatch(r"-?\d{1,18}", digits):
        raise value.error(f"{quoted(digits)} is not a whole number")
    return int(digits)


def _squares(value: Line | None, reading: ReadOptions) -> tuple[Square, ...]:
    if value is None:
        return ()
    # One pair may be spread over several lines.
    text = re.sub(r"\[[^\[\]]*+\]", _on_one_line, value.text)
    lines = [Line(*numbered) for numbered in enumerate(text.split("\n"), value.number)]
    return read_pairs(lines, reading).puzzle.queens


def _on_one_line(pair: re.Match[str]) -> str:
    return pair[0].replace("\n", " ") + "\n" * pair[0].count("\n")


def _diagonals(values: dict[str, Line], n: int, keep: int | None) -> list[tuple[int, bool]]:
    listed = values.get("diags", Line(1, ""))
    refuse_too_many(listed.text.count("["), "diagonals")
    found = []
    for match in _DIAGONAL.finditer(listed.text.rstrip().removesuffix(";")):
        if match[1] is None or int(match[1]) > 2 * n - 2:
            raise listed.error(
                f"diags has {quoted(match[0])}; each is [d,0] or [d,1], d from 0 to {2 * n - 2}"
            )
        found.append((int(match[1]), match[2] == "1"))
    if "numdiags" in values and (stated := _number(values["numdiags"])) != len(found):
        raise values["numdiags"].error(f"numdiags is {stated}, but diags lists {len(found)}")
    if keep is not None and not 0 <= keep <= len(found):
        raise InputError(f"--diagonals must be from 0 to {len(found)} for this file, not {keep}")
    return found[:keep]

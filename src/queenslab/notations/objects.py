"""JSON: the puzzle object, and the results that carry a board."""

import json
import re
from dataclasses import replace
from typing import Any

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.parsed import (
    Line,
    ParsedBoard,
    ReadOptions,
    located,
    quoted,
    refuse_too_many,
)
from queenslab.notations.prose import names_squares, nearest_keyword
from queenslab.notations.rows import board_of_list, list_entries
from queenslab.notations.squares import read_chess

OBJECT = re.compile(r"""\s*+\{\s*+(?:["'}A-Za-z]|$)""")

_RULES = ("queens", "blocks", "sums", "differences")
_KEYS = ("n", *_RULES, "solution", "puzzle")
_LOOKALIKES = ("blocked", "givens", "given", "init", "diags", "diagonals", "board", "grid", "fen")
_REMARKS = ("solution", "tags", "steps", "techniques", "reasoning")
_CAPTIONS = ("id", "name", "title", "comment", "description", "note", "source", "author")
_PYTHON_SPELLINGS = {"'": '"', "(": "[", ")": "]", "None": "null", "True": "true", "False": "false"}


def load_json(text: str, first_line: int = 1) -> Any:
    """The value of a JSON text, or of one printed by Python. Nothing is evaluated."""
    refuse_too_many(text.count("[") + text.count("{") + text.count("("), "brackets")
    try:
        try:
            return json.loads(text, object_pairs_hook=_object)
        except json.JSONDecodeError:
            return json.loads(_as_json(text), object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        cause = "more follows the first value" if error.msg == "Extra data" else error.msg
        place = f"line {error.lineno + first_line - 1}"
        raise InputError(f"{place}: not valid JSON at column {error.colno}: {cause}") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a puzzle") from None
    except InputError:
        raise
    except ValueError:
        raise InputError("the JSON holds a number that is too long") from None


def _as_json(text: str) -> str:
    for python, standard in _PYTHON_SPELLINGS.items():
        text = text.replace(python, standard)
    text = re.sub(r"([{,]\s*+)(\d++):", r'\1"\2":', text)
    return re.sub(r",(?=\s*+[\]}])", " ", text)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        name = str(key).strip().lower()
        if name in found:
            raise InputError(f"the key {quoted(key)} appears twice")
        found[name] = value
    return found


def is_board_name(key: str) -> bool:
    """Whether an object's only key may be a program's name for its board."""
    return key.lower() not in ("n", "solution") and nearest_keyword(key) in (None, "queens")


def boards_of_object(data: dict[str, Any], reading: ReadOptions) -> list[ParsedBoard]:
    data = _object(list(data.items()))
    if isinstance(listed := data.get("solutions"), list) and "status" in data and listed:
        return [_board(data | {"solution": solution}, reading) for solution in listed]
    return [_board(data, reading)]


def _board(data: dict[str, Any], reading: ReadOptions) -> ParsedBoard:
    if isinstance(data.get("puzzle"), dict):
        if any(data.get(key) for key in _RULES):
            raise InputError('queens, blocks and diagonals belong inside "puzzle", not beside it')
        puzzle = _puzzle(_object(list(data["puzzle"].items())), reading)
        if data.get("n", puzzle.n) != puzzle.n:
            raise InputError(f'"n" is {quoted(data["n"])}, but the puzzle\'s is {puzzle.n}')
        if "forced" in data or "conflict" in data:  # A hint or an explanation of the puzzle.
            return ParsedBoard(puzzle)
        if "status" not in data:
            _refuse_unknown_rules({key: data[key] for key in data if key != "puzzle"}, puzzle.n)
    elif "status" in data and not any(key in data for key in _RULES):
        if data.get("solution") is None:
            raise InputError(f"this result, {quoted(data['status'])}, has no single solution")
        puzzle = _puzzle({"n": data.get("n", len(_solution(data, reading)))}, reading)
    else:
        puzzle = _puzzle(data, reading)
    # Beside the givens, and with no status, a solution is a puzzle's answer key.
    is_key = "status" not in data and any(key in data for key in (*_RULES, "puzzle"))
    if data.get("solution") is None or (is_key and not reading.checking):
        if reading.checking and "status" in data:
            raise InputError(f"this result, {quoted(data['status'])}, has no single solution")
        return ParsedBoard(puzzle)
    from_zero = replace(reading, n=puzzle.n, base=0, base_is_firm=True, by_column=False)
    with located("solution"):
        return ParsedBoard(puzzle, board_of_list(_solution(data, reading), from_zero).columns)


def _solution(data: dict[str, Any], reading: ReadOptions) -> Any:
    if reading.lifted is not None and data["solution"] == []:
        return reading.lifted
    if isinstance(data["solution"], str | dict) or not hasattr(data["solution"], "__len__"):
        raise InputError(f"expected each row's column, not {quoted(data['solution'])}")
    return list_entries(data["solution"])


def _puzzle(data: dict[str, Any], reading: ReadOptions) -> Puzzle:
    if reading.n is not None:
        data = {"n": reading.n, **data}
    n = data.get("n")
    _refuse_unknown_rules(data, n if type(n) is int else 0)
    if type(n) is int:
        data = data | {key: _squares(key, data[key], n) for key in _RULES[:2] if data.get(key)}
    puzzle = Puzzle.from_json(data)
    reading.sized(puzzle.n)
    return puzzle


def _squares(key: str, value: Any, n: int) -> Any:
    """Chess squares as pairs. Anything else is left for `Puzzle` to judge."""
    names = [value] if isinstance(value, str) else value
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        return value
    try:
        return read_chess([Line(1, " ".join(names))], ReadOptions(n)).puzzle.queens
    except InputError as error:
        raise InputError(f"{key}: {str(error).removeprefix('line 1: ')}") from None


def _refuse_unknown_rules(data: dict[str, Any], n: int) -> None:
    """Extra keys such as a seed are fine, but to ignore "queen" would solve another puzzle."""
    if data.get("base", 0) != 0:
        raise InputError('a puzzle object counts rows and columns from 0; remove "base"')
    for key, value in data.items():
        if key in ("n", "base", *_RULES, *_REMARKS) or (key, type(value)) == ("solutions", int):
            continue
        from difflib import get_close_matches

        close = get_close_matches(key[:40], _KEYS, n=1, cutoff=0.75)
        is_lookalike = key in _LOOKALIKES and isinstance(value, str | dict)
        if close or is_lookalike or isinstance(value, list | tuple) or _has_squares(key, value, n):
            advice = f'did you mean "{close[0]}"?' if close and close[0] != key else None
            keys = f"a puzzle object has n, {', '.join(_RULES)}"
            raise InputError(f"unknown key {quoted(key)}; {advice or keys}")


def _has_squares(key: str, value: Any, n: int) -> bool:
    """Whether a value, at any depth, has squares by name, as pairs or keyed by row."""
    pending = [(key, value)]
    while pending:
        key, value = pending.pop()
        if key.isdecimal() or key.lower() in ("row", "rank") or names_squares(key, n):
            return True
        if isinstance(value, dict):
            pending += ((str(inner), item) for inner, item in value.items())
        elif isinstance(value, list | tuple):
            if len(value) > 1 and all(type(item) is int and abs(item) <= 2 * n for item in value):
                return True
            pending += ((key, item) for item in value)
        elif isinstance(value, str) and key not in _CAPTIONS and names_squares(value, n):
            return True
    return False

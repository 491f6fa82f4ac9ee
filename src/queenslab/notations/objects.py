"""JSON: the puzzle object, and the results that carry a board."""

import json
import re
from dataclasses import replace
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.reading import ParsedBoard, ReadOptions, located, quoted, refuse_too_many
from queenslab.notations.rows import board_of_list, list_entries
from queenslab.puzzle import Puzzle

OBJECT = re.compile(r"""\s*+\{\s*+(?:["'}A-Za-z]|$)""")

_RULES = ("queens", "blocks", "sums", "differences")
_KEYS = ("n", *_RULES, "solution", "puzzle")
_LOOKALIKES = ("blocked", "givens", "given", "init", "diags", "diagonals", "board", "grid", "fen")
_REMARKS = ("solution", "tags", "steps", "techniques", "reasoning")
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
    return re.sub(r",(?=\s*+[\]}])", " ", text)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        name = str(key).strip().lower()
        if name in found:
            raise InputError(f"the key {quoted(key)} appears twice")
        found[name] = value
    return found


def board_of_object(data: dict[str, Any], reading: ReadOptions) -> ParsedBoard:
    data = _object(list(data.items()))
    if isinstance(listed := data.get("solutions"), list) and "status" in data and listed:
        if len(listed) > 1:
            raise InputError(f"here are {len(listed):,} boards; give one at a time")
        data["solution"] = listed[0]
    if isinstance(data.get("puzzle"), dict):
        if any(data.get(key) for key in _RULES):
            raise InputError('queens, blocks and diagonals belong inside "puzzle", not beside it')
        puzzle = _puzzle(_object(list(data["puzzle"].items())), reading)
        if data.get("n", puzzle.n) != puzzle.n:
            raise InputError(f'"n" is {quoted(data["n"])}, but the puzzle\'s is {puzzle.n}')
        if "forced" in data or "conflict" in data:  # A hint or an explanation of the puzzle.
            return ParsedBoard(puzzle)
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
    for key, value in data.items():
        if key not in ("n", *_RULES):
            _refuse_if_meant_as_rule(key, value)
    if reading.n is not None:
        data = {"n": reading.n, **data}
    puzzle = Puzzle.from_json(data)
    reading.sized(puzzle.n)
    return puzzle


def _refuse_if_meant_as_rule(key: str, value: Any) -> None:
    """Extra keys such as a seed are fine, but to ignore "queen" would solve another puzzle."""
    from difflib import get_close_matches

    if key == "base" and value != 0:
        raise InputError('a puzzle object counts rows and columns from 0; remove "base"')
    if key in _REMARKS or (key == "solutions" and isinstance(value, int)):
        return
    close = get_close_matches(key[:40], _KEYS, n=1, cutoff=0.75)
    holds_squares = isinstance(value, list | tuple) or (
        key in _LOOKALIKES and isinstance(value, str | dict)
    )
    if close or holds_squares:
        advice = f'did you mean "{close[0]}"?' if close and close[0] != key else None
        keys = f"a puzzle object has n, {', '.join(_RULES)}"
        raise InputError(f"unknown key {quoted(key)}; {advice or keys}")

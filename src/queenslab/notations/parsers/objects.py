"""JSON: the puzzle object, and the results that carry a board."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from queenslab.core.puzzle import KEYS, Puzzle
from queenslab.errors import InputError
from queenslab.notations.lines import Line, line_of
from queenslab.notations.list_readings import read_entries
from queenslab.notations.parsed import Notation, ParsedBoard, Reading, ReadOptions, located, quoted
from queenslab.notations.parsers.lists import entries_of
from queenslab.notations.parsers.squares import read_squares
from queenslab.notations.prose import other_rules_in, words_of
from queenslab.notations.regions import is_level, is_nearly_a_level
from queenslab.notations.scanner import Kind, kind_of, shape_of, tokens_of, unique_keys
from queenslab.notations.tables import Rows, is_square, parts_of, plain_items, rows_in

_KEYS = "n", *KEYS, "solution", "puzzle"
# An unknown key is ignored only if it is made of these words, which name no rule or position.
_REMARKS = {
    *("id", "name", "title", "label", "comment", "description", "note", "notes", "source", "url"),
    *("author", "by", "date", "created", "updated", "version", "license", "licence"),
    *("seed", "kind", "difficulty", "level", "rating", "tags", "meta", "metadata", "index", "file"),
    *("status", "solutions", "count", "num", "unique", "solvable", "model", "solver", "time"),
    *("steps", "techniques", "reasoning", "seconds", "game", "number", "creator", "link"),
}
_REMARK = f"(?:{'|'.join(sorted(_REMARKS))})+"
_NAME_OF_SIZE = r"(?:grid|board)?[_ ]?(?:size|width|height)|(?:n|num)?_?(?:rows|cols)"
_NAME_OF_PALETTE = r"(?:region[_ ]?)?colou?r(?:s|[_ ]?(?:names|map))|palette"
_NAME_OF_LEVEL = r"(?:(?:colou?r|region|grid|board|cell|map|level|layout)s?[_ ]?)++"


def is_named_board(data: dict[Any, Any]) -> bool:
    """Whether an object's only entry is a program's name for its board, as in MiniZinc's JSON."""
    if len(data) != 1:
        return False
    [(key, value)] = data.items()
    if kind_of(value) is not Kind.LIST or not value:
        return False
    if key == "queens":  # In a puzzle object, those are pairs or chess squares.
        return {Kind.LIST, Kind.SQUARE}.isdisjoint(shape_of(value))
    return key not in _KEYS


def read_object(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    if len(lines) > 1 or not lines[0].is_one(Kind.DICT):
        return
    data = unique_keys(lines[0].items[0].items())
    solution = data.get("solution")
    is_result = "status" in data
    is_our_result = is_result and ("outcome" in data or isinstance(data.get("puzzle"), dict))
    if not is_our_result:  # Those say much else, none of which changes the puzzle.
        data = _in_our_keys(data)
        _refuse_unknown_keys(data, _stated_rules(data))
    puzzle = (
        _puzzle(data, options.n) if data.get("puzzle") is None else _inner_puzzle(data, options.n)
    )
    has_puzzle = any(key in data for key in (*KEYS, "puzzle"))
    is_advice = "forced" in data or "conflict" in data
    # Beside the givens, and with no status, a solution is a puzzle's answer key.
    is_key = has_puzzle and not (is_result or options.checking)
    if solution is None and is_result and not is_advice and (options.checking or not has_puzzle):
        raise InputError(f"this result, {quoted(data['status'])}, has no single solution")
    if solution is None or is_advice or is_key:
        yield Reading.of(Notation.OBJECT, puzzle)
        return
    with located("solution"):
        if kind_of(solution) is not Kind.LIST or not solution:
            raise InputError(f"expected each row's column, not {quoted(solution)}")
        numbers = entries_of(line_of(lines[0].number, "", [solution]))
        *_, reading = read_entries(numbers, ReadOptions(puzzle.n))
        board = ParsedBoard(puzzle, reading.in_base(0).columns)
    yield Reading(Notation.OBJECT, puzzle.n, puzzle.n, lambda base: board)


def _in_our_keys(data: dict[str, Any]) -> dict[str, Any]:
    """With any name for the size as "n", and a level under any name as "regions"."""
    ours: dict[str, Any] = {}
    for key, value in data.items():
        name = key
        is_one_value = value is not None and kind_of(value) not in (Kind.LIST, Kind.DICT)
        rows = _rows_of(value) if re.fullmatch(_NAME_OF_LEVEL, key) else []
        if re.fullmatch(_NAME_OF_SIZE, key) and is_one_value:
            name = "n"
        elif rows:
            if key == "regions" and is_square(rows) and len(rows) != len(value):
                value = rows
            elif key != "regions" and (is_level(rows) or is_nearly_a_level(rows)):
                name, value = "regions", rows
        if ours.setdefault(name, value) != value:
            raise InputError(f"{quoted(key)} differs from another key that gives {quoted(name)}")
    if "regions" not in ours:
        return ours
    return {key: value for key, value in ours.items() if not _is_palette(key, value)}


def _rows_of(value: Any) -> Rows:
    if isinstance(value, str):
        lines = value.strip().split("\n")
        return rows_in(lines if len(lines) > 1 else parts_of(value))
    return rows_in(plain_items(value)) if isinstance(value, list | tuple) and value else []


def _is_palette(key: str, value: Any) -> bool:
    """Whether it only says in which colour each region is shown."""
    colours = value.values() if isinstance(value, dict) else value
    is_named = re.fullmatch(_NAME_OF_PALETTE, key) and isinstance(value, dict | list)
    return bool(is_named) and all(isinstance(colour, str) for colour in colours)


def _inner_puzzle(data: dict[str, Any], n: int | None) -> Puzzle:
    """The puzzle that a result carries under the key "puzzle"."""
    if not isinstance(data["puzzle"], dict) or any(map(data.get, KEYS)):
        raise InputError('"puzzle" must be a puzzle object, with all the queens and rules in it')
    inner = _in_our_keys(unique_keys(data["puzzle"].items()))
    _refuse_unknown_keys(inner, _stated_rules(inner))
    puzzle = _puzzle(inner, n)
    if data.get("n", puzzle.n) != puzzle.n:
        raise InputError(f'"n" is {quoted(data["n"])}, but the puzzle\'s is {puzzle.n}')
    return puzzle


def _puzzle(data: dict[str, Any], size: int | None) -> Puzzle:
    rows = filter(None, map(data.get, ("solution", "regions", "weights")))
    size = next((len(each) for each in rows if kind_of(each) is Kind.LIST), size)
    data = data.copy() if size is None else {"n": size} | data
    n = data.get("n")
    if type(n) is not int:
        return Puzzle.from_json(data)  # This names what is wrong with the size.
    for key, value in data.items():
        if key in ("queens", "blocks"):
            data[key] = _squares(key, value, n)
        elif key.endswith("_one") and isinstance(value, list):
            data[key] = [_squares(key, group, n) for group in value]
    return Puzzle.from_json(data)


def _squares(key: str, value: Any, n: Any) -> Any:
    """The value, with any chess names as pairs."""
    names = [value] if isinstance(value, str) else value
    if not (names and isinstance(names, list | tuple) and all(type(x) is str for x in names)):
        return value
    try:
        (reading,) = read_squares([line_of(0, "", tokens_of(" ".join(names)))], ReadOptions(n))
        return reading.in_base(0).puzzle.queens
    except ValueError as error:
        cause = str(error) if isinstance(error, InputError) else "expected squares such as b4"
        raise InputError(f"{key}: {cause.removeprefix('line 0: ')}") from None


def _stated_rules(data: dict[str, Any]) -> set[str]:
    """The rules that the object has, which its remarks may therefore name."""
    named = {str(data.get("rules"))}
    return named | {"region"} if data.get("regions") else named


def _refuse_unknown_keys(data: dict[str, Any], stated_rules: set[str]) -> None:
    """To ignore "queen" or "toroidal" would be to answer another puzzle."""
    for key, value in data.items():
        is_default = value in (None, [], {}) or (key, value) in (("base", 0), ("kind", "blocked"))
        if key in _KEYS or is_default or (isinstance(value, float) and not value.is_integer()):
            continue
        if key == "base":
            raise InputError('a puzzle object counts rows and columns from 0; remove "base"')
        is_remark = re.fullmatch(_REMARK, "".join(words_of(key[:80])))
        if is_remark and isinstance(value, dict):
            remarks = {f"{key} {inner}": each for inner, each in value.items()}
            _refuse_unknown_keys(remarks, stated_rules)
        elif not is_remark or other_rules_in(str(value)[:2000].lower()) - stated_rules:
            from difflib import get_close_matches

            close = get_close_matches(key[:40], _KEYS, n=1, cutoff=0.75)
            keys = f'a puzzle object has n, {", ".join(KEYS)}, and remarks such as "title"'
            advice = f'did you mean "{close[0]}"?' if close else keys
            raise InputError(f"unknown key {quoted(key)} = {quoted(value)}; {advice}")

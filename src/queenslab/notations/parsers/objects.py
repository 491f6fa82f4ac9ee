"""JSON: the puzzle object, and the results that carry a board."""

from collections.abc import Iterator, Sequence
from typing import Any

from queenslab._util.text import counted
from queenslab.core.puzzle import KEYS, Puzzle
from queenslab.errors import InputError
from queenslab.notations.parsed import ParsedBoard, Reading, ReadOptions, located, quoted
from queenslab.notations.parsers.lists import entries_of, list_reading
from queenslab.notations.parsers.squares import read_squares
from queenslab.notations.prose import names_other_rules, words_of
from queenslab.notations.scanner import Line, kind_of, line_of, shape_of, tokens_of, unique_keys

_KEYS = "n", *KEYS, "solution", "puzzle"
# An unknown key is ignored only if it is made of these words, which name no rule or position.
_REMARKS = {
    *("id", "name", "title", "label", "comment", "description", "note", "notes", "source", "url"),
    *("author", "by", "at", "on", "date", "created", "updated", "version", "license", "licence"),
    *("seed", "kind", "difficulty", "level", "rating", "tags", "meta", "metadata", "index", "file"),
    *("status", "solutions", "count", "num", "unique", "solvable", "model", "solver", "time"),
    *("steps", "techniques", "reasoning", "seconds"),
}


def is_named_board(key: str, value: Any) -> bool:
    """Whether an object's only entry is a program's name for its board, as in MiniZinc's JSON."""
    is_flat = isinstance(value, list) and "l" not in shape_of(value) and "s" not in shape_of(value)
    return (
        bool(value)
        and kind_of(value) == "l"
        and (key not in _KEYS or (key == "queens" and is_flat))
    )


def read_object(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    if len(lines) > 1 or lines[0].shape != "d":
        return
    data = unique_keys(lines[0].items[0].items())
    is_result, inner = "status" in data, data.get("puzzle")
    if not (is_result and ("outcome" in data or isinstance(inner, dict))):  # Ours say much else.
        _refuse_unknown_keys(data)
    if isinstance(inner, dict):
        if any(data.get(key) for key in KEYS):
            raise InputError('queens, blocks and diagonals belong inside "puzzle", not beside it')
        _refuse_unknown_keys(inner := unique_keys(inner.items()))
        puzzle = _puzzle(inner, options)
        if data.get("n", puzzle.n) != puzzle.n:
            raise InputError(f'"n" is {quoted(data["n"])}, but the puzzle\'s is {puzzle.n}')
    elif inner is not None:
        raise InputError('"puzzle" must hold a puzzle object')
    else:
        is_listed = kind_of(data.get("solution")) == "l"
        puzzle = _puzzle({"n": len(data["solution"])} | data if is_listed else data, options)
    has_puzzle = any(key in data for key in (*KEYS, "puzzle"))
    is_advice = "forced" in data or "conflict" in data
    if (
        data.get("solution") is None
        and is_result
        and not is_advice
        and (options.checking or not has_puzzle)
    ):
        raise InputError(f"this result, {quoted(data['status'])}, has no single solution")
    # Beside the givens, and with no status, a solution is a puzzle's answer key.
    is_key = has_puzzle and not is_result and not options.checking
    if data.get("solution") is None or is_advice or is_key:
        yield Reading.of("object", puzzle)
        return
    with located("solution"):
        if kind_of(data["solution"]) != "l":
            raise InputError(f"expected each row's column, not {quoted(data['solution'])}")
        numbers = entries_of(line_of(lines[0].number, "", [data["solution"]]))
        if len(numbers) != puzzle.n:
            raise InputError(f"the list has {counted(len(numbers), 'number')}, not {puzzle.n}")
        board = ParsedBoard(puzzle, list_reading(numbers, ReadOptions()).in_base(0).columns)
    yield Reading("object", puzzle.n, puzzle.n, lambda base: board)


def _puzzle(data: dict[str, Any], options: ReadOptions) -> Puzzle:
    grids = (data.get(key) for key in ("regions", "weights"))
    size = options.n or next((len(each) for each in grids if isinstance(each, list) and each), None)
    data = data if size is None else {"n": size} | data
    if type(n := data.get("n")) is int:
        data = data | {key: _squares(key, data.get(key), n) for key in ("queens", "blocks")}
        for key in "at_most_one", "exactly_one":
            if isinstance(data.get(key), list):
                data[key] = [_squares(key, group, n) for group in data[key]]
    return Puzzle.from_json(data)


def _squares(key: str, value: Any, n: int) -> Any:
    """With any chess names as pairs."""
    names = [value] if isinstance(value, str) else value
    if not (names and isinstance(names, list | tuple) and all(type(x) is str for x in names)):
        return value
    try:
        (reading,) = read_squares([line_of(0, "", tokens_of(" ".join(names)))], ReadOptions(n))
        return reading.in_base(0).puzzle.queens
    except ValueError as error:
        cause = str(error) if isinstance(error, InputError) else "expected squares such as b4"
        raise InputError(f"{key}: {cause.removeprefix('line 0: ')}") from None


def _refuse_unknown_keys(data: dict[str, Any]) -> None:
    """To ignore "queen" or "toroidal" would be to answer another puzzle."""
    for key, value in data.items():
        if (
            key in _KEYS
            or value in (None, [], {})
            or (key, value) in (("base", 0), ("kind", "blocked"))
        ):
            continue
        if key == "base":
            raise InputError('a puzzle object counts rows and columns from 0; remove "base"')
        is_remark = _REMARKS.issuperset(words_of(key) or [""])
        is_measure = isinstance(value, float) and not value.is_integer()
        if is_remark and isinstance(value, dict):
            _refuse_unknown_keys(
                unique_keys((f"{key} {inner}", each) for inner, each in value.items())
            )
        elif not is_measure and (not is_remark or names_other_rules(str(value)[:2000])):
            from difflib import get_close_matches

            close = get_close_matches(key[:40], _KEYS, n=1, cutoff=0.75)
            keys = (
                f'a puzzle object has n, {", ".join(KEYS)}, and remarks such as "title" or "seed"'
            )
            advice = f'did you mean "{close[0]}"?' if close else keys
            shown = f" = {quoted(value)}" if is_remark else ""
            raise InputError(f"unknown key {quoted(key)}{shown}; {advice}")

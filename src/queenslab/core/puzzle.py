"""The one puzzle type. Squares are (row, column), counted from 0 with row 0 on top."""

from __future__ import annotations

import json
import operator
import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from queenslab._util.codec import digest_of, json_object
from queenslab._util.text import counted, picture, short_repr
from queenslab.errors import InputError, UnsupportedError, require_one_of

Square = tuple[int, int]
Solution = Sequence[int]
"""Each row's column."""
Columns = tuple[int, ...]
"""The same as a tuple, which may be a solution or not."""

Groups = tuple[tuple[Square, ...], ...]

MAX_SIZE = 100_000_000
MAX_WEIGHT = 10**9
CLASSIC = "classic"
RULE_NAMES = CLASSIC, "toroidal", "superqueens"
ALL_RULES = *RULE_NAMES, "regions", "groups"
"""What a model may say that it has."""
_SQUARE_LISTS = "queens", "blocks"
_DIAGONAL_LISTS = "sums", "differences"
_LISTS = *_SQUARE_LISTS, *_DIAGONAL_LISTS
_OPTIONAL = {"rules": CLASSIC, "regions": (), "at_most_one": (), "exactly_one": (), "weights": ()}
"""The other fields, each with its value when it is not in use."""
KEYS = *_LISTS, *_OPTIONAL
"""Those of a puzzle object, besides "n"."""
COLOUR_CODE = "#[0-9a-fA-F]{6}"
_MAX_LABEL = 24


@dataclass(frozen=True, init=False)
class Puzzle:
    """An n by n board with given queens, blocked squares and excluded diagonals.

    `sums` excludes the diagonals with that row + column, `differences` those with that
    row - column. Givens may attack each other: such a puzzle is well formed, and impossible.
    docs/rules.md describes the other `rules`, `regions` and groups of squares.
    """

    n: int
    queens: tuple[Square, ...]
    blocks: tuple[Square, ...]
    sums: tuple[int, ...]
    differences: tuple[int, ...]
    rules: str = CLASSIC
    regions: tuple[tuple[str, ...], ...] = ()
    at_most_one: Groups = ()
    exactly_one: Groups = ()
    weights: tuple[tuple[int, ...], ...] = ()
    """Only the task `best` looks at them."""
    colours: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    """From a picture: each region's colour, or those of the "light" and "dark" squares. They are
    only for drawing, so they are neither compared nor stored."""

    def __repr__(self) -> str:
        return short_repr(self, ["n", *_LISTS, *self._extras()])

    def __init__(
        self,
        n: int,
        queens: Iterable[Sequence[int]] = (),
        blocks: Iterable[Sequence[int]] = (),
        sums: Iterable[int] = (),
        differences: Iterable[int] = (),
        *,
        rules: str = CLASSIC,
        regions: Iterable[Iterable[str | int]] = (),
        at_most_one: Iterable[Iterable[Sequence[int]]] = (),
        exactly_one: Iterable[Iterable[Sequence[int]]] = (),
        weights: Iterable[Iterable[int]] = (),
        colours: Mapping[str, str] | Iterable[tuple[str, str]] = (),
    ) -> None:
        n = _whole_number(n, "the board size")
        if not 1 <= n <= MAX_SIZE:
            shown = n if abs(n) < 10**18 else "a number that long"
            raise InputError(f"the board size must be from 1 to {MAX_SIZE:,}, not {shown}")
        fields = {
            "n": n,
            "queens": _squares(queens, n, "queens"),
            "blocks": _squares(blocks, n, "blocks"),
            "sums": _diagonals(sums, range(2 * n - 1), "sums"),
            "differences": _diagonals(differences, range(1 - n, n), "differences"),
        }
        extras = rules, regions, at_most_one, exactly_one, weights
        if any(map(operator.is_not, extras, _OPTIONAL.values())):  # Most puzzles have none.
            require_one_of("rules", rules, RULE_NAMES)
            fields |= {
                "rules": rules,
                "regions": _regions(regions, n),
                "at_most_one": _groups(at_most_one, n, "at_most_one"),
                "exactly_one": _groups(exactly_one, n, "exactly_one"),
                "weights": _weights(weights, n),
            }
        if colours:
            fields["colours"] = _colours(dict(colours))
        for name, value in fields.items():
            object.__setattr__(self, name, value)
        if self.regions and rules != CLASSIC:
            raise InputError(f"regions have rules of their own, and do not go with {rules}")

    @property
    def rules_needed(self) -> tuple[str, ...]:
        """Those of `ALL_RULES` that a model must have."""
        rules = "regions" if self.regions else self.rules
        has_groups = self.at_most_one or self.exactly_one
        return (rules, "groups") if has_groups else (rules,)

    @property
    def is_classic(self) -> bool:
        return self.rules_needed == (CLASSIC,)

    @property
    def has_regions_or_groups(self) -> bool:
        return bool(self.regions or self.at_most_one or self.exactly_one)

    @property
    def is_bare(self) -> bool:
        """Whether its size and the name of its rules say all about its solutions."""
        has_marks = self.queens or self.blocks or self.sums or self.differences
        return not has_marks and not self.has_regions_or_groups

    @property
    def is_empty(self) -> bool:
        """Whether this is the plain N-queens problem."""
        return self.is_bare and self.rules == CLASSIC

    def adding(
        self, queens: Iterable[Sequence[int]] = (), blocks: Iterable[Sequence[int]] = ()
    ) -> Puzzle:
        """This puzzle with more queens or blocked squares."""
        more: Any = {"queens": (*self.queens, *queens), "blocks": (*self.blocks, *blocks)}
        return replace(self, **more)

    def joined(self, *others: Puzzle) -> Puzzle:
        """The puzzle with all that any of them says."""
        lists = (*_LISTS, "at_most_one", "exactly_one")
        fields: Any = {
            key: [x for each in (self, *others) for x in getattr(each, key)] for key in lists
        }
        for each in self, *others:
            if each.n != self.n:
                raise InputError(f"the puzzle has two sizes, {self.n} and {each.n}")
            for key, value in each._extras().items():
                if key not in lists and fields.setdefault(key, value) != value:
                    raise InputError(f"the {key} are given twice, and differ")
        return Puzzle(self.n, **fields, colours=self.colours)

    def to_json(self) -> dict[str, Any]:
        """The puzzle object, as plain lists and numbers."""
        data: dict[str, Any] = {"n": self.n}
        for key in _SQUARE_LISTS:  # There may be millions, and this is quicker than `json_object`.
            data[key] = list(map(list, getattr(self, key)))
        data |= json_object(self, *_DIAGONAL_LISTS, *self._extras())
        if self.regions and all(len(label) == 1 for row in self.regions for label in row):
            data["regions"] = ["".join(row) for row in self.regions]
        return data

    @classmethod
    def from_json(cls, data: Any) -> Puzzle:
        """The puzzle that a puzzle object describes. Other keys are ignored."""
        if not isinstance(data, dict) or "n" not in data:
            raise InputError('a puzzle object needs the board size, as in {"n": 8}')
        return cls(data["n"], **{key: data[key] for key in KEYS if data.get(key) is not None})

    def describe(self) -> str:
        """A short label, such as "n=8, 2 queens given"."""
        parts = [f"n={self.n}"]
        if self.rules_needed[0] != CLASSIC:
            parts.append(self.rules_needed[0])
        if self.weights:
            parts.append("weighted")
        details = [
            (len(self.at_most_one) + len(self.exactly_one), "group", "limited"),
            (len(self.queens), "queen", "given"),
            (len(self.blocks), "square", "blocked"),
            (len(self.sums) + len(self.differences), "diagonal", "excluded"),
        ]
        parts += [f"{counted(number, noun)} {verb}" for number, noun, verb in details if number]
        return ", ".join(parts)

    def require_classic(self, subject: str) -> None:
        if not self.is_classic:
            others = " and ".join(name for name in self.rules_needed if name != CLASSIC)
            raise UnsupportedError(f"{subject} has only the classic rules, not {others}")

    def _extras(self) -> dict[str, Any]:
        """The optional fields that are in use. Without any, a puzzle is stored as it always was."""
        return {k: getattr(self, k) for k, unset in _OPTIONAL.items() if getattr(self, k) != unset}

    def _repr_svg_(self) -> str | None:
        return picture(self)


def puzzle_id(puzzle: Puzzle) -> str:
    """Stored in records and checkpoints, so it must never change."""
    parts: list[Any] = [puzzle.n, puzzle.queens, puzzle.blocks, puzzle.sums, puzzle.differences]
    if extras := puzzle._extras():
        parts.append(extras)
    return digest_of(json.dumps(parts, separators=(",", ":")).encode())


def _whole_number(value: Any, what: str) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise InputError(f"{what} must be a whole number, not {reprlib.repr(value)}")
    return operator.index(value)


def _items(values: Any, field: str) -> Iterable[Any]:
    if isinstance(values, str | bytes | dict) or not isinstance(values, Iterable):
        raise InputError(f"{field} must be a list, not {reprlib.repr(values)}")
    return values


def _squares(squares: Any, n: int, field: str) -> tuple[Square, ...]:
    found = []
    for square in _items(squares, field):
        try:
            row, column = square
        except (TypeError, ValueError):
            raise InputError(
                f"{field}: {reprlib.repr(square)} is not a (row, column) pair"
            ) from None
        if type(row) is not int or type(column) is not int:
            row = _whole_number(row, f"{field}: a row")
            column = _whole_number(column, f"{field}: a column")
        if not (0 <= row < n and 0 <= column < n):
            raise InputError(
                f"{field}: ({row},{column}) is off the {n}x{n} board,"
                f" whose rows and columns run from 0 to {n - 1}"
            )
        found.append((row, column))
    return tuple(dict.fromkeys(sorted(found)))


def _diagonals(values: Any, on_board: range, field: str) -> tuple[int, ...]:
    found = sorted(
        {_whole_number(value, f"{field}: a diagonal") for value in _items(values, field)}
    )
    for value in found:
        if value not in on_board:
            raise InputError(
                f"{field}: diagonal {value} is off the board,"
                f" where they run from {on_board[0]} to {on_board[-1]}"
            )
    return tuple(found)


def _groups(groups: Any, n: int, field: str) -> Groups:
    found = dict[tuple[Square, ...], None]()
    for number, group in enumerate(_items(groups, field), 1):
        squares = list(_items(group, f"{field}: group {number}"))
        if not squares:
            raise InputError(f"{field}: group {number} has no square")
        found[_squares(squares, n, f"{field}, group {number}")] = None
    return tuple(found)


def _matrix(rows: Iterable[Any], n: int, field: str, cell: str) -> list[list[Any]]:
    found = [list(_items(row, f"{field}: a row")) for row in rows]
    if found and len(found) != n:
        raise InputError(f"{field}: there are {counted(len(found), 'row')}, not {n}")
    for number, row in enumerate(found, 1):
        if len(row) != n:
            raise InputError(f"{field}: row {number} of {n} has {counted(len(row), cell)}, not {n}")
    return found


def _regions(rows: Any, n: int) -> tuple[tuple[str, ...], ...]:
    """A row may be text: one label to a character, unless there are spaces or commas."""

    def labels(row: Any) -> Any:
        if not isinstance(row, str):
            return row
        words = row.replace("\ufe0f", "").replace(",", " ").split()  # That mark follows an emoji.
        return list(words[0]) if len(words) == 1 and n > 1 else words

    def label(value: Any) -> str:
        is_name = isinstance(value, str) or (hasattr(value, "__index__") and abs(value) < 2**63)
        text = "_".join(str(value).replace("\ufe0f", "").split()) if is_name else ""
        has_separator = any(separator in text for separator in ",;|")
        if not text or len(text) > _MAX_LABEL or not text.isprintable() or has_separator:
            raise InputError(f"regions: {reprlib.repr(value)} is not a short word or a number")
        return text

    matrix = _matrix(map(labels, _items(rows, "regions")), n, "regions", "label")
    found = tuple(tuple(map(label, row)) for row in matrix)
    names = {each for row in found for each in row}
    if found and len(names) != n:
        have = f"{counted(len(names), 'region')} ({', '.join(sorted(names)[:30])})"
        raise InputError(f"regions: a board of {counted(n, 'row')} needs {n}, but this has {have}")
    return found


def _colours(colours: dict[str, str]) -> tuple[tuple[str, str], ...]:
    for colour in colours.values():
        if not (isinstance(colour, str) and re.fullmatch(COLOUR_CODE, colour)):
            raise InputError(f"colours: {reprlib.repr(colour)} is not a code such as #99ddff")
    return tuple(colours.items())


def _weights(rows: Any, n: int) -> tuple[tuple[int, ...], ...]:
    def weight(value: Any) -> int:
        is_whole = isinstance(value, float) and value.is_integer()
        number = _whole_number(int(value) if is_whole else value, "a weight")
        if abs(number) > MAX_WEIGHT:
            shown = number if abs(number) < 10**30 else "a number that long"
            limit = f"between -{MAX_WEIGHT:,} and {MAX_WEIGHT:,}"
            raise InputError(f"a weight must be {limit}, or a solver may overflow; not {shown}")
        return number

    matrix = _matrix(_items(rows, "weights"), n, "weights", "number")
    return tuple(tuple(map(weight, row)) for row in matrix)

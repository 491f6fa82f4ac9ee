"""A line of a text: its tokens, and the role that it plays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import lru_cache
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.parsed import quoted
from queenslab.notations.scanner import (
    SEPARATOR_KINDS,
    Kind,
    Shape,
    items_of,
    kind_of,
    shape_of,
    tokens_of,
)

_NUMBERS = re.compile(
    r"(?P<round>\()?(?(round)|(?P<square>\[)?)"
    r"(?P<numbers>\d++(?:(?P<comma>, ?)\d++)++|\d++(?: \d++)*+)"
    r"(?(round)\))(?(square)\]) *+"
)
_BRACKET_TYPES = {"(": tuple, "[": list}
RULE_SHAPE = (Kind.RULE,)


class Role(StrEnum):
    DATA = auto()
    """A board, or a part of one."""
    PROSE = auto()
    COMMENT = auto()
    COUNT = auto()
    """A number alone that heads a board: its size, or the number of boards."""

    # Settings, which say how to read the boards.
    SIZE = auto()
    BASE = auto()
    MARK = auto()
    RULES = auto()
    ROW_NUMBERS = auto()
    """Facts such as `num(1..8).`, which give the size and the base."""

    # Statements. Each is named after the field of `Puzzle` that it adds to.
    QUEENS = auto()
    BLOCKS = auto()
    AT_MOST_ONE = auto()
    EXACTLY_ONE = auto()
    REGIONS = auto()
    WEIGHTS = auto()
    SUMS = auto()
    DIFFERENCES = auto()

    # CSPLib's statements of the given queens, the excluded diagonals, and how many those are.
    INIT = auto()
    DIAGS = auto()
    NUMDIAGS = auto()


@dataclass(slots=True, eq=False)
class Line:
    """One line, or several that a bracket holds together."""

    number: int
    text: str
    role: Role = Role.DATA
    items: Sequence[Any] = ()
    """Without separators. An empty cell is "", and a bracket is a list, a tuple or a dict."""
    shape: Shape = ()
    bracket: type | None = None
    """If the items are the inside of one bracket, its type."""
    label: str = ""
    """The words around the data, as in `q = [1, 3, 0, 2]`."""
    above: tuple["Line", ...] = ()
    """The last few lines since the data before it."""

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")

    def refusal(self, cause: str) -> InputError:
        """An error that quotes the line, and goes on with `cause`."""
        return self.error(f"{quoted(self.text.strip())} {cause}")

    @property
    def cells(self) -> Sequence[Any]:
        """The items that are not empty."""
        has_gaps = type(self.items) is list and "" in self.items
        return [x for x in self.items if x != ""] if has_gaps else self.items

    @property
    def is_rule(self) -> bool:
        """Whether it is part of a frame, or is drawn between boards."""
        return self.shape == RULE_SHAPE

    def is_one(self, kind: Kind) -> bool:
        """Whether it is a single token, of this kind."""
        return self.shape == (kind,)

    def starts_with(self, *kinds: Kind) -> bool:
        return self.shape[: len(kinds)] == kinds

    def has_any(self, *kinds: Kind) -> bool:
        return not set(self.shape).isdisjoint(kinds)

    def has_only(self, *kinds: Kind) -> bool:
        return set(self.shape).issubset(kinds)

    def has_run(self, *kinds: Kind) -> bool:
        """Whether tokens of these kinds come one after another."""
        shifted = (self.shape[start:] for start in range(len(kinds)))
        return kinds in zip(*shifted, strict=False)


def line_of(
    number: int, text: str, tokens: Sequence[Any], role: Role = Role.DATA, shape: Shape = ()
) -> Line:
    """A line that is just one list has that list's items. `shape` is the tokens', if known."""
    if len(tokens) == 1 and kind_of(tokens[0]) is Kind.LIST:
        [bracket] = tokens
        items = list(bracket) if isinstance(bracket, tuple) else bracket
        return Line(number, text, role, items, shape_of(items), type(bracket))
    shape = shape or shape_of(tokens)
    items = items_of(tokens)
    if shape and shape[-1] in SEPARATOR_KINDS:
        items.append("")
    return Line(number, text, role, items, shape)


def line_of_numbers(number: int, text: str) -> Line | None:
    """A short cut for the lines that large texts are made of, such as `(0, 1)` or `1 3 0 2`."""
    found = _NUMBERS.fullmatch(text)
    if not found:
        return None
    items = found["numbers"].replace(",", " ").split()
    bracket = _BRACKET_TYPES.get(text[0])
    shape = _shape_of_numbers(len(items), with_commas=bool(found["comma"] and not bracket))
    return Line(number, text, items=items, shape=shape, bracket=bracket)


@lru_cache(1)
def _shape_of_numbers(count: int, with_commas: bool) -> Shape:
    """Cached, so that a million lines share one tuple."""
    if with_commas:
        return (Kind.NUMBER, Kind.COMMA) * (count - 1) + (Kind.NUMBER,)
    return (Kind.NUMBER,) * count


def rows_of(line: Line) -> list[Line]:
    """Each of its items as a line."""
    rows = []
    for item in line.cells:
        tokens = tokens_of(item) if type(item) is str else [item]
        rows.append(line_of(line.number, str(item), tokens))
    return rows

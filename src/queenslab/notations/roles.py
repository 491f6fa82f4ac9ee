"""Tells from a line's tokens whether it is data, a statement or prose, and finds its label."""

import re
from collections.abc import Iterator
from typing import Any

from queenslab.notations.lines import Line, Role, line_of
from queenslab.notations.parsers.objects import is_named_board
from queenslab.notations.prose import refuse_doubtful_label, statement_named
from queenslab.notations.scanner import PAIR_OF_NUMBERS, SEPARATOR_KINDS, Kind, Shape, shape_of
from queenslab.notations.tables import plain_items, rows_in
from queenslab.notations.weights import WrittenRow, weights_in

_HEADER_IN_LETTERS = re.compile(r"""[\s,;|"]*+(?:n|([xyijrc])\W++(?!\1)[xyijrc])[\s,;|"]*+""")
_DATA_KINDS = {Kind.NUMBER, Kind.SYMBOLS, Kind.SQUARE, Kind.LIST, Kind.DICT, *SEPARATOR_KINDS}
_NEVER_IN_DATA = {Kind.WORD, Kind.REMARK, Kind.COLON}
_CLOSED_BRACKETS = Kind.LIST, Kind.DICT
_LONGEST_LABEL = 21
"""In tokens."""


def classified_line(number: int, text: str, tokens: list[Any]) -> Line:
    """The line with its role, and with its label apart from its items."""
    tokens, shape = _in_plain_form(text, tokens)
    if _DATA_KINDS.issuperset(shape):
        role = Role.PROSE if _HEADER_IN_LETTERS.fullmatch(text) else Role.DATA
        return line_of(number, text, tokens, role, shape)
    if line := _labelled_line(number, text, tokens, shape):
        return line
    # A row with one bad cell is still a row, so that the error names the cell.
    cells = shape.count(Kind.NUMBER) + shape.count(Kind.SYMBOLS)
    is_mostly_cells = cells > 2 * shape.count(Kind.WORD) + 1
    is_row = is_mostly_cells and Kind.COLON not in shape and Kind.REMARK not in shape
    return line_of(number, text, tokens, Role.DATA if is_row else Role.PROSE)


def _in_plain_form(text: str, tokens: list[Any]) -> tuple[list[Any], Shape]:
    """Drop the mark that ends a program's statement, and write a name or a bullet as `label:`."""
    shape = shape_of(tokens)
    ends_after_bracket = len(shape) > 1 and shape[-2] in _CLOSED_BRACKETS
    has_one_semicolon = len(shape) > 4 and shape.count(Kind.SEMICOLON) == 1
    if (ends_after_bracket or has_one_semicolon) and tokens[-1] in (".", ";"):
        tokens, shape = tokens[:-1], shape[:-1]
    if shape == (Kind.DICT,) and is_named_board(tokens[0]):
        [(name, board)] = tokens[0].items()
        return [name, ":", board], (Kind.WORD, Kind.COLON, Kind.LIST)
    if _starts_with_a_bullet(text, tokens, shape):
        return [tokens[0], ":", *tokens[1:]], (shape[0], Kind.COLON, *shape[1:])
    return tokens, shape


def _starts_with_a_bullet(text: str, tokens: list[Any], shape: Shape) -> bool:
    """Whether it is like `- b4`, `1 [1, 3, 0, 2]` or `1. 1 3 0 2`."""
    if len(shape) == 2 and shape[1] in (Kind.LIST, Kind.SQUARE):
        return shape[0] is Kind.NUMBER or (shape[0] is Kind.SYMBOLS and tokens[0] in "-*•")
    return shape[:2] == PAIR_OF_NUMBERS and bool(re.match(r" *+\d++\. ++\d++(?!\.)", text))


def _labelled_line(number: int, text: str, tokens: list[Any], shape: Shape) -> Line | None:
    """The line, if it is data with a label before it or a remark after it."""
    span = _span_of_data(shape)
    if span is None:
        return None
    start, end = span
    if shape[start] is Kind.TAB:
        start += 1
    role = statement_named(" ".join(map(str, tokens[:start]))) or Role.DATA
    line = line_of(number, text, tokens[start:end], role)
    line.label = " ".join(map(str, [*tokens[:start], *tokens[end:]])).strip()
    label_shape = shape[:start]
    has_no_name = label_shape in ((), (Kind.NUMBER, Kind.COLON))
    if not (has_no_name or _is_data(line, has_colon=Kind.COLON in label_shape)):
        return None
    refuse_doubtful_label(line, has_remark=end < len(tokens))
    if role is Role.WEIGHTS:  # As in `letting weights = [[...]]`.
        line.items = weights_in([WrittenRow(number, str(line.items))])
    if role is Role.REGIONS:
        line.items = rows_in(plain_items(line.cells)) or line.items
    return line


def _span_of_data(shape: Shape) -> tuple[int, int] | None:
    """Where the data start and end, with the shortest label that leaves them a proper end."""
    for start in _ends_of_labels(shape):
        end = _end_of_data(shape, start)
        if end is not None:
            return start, end
    return None


def _ends_of_labels(shape: Shape) -> Iterator[int]:
    """A label is nothing, or ends in a word or a colon, and perhaps then a remark."""
    yield 0
    for end, kind in enumerate(shape[:_LONGEST_LABEL], start=1):
        if kind in (Kind.WORD, Kind.COLON):
            yield end + 1 if shape[end : end + 1] == (Kind.REMARK,) else end


def _end_of_data(shape: Shape, start: int) -> int | None:
    """Data are followed by nothing, by a remark, or after a bracket by words. Otherwise None."""
    end = next((at for at in range(start, len(shape)) if shape[at] in _NEVER_IN_DATA), len(shape))
    if end == start:
        return None
    rest = shape[end:]
    if rest in ((), (Kind.REMARK,)):
        return end
    if (
        rest[0] is Kind.WORD
        and end - start > 1
        and shape[end - 1] in (*SEPARATOR_KINDS, Kind.SYMBOLS)
    ):
        end -= 1  # This is the comma or the dash before the words.
    elif rest[0] is not Kind.WORD and rest[:2] != (Kind.COLON, Kind.WORD):
        return None
    return end if shape[end - 1] in _CLOSED_BRACKETS else None


def _is_data(line: Line, has_colon: bool) -> bool:
    """Whether what follows a label is a board or a part of one, and not a statistic."""
    cells = line.cells
    if line.role not in (Role.DATA, Role.QUEENS):
        return bool(cells or line.bracket) and (has_colon or not line.is_one(Kind.NUMBER))
    names_queens = line.role is Role.QUEENS
    if line.bracket or line.has_any(*_CLOSED_BRACKETS):
        return names_queens or len(cells) > 1 or not line.shape or line.shape[0] in _CLOSED_BRACKETS
    if names_queens and (len(cells) > 1 or Kind.SQUARE in line.shape):
        return True
    symbols = "".join(cells[:4]) if Kind.SYMBOLS in line.shape else ""
    is_drawn = "Q" in symbols or symbols.count("/") > 1
    is_row = bool(symbols) and "row" in line.label.lower()
    return is_row or (has_colon and (is_drawn or len(cells) > 3))

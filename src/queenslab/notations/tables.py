"""Square tables of labels or numbers, however their cells are parted, bracketed and wrapped."""

import re
from collections.abc import Callable, Iterable, Sequence
from math import isqrt
from typing import Any, TypeVar

from queenslab.notations.lines import line_of
from queenslab.notations.scanner import tokens_of, whole_number

Rows = list[list[str]]
_T = TypeVar("_T")

SMALLEST = 3
"""Below this size, cells that are not laid out in rows are not taken for a table."""
_BRACKETED = re.compile(r".*\[|\s*+(?:\w*+\([^,]*+,.*\)|\{[^,]*+,.*\})[\s,;]*+$", re.DOTALL)
_QUOTED_OR_BARE_WORD = r""""[^"\n]*+"|'[^'\n]*+'|((?:#|\b[^\W\d])[\w.]*+)(?!\()"""
_NAME_WITH_SPACES = re.compile(r"[^\W\d_]{2,}+(?: [^\W\d_]{2,}+)*+")
_ROW_NUMBER = re.compile(r"^\s*+(?:row *+)?(\d++)[:.)]\s", re.IGNORECASE)
_BULLET = re.compile(r"^\s*+- (?=\S{3,}+\s*+$|\[)")


def is_bracketed(text: str) -> bool:
    return bool(_BRACKETED.match(text))


def open_brackets(text: str) -> int:
    """How many more brackets the text opens than it closes."""
    return text.count("[") + text.count("{") - text.count("]") - text.count("}")


def items_in(text: str) -> list[Any]:
    """The words of a text, or what its brackets hold. An inner bracket is a list."""
    text = _BULLET.sub("", text)
    if not is_bracketed(text):
        return words_in(_ROW_NUMBER.sub(r"\1 ", text))
    # The scanner would take bare words in brackets for a remark.
    quoted = re.sub(_QUOTED_OR_BARE_WORD, lambda word: f'"{word[1]}"' if word[1] else word[0], text)
    tokens = tokens_of(_ROW_NUMBER.sub("", quoted).strip().rstrip(",;"))
    return plain_items(line_of(0, text, tokens).cells)


def plain_items(items: Sequence[Any]) -> list[Any]:
    """The items as strings and lists, without the brackets that hold only one thing."""
    plain = [_plain_item(item) for item in items]
    is_only_a_list = len(plain) == 1 and isinstance(plain[0], list)
    return plain[0] if is_only_a_list else plain


def _plain_item(item: Any) -> Any:
    if not isinstance(item, list | tuple):
        return str(item)
    if len(item) != 1:
        return [_plain_item(each) for each in item]
    if isinstance(item, tuple):  # These brackets may be a mark, or an accountant's minus.
        return f"({item[0]})"
    return _plain_item(item[0])


def words_in(text: str) -> list[str]:
    """A name such as `light blue` is one word, if commas or the like part the cells."""
    cells = [cell.strip(" \"'") for cell in re.split(r"[,;\t]", text)]
    cells = [cell for cell in cells if cell]
    if len(cells) > 1 and all(map(_NAME_WITH_SPACES.fullmatch, cells)):
        return cells
    return re.findall(r"""[^\s,;|"']++""", text)


def row_of(items: Sequence[Any]) -> list[str]:
    """A row's cells. A word alone, or after the row's number, has a cell for each character."""
    words = [str(item) for item in items]
    if len(words) == 1:
        parts = words_in(words[0])
        return parts if len(parts) > 1 else list("".join(parts))
    if len(words) == 2 and re.fullmatch(r"\d\d?", words[0]) and len(words[1]) >= SMALLEST:
        return [words[0], *words[1]]
    return [_in_plain_digits(word) for word in words]


def _in_plain_digits(word: str) -> str:
    """1.0 and 1E+00 are the label 1."""
    number = whole_number(word) if "." in word or "+" in word else None
    return word if number is None else str(number)


def parts_of(text: str) -> list[Any]:
    """The rows of a table that is written on one line, or else its cells."""
    if is_bracketed(text):
        return items_in(text)
    for row_end in "|", "/", ";", ",", "\\n":
        parts = [part for part in text.split(row_end) if part.strip()]
        if len(parts) > 1:
            return [part.strip(" \"'") for part in parts]
    return words_in(text)


def rows_in(parts: Sequence[Any]) -> Rows:
    """The table whose rows, or whose cells one after another, are these. Empty if there is none."""
    if any(isinstance(part, list) for part in parts):
        return [row_of(part if isinstance(part, list) else [part]) for part in parts]
    rows = [row_of([part]) for part in parts]
    if len(rows) > 1 and abs(usual_width(rows) - len(rows)) <= 1:
        return rows
    return folded(row_of(parts))


def folded(cells: Sequence[str]) -> Rows:
    """The square table that has these cells, row after row. Empty if they make no square."""
    side = isqrt(len(cells))
    if side < SMALLEST or side * side != len(cells):
        return []
    return [list(cells[start : start + side]) for start in range(0, len(cells), side)]


def usual_width(rows: Rows) -> int:
    return median_low(map(len, rows))


def median_low(numbers: Iterable[int]) -> int:
    """The same as in `statistics`, which is slow to import."""
    ordered = sorted(numbers)
    return ordered[(len(ordered) - 1) // 2]


def trimmed(items: Sequence[_T], is_filled: Callable[[_T], object] = bool) -> list[_T]:
    """The items from the first filled one to the last."""
    filled = [at for at, item in enumerate(items) if is_filled(item)]
    return list(items[filled[0] : filled[-1] + 1]) if filled else []


def is_square(rows: Sequence[Sequence[Any]]) -> bool:
    return all(len(row) == len(rows) for row in rows)

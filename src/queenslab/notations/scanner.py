"""Cuts a line into tokens: numbers, squares, symbols, words, punctuation and whole brackets.

A line's shape is the `Kind` of each of its tokens. So `queens = [1, 3, 0, 2];` has the shape
WORD, COLON, LIST, SEMICOLON.
"""

import json
import re
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import StrEnum, auto
from functools import lru_cache
from itertools import groupby
from math import isqrt
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.parsed import quoted

LIFTED = "Infinity"
"""Stands in the text for a huge list that was streamed out of it. It is also valid to `json`."""
SEPARATORS = ",;|\t"
SQUARE = re.compile(r"[♛♕]?([A-Za-z]{1,7})(0|[1-9]\d{0,8})\.?")
_MAX_DEPTH = 50
_MAX_DIGITS = 40
_TOKEN = re.compile(
    r"""(?<!\\)"(?:[^"\\\n]|\\.)*+" | (?<![\w.])'[^'\n]*+'
    | (?:np\.|numpy\.)? (?:array(?:[12]d)?|tensor|matrix|u?int\d++|float\d++) \(
    | [-=]> | [][(){},;|:=\t] | (?:[^][(){},;|:="\s-]|-(?!>))++""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"[-+]?\d{1,40}(?:\.0*)?|\d(?:\.\d{1,20})?[eE]\+0\d")
# What is no word: a grid's symbols or its labels, the ranks of a FEN, and blanks. But a date is.
_SYMBOLS = re.compile(
    r"(?!\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})[\W\d_]*+(?:(?:[qxo]++|\w)(?:[\W\d_]++|$))*+"
    r"|ab(?:c[d-z]*+)?|[\dpnbrqk]++(?:/[\dpnbrqk]++){2,}+|null|none|nan|true|false|and"
)
_CONSTANTS = {"": None, "null": None, "none": None, "true": True, "false": False}


class Kind(StrEnum):
    """What a token is."""

    NUMBER = auto()
    SQUARE = auto()
    """A chess square, such as b4."""
    SYMBOLS = auto()
    """A grid's symbols, a lone letter, a FEN, or a blank such as null."""
    WORD = auto()
    LIST = auto()
    DICT = auto()
    REMARK = auto()
    COLON = auto()
    """Or what serves as one: =, => or ->."""
    COMMA = auto()
    SEMICOLON = auto()
    BAR = auto()
    TAB = auto()
    OPENING_BRACKET = auto()
    CLOSING_BRACKET = auto()
    RULE = auto()
    """A whole line that is part of a frame, or is drawn between boards."""


class Remark(str):
    """Words in brackets."""


Shape = tuple[Kind, ...]
SEPARATOR_KINDS = Kind.COMMA, Kind.SEMICOLON, Kind.BAR, Kind.TAB
PAIR_OF_NUMBERS = Kind.NUMBER, Kind.NUMBER
PAIR_WITH_COMMA = Kind.NUMBER, Kind.COMMA, Kind.NUMBER
_SHAPE_OF_AN_ARRAY = (Kind.NUMBER,) * 4
"""However long it is: all that matters is that it has several numbers."""
_KIND_OF_PUNCTUATION = {
    **dict.fromkeys("[({", Kind.OPENING_BRACKET),
    **dict.fromkeys("])}", Kind.CLOSING_BRACKET),
    **dict.fromkeys([":", "=", "=>", "->"], Kind.COLON),
    ",": Kind.COMMA,
    ";": Kind.SEMICOLON,
    "|": Kind.BAR,
    "\t": Kind.TAB,
}
_KIND_OF_TYPE: dict[type, Kind] = {
    list: Kind.LIST,
    tuple: Kind.LIST,
    array: Kind.LIST,
    dict: Kind.DICT,
    Remark: Kind.REMARK,
}


def kind_of(item: Any) -> Kind:
    if type(item) is str:
        return Kind.NUMBER if item.isdecimal() else _kind_of_text(item)
    if type(item) in _KIND_OF_TYPE:
        return _KIND_OF_TYPE[type(item)]
    return Kind.SYMBOLS if whole_number(item) is None else Kind.NUMBER


@lru_cache(4096)
def _kind_of_text(token: str) -> Kind:
    if token in _KIND_OF_PUNCTUATION:
        return _KIND_OF_PUNCTUATION[token]
    if token.endswith("(") and token[0] not in "\"'":  # A call, such as array(.
        return Kind.OPENING_BRACKET
    text = _unquoted(token).lower()
    for kind, pattern in (Kind.NUMBER, _NUMBER), (Kind.SQUARE, SQUARE), (Kind.SYMBOLS, _SYMBOLS):
        if pattern.fullmatch(text):
            return kind
    return Kind.WORD


def shape_of(tokens: Sequence[Any]) -> Shape:
    return _SHAPE_OF_AN_ARRAY if isinstance(tokens, array) else tuple(map(kind_of, tokens))


def whole_number(item: Any) -> int | None:
    """The item as a whole number, if it is one."""
    if isinstance(item, str):
        if item.isdecimal() and len(item) <= _MAX_DIGITS:
            return int(item)
        item = float(item) if _NUMBER.fullmatch(item) else None
    if isinstance(item, float):
        return int(item) if item.is_integer() else None
    return item.__index__() if hasattr(item, "__index__") and type(item) is not bool else None


def tokens_of(text: str, lifted: Any = None) -> list[Any]:
    """The text's tokens, in which a bracket with all that it holds is one. Nothing is evaluated."""
    if text.startswith(('{"', "[", "{\n")):
        with suppress(ValueError, RecursionError):  # For JSON, this is quicker.
            constants = {LIFTED: lifted}.get
            return [json.loads(text, object_pairs_hook=unique_keys, parse_constant=constants)]
    if not lifted and not re.search(r"[][(){}]", text):
        return _TOKEN.findall(text)
    return _nested(_TOKEN.findall(text), lifted)


def _nested(tokens: list[str], lifted: Any) -> list[Any]:
    opening, closing = Kind.OPENING_BRACKET, Kind.CLOSING_BRACKET
    # The outermost tokens, and then those of each open bracket, starting with its opener.
    stack: list[list[Any]] = [[]]
    for token in tokens:
        kind = kind_of(token)
        if kind is opening:
            stack.append([token])
            if len(stack) > _MAX_DEPTH:
                raise InputError("the brackets are nested too deeply")
        elif kind is closing and len(stack) > 1:
            opener, *inside = stack.pop()
            stack[-1].append(_bracket(opener, [x for x in inside if x != "\t"]))
        elif kind is closing:  # A bracket that closes nothing ends a label, as in `1)`.
            stack[-1].append(":")
        else:
            stack[-1].append(lifted if lifted and token == LIFTED else token)
    outermost, *left_open = stack
    for opener, *inside in left_open:
        if opener != "(" or Kind.WORD not in shape_of(inside):
            raise InputError(f"{opener} is not closed, so the text may be cut short")
        outermost += inside
    return outermost


def unique_keys(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    """A dict of the pairs, with its keys in lower case. A key that is repeated is refused."""
    found = {}
    for key, value in pairs:
        name = str(key).strip().lower()
        if name in found:
            raise InputError(f"the key {quoted(key)} appears twice")
        found[name] = value
    return found


def items_of(tokens: Sequence[Any]) -> list[Any]:
    """The tokens without separators and quotes. Two separators have an empty cell between them."""
    items = []
    is_cell_empty = True
    for token in tokens:
        is_separator = type(token) is str and token in SEPARATORS
        if not is_separator:
            items.append(_unquoted(token))
        elif is_cell_empty:
            items.append("")
        is_cell_empty = is_separator
    return items


def _unquoted(token: Any) -> Any:
    if type(token) is str and len(token) > 1 and token[0] in "\"'" and token[-1] == token[0]:
        return token[1:-1].strip()
    return token


def _bracket(opener: str, inside: list[Any]) -> Any:
    """The one token for a bracket: a list, a tuple, a dict or a `Remark`."""
    if len(opener) > 1:
        return _data_of_call(opener, inside)
    shape, items = shape_of(inside), items_of(inside)
    if Kind.COLON in shape:
        if opener != "(" and _are_keys_and_values(shape):
            return unique_keys(zip(items[::3], map(_as_value, items[2::3]), strict=True))
        if opener == "{":
            raise InputError('this is not valid JSON: write each entry as "key": value')
        return Remark(" ".join(map(str, inside)))
    words = shape.count(Kind.WORD) + shape.count(Kind.REMARK)
    is_wordy = words > 0 and 2 * words > shape.count(Kind.NUMBER) + shape.count(Kind.LIST)
    if is_wordy and inside[0] == items[0]:  # Quoted words are data.
        return Remark(" ".join(map(str, inside)))
    rows = _rows_in_bracket(inside, shape)
    if len(rows) > 1 and len(rows[0]) > 1:
        return rows
    return tuple(items) if opener == "(" else items


def _data_of_call(opener: str, inside: list[Any]) -> Any:
    """A call, such as array([...]) or np.int64(3), stands for its last list or argument."""
    if not inside:
        return []
    lists = [token for token in inside if kind_of(token) is Kind.LIST]
    data = lists[-1] if lists else inside[-1]
    if opener == "array2d(" and isinstance(data, list) and data and Kind.LIST not in shape_of(data):
        side = isqrt(len(data))  # MiniZinc gives a matrix's rows one after another.
        return [data[at : at + side] for at in range(0, len(data), side)]
    return data


def _are_keys_and_values(shape: Shape) -> bool:
    """Whether it is `key: value` over and over. A comma may follow each value."""
    punctuation = set(_KIND_OF_PUNCTUATION.values())
    at = 0
    while at < len(shape):
        match shape[at : at + 3]:
            case (key, Kind.COLON, value) if punctuation.isdisjoint([key, value]):
                at += 3
            case _:
                return False
        if shape[at : at + 1] == (Kind.COMMA,):
            at += 1
    return True


def _rows_in_bracket(inside: list[Any], shape: Shape) -> list[list[Any]]:
    """MiniZinc ends each row with a bar, and MATLAB with a semicolon."""
    if Kind.BAR in shape:
        row_end = "|"
    elif Kind.SEMICOLON in shape:
        row_end = ";"
    else:
        return []
    runs = groupby(inside, lambda token: token == row_end)
    return [items_of(list(run)) for is_row_end, run in runs if not is_row_end]


def _as_value(item: Any) -> Any:
    """What JSON would have in this place."""
    if isinstance(item, list | tuple):
        return list(map(_as_value, item))
    if not isinstance(item, str):
        return item
    number = whole_number(item)
    return _CONSTANTS.get(item.lower(), item) if number is None else number


def file_of(letters: str, n: int) -> int:
    """The column of a chess square. Files go on past z as aa, ab, and so on."""
    column = 0
    for letter in letters.lower():
        column = 26 * column + ord(letter) - ord("a") + 1
    # From n=443 there are files such as qa; then only the case of Qa1 tells the piece from them.
    is_piece = letters[0] in "Qq" and (column > n or letters.istitle())
    return file_of(letters[1:].lower(), n) if is_piece and len(letters) > 1 else column - 1

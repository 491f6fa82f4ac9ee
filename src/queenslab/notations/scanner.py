"""Cuts a line into numbers, squares, symbols, words and brackets, and nests what brackets hold.

A line's shape has a letter for the kind of each of its tokens, a bracket being one token:

    n  a number    s  a chess square    g  a grid's symbols, or a lone letter    w  a word
    l  a list      d  a dict            r  a remark in brackets    =  a colon or the like

Separators stand for themselves. So `q = [1, 3, 0, 2];` has the shape `g=l;`.
"""

import json
import operator
import re
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import groupby
from math import isqrt
from string import ascii_lowercase
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.parsed import quoted

LIFTED = "Infinity"
"""Stands in the text for a huge list that was streamed out of it. It is also valid to `json`."""
SEPARATORS = ",;|\t"
SQUARE = re.compile(r"[♛♕]?([A-Za-z]{1,7})(0|[1-9]\d{0,8})\.?")
_MAX_DEPTH = 50
_TOKEN = re.compile(
    r"""(?<!\\)"(?:[^"\\\n]|\\.)*+" | (?<![\w.])'[^'\n]*+'
    | (?:np\.|numpy\.)? (?:array(?:[12]d)?|tensor|matrix|u?int\d++|float\d++) \(
    | [-=]> | [][(){},;|:=\t] | (?:[^][(){},;|:="\s-]|-(?!>))++""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"[-+]?\d{1,40}(?:\.0*)?|\d(?:\.\d{1,20})?[eE]\+0\d")
_PAIR = re.compile(r"\((\d++), ?(\d++)\)")
_NO_BRACKET = re.compile(r"[^][(){}]*+")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}")
# Letters that are no word: a grid's queens and marks, the ranks of a FEN, and blanks.
_NO_WORD = re.compile(
    r"[\W\d_]*+(?:(?:[qxo]++|\w)(?:[\W\d_]++|$))*+|[\dpnbrqk]++(?:/[\dpnbrqk]++){2,}+"
    r"|null|none|nan|true|false|and"
)
_PUNCTUATION = dict.fromkeys("[({", "[") | dict.fromkeys("])}", "]") | {x: x for x in SEPARATORS}
_PUNCTUATION |= dict.fromkeys([":", "=", "=>", "->"], "=")
_CONSTANTS = {"": None, "null": None, "none": None, "true": True, "false": False}


class Remark(str):
    """Words in brackets."""


@dataclass(slots=True)
class Line:
    number: int
    text: str
    items: Sequence[Any] = ()
    """Without separators. An empty cell is "", and a bracket is a list, a tuple or a dict."""
    shape: str = ""
    bracket: type | None = None
    """If the items are the inside of one bracket, its type."""
    label: str = ""
    """The words around the data, as in `q = [1, 3, 0, 2]`."""
    counts: tuple[int, ...] = ()
    """Numbers that stand before it or alone above it: its size, or its place among others."""
    above: tuple["Line", ...] = ()
    """The last few lines of prose, comments and statements since the data before it."""
    is_inside: bool = False
    """Whether data or a statement came before it, so that it is no title."""

    def error(self, cause: str) -> InputError:
        return InputError(f"line {self.number}: {cause}")

    @property
    def cells(self) -> Sequence[Any]:
        """The items that are not empty."""
        return [x for x in self.items if x != ""] if type(self.items) is list else self.items


def kind_of(item: Any) -> str:
    if type(item) is str:
        return "n" if item.isdecimal() else _PUNCTUATION.get(item) or _kind_of_text(item)
    if isinstance(item, list | tuple | array | dict | Remark):
        return "d" if isinstance(item, dict) else "r" if isinstance(item, Remark) else "l"
    return "g" if whole(item) is None else "n"


@lru_cache(4096)
def _kind_of_text(token: str) -> str:
    if token.endswith("(") and token[0] not in "\"'":
        return "["
    text = _unquoted(token).lower()
    if _NUMBER.fullmatch(text):
        return "n"
    if SQUARE.fullmatch(text):
        return "s"
    is_symbols = _NO_WORD.fullmatch(text) or ascii_lowercase.startswith(text)
    return "g" if is_symbols and not _DATE.match(text) else "w"


def whole(item: Any) -> int | None:
    """The item as a whole number, if it is one."""
    if isinstance(item, str):
        if item.isdecimal() and len(item) <= 40:
            return int(item)
        item = float(item) if _NUMBER.fullmatch(item) else None
    if isinstance(item, float):
        return int(item) if item.is_integer() else None
    return item.__index__() if hasattr(item, "__index__") and type(item) is not bool else None


def tokens_of(text: str, lifted: Any = None) -> list[Any]:
    """With each bracket as one token. Nothing is evaluated."""
    if text.startswith(('{"', "[", "{\n")):
        with suppress(json.JSONDecodeError, RecursionError):  # For JSON, this is quicker.
            return [_from_json(text, lifted)]
    if pair := _PAIR.fullmatch(text):  # So are these two, which large puzzles are made of.
        return [pair.groups()]
    if not lifted and _NO_BRACKET.fullmatch(text):
        return _TOKEN.findall(text)
    opened: list[list[Any]] = [[]]
    for token in _TOKEN.findall(text):
        kind = "n" if token.isdecimal() else kind_of(token)
        if kind == "[":
            opened.append([token])
            if len(opened) > _MAX_DEPTH:
                raise InputError("the brackets are nested too deeply")
        elif kind == "]" and len(opened) > 1:
            opener, *inside = opened.pop()
            opened[-1].append(_bracket(opener, [x for x in inside if x != "\t"]))
        else:  # A bracket that closes nothing ends a label, as in `1)`.
            opened[-1].append(
                ":" if kind == "]" else lifted if lifted and token == LIFTED else token
            )
    for opener, *inside in opened[1:]:
        if opener != "(" or "w" not in shape_of(inside):
            raise InputError(f"{opener} is not closed, so the text may be cut short")
        opened[0] += inside
    return opened[0]


def shape_of(tokens: Sequence[Any]) -> str:
    return "nnnn" if isinstance(tokens, array) else "".join(map(kind_of, tokens))


def line_of(number: int, text: str, tokens: Sequence[Any], shape: str = "") -> Line:
    """A line that is just one list has that list's items."""
    if len(tokens) == 1 and kind_of(only := tokens[0]) == "l":
        items = list(only) if isinstance(only, tuple) else only
        return Line(number, text, items, shape_of(items), type(only))
    return Line(number, text, _items(tokens, at_ends=True), shape or shape_of(tokens))


def unique_keys(pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    found = {}
    for key, value in pairs:
        if (name := str(key).strip().lower()) in found:
            raise InputError(f"the key {quoted(key)} appears twice")
        found[name] = value
    return found


def _from_json(text: str, lifted: Any) -> Any:
    def constant(name: str) -> Any:
        return lifted if name == LIFTED else None

    try:
        return json.loads(text, object_pairs_hook=unique_keys, parse_constant=constant)
    except (json.JSONDecodeError, InputError):
        raise
    except ValueError:
        raise InputError("a number here is too long") from None


def _unquoted(token: Any) -> Any:
    is_quoted = type(token) is str and len(token) > 1 and token[0] == token[-1] in "\"'"
    return token[1:-1].strip() if is_quoted else token


def _items(tokens: Sequence[Any], at_ends: bool) -> list[Any]:
    """Two separators in a row have an empty cell between them."""
    items, is_empty = [], True
    for token in tokens:
        if type(token) is not str or token not in SEPARATORS:
            items.append(_unquoted(token))
            is_empty = False
        else:
            items += [""] * is_empty
            is_empty = True
    return [*items, ""] if is_empty and at_ends and tokens else items


def _bracket(opener: str, inside: list[Any]) -> Any:
    if len(opener) > 1:  # A call, such as array([...]) or np.int64(3), stands for its data.
        data = [x for x in inside if kind_of(x) == "l"] or inside or [[]]
        side = isqrt(len(flat := data[-1])) if opener == "array2d(" else 0
        is_flat = side and isinstance(flat, list) and "l" not in shape_of(flat)
        return [flat[at : at + side] for at in range(0, len(flat), side)] if is_flat else data[-1]
    shape = shape_of(inside)
    if "=" in shape and opener != "(" and re.fullmatch(r"(?:[^=,]=[^=,],?)++", shape):
        items = _items(inside, at_ends=False)
        return unique_keys(zip(items[::3], map(_as_value, items[2::3]), strict=True))
    if "=" in shape and opener == "{":
        raise InputError('this is not valid JSON: write each entry as "key": value')
    if "=" in shape or 2 * (shape.count("w") + shape.count("r")) > shape.count("n") + shape.count(
        "l"
    ):
        return Remark(" ".join(map(str, inside)))
    for end in "|;":  # MiniZinc and MATLAB end a matrix's rows so.
        if end in shape:
            runs = groupby(inside, partial(operator.eq, end))
            rows = [_items(list(run), at_ends=False) for is_end, run in runs if not is_end]
            if len(rows) > 1 and len(rows[0]) > 1:
                return rows
    items = _items(inside, at_ends=False)
    return tuple(items) if opener == "(" else items


def _as_value(item: Any) -> Any:
    """What JSON would have in this place."""
    if isinstance(item, list | tuple):
        return list(map(_as_value, item))
    if not isinstance(item, str):
        return item
    return _CONSTANTS.get(item.lower(), item) if (number := whole(item)) is None else number


def file_of(letters: str, n: int) -> int:
    """The column of a chess square. Files go on past z as aa, ab, and so on."""
    column = 0
    for letter in letters.lower():
        column = 26 * column + ord(letter) - ord("a") + 1
    # From n=443 there are files such as qa; then only the case of Qa1 tells the piece from them.
    is_piece = letters[0] in "Qq" and (column > n or letters.istitle())
    return file_of(letters[1:].lower(), n) if is_piece and len(letters) > 1 else column - 1

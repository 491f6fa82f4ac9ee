"""Telling prose from data. Prose is skipped, so whatever in it looks like data is refused."""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_letters

from queenslab.errors import InputError
from queenslab.notations.fen import FEN
from queenslab.notations.grid import SYMBOLS, is_labels
from queenslab.notations.keyed import ENTRY, KEYED
from queenslab.notations.parsed import GLANCE, Line, quoted
from queenslab.notations.squares import names_chess_square

_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{2,}+(?!\d)")
_NOT_PROSE = re.compile(r"[qxo]+|null|none|nan|and|row|true|false", re.I)
_JSON = re.compile(r"""\s*+(?:\[?\{|[\]}]|["']\w++["']\s*+:)""")
_DATE = re.compile(r"[\s,;]*+(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})[\s,;]*+")

_KEYWORDS = {
    **dict.fromkeys(["queens", "queen", "givens", "init"], "queens"),
    **dict.fromkeys(["blocked", "blocks", "forbidden"], "blocked"),
    **dict.fromkeys(["sums", "differences", "diagonals", "diags"], "diagonals"),
    "base": "base",
}
_SYNONYMS = {
    **dict.fromkeys(["excluded", "banned", "closed", "walls", "holes", "obstacles"], "blocked"),
    **dict.fromkeys(["solution", "board", "answer"], "queens"),
    "diffs": "diagonals",
}
_LABELLED = re.compile(r"(\D{1,80}?)[\s:=(\[]++(?:-?(\d{1,9})\b|[a-z]{1,3}\d)", re.I)
_N = r"(?<![\w.])(?:0|[1-9]\d{0,8}+)(?!\w|\.\d)"
_NUMBERS = re.compile(
    rf"[(\[{{] *+{_N}(?:[ ,;]++{_N})++ *+[)\]}}]"  # A pair or a list in brackets,
    rf"|(?:^|[:=])[ \t]*+{_N}[ ,;\t]++{_N}"  # first on its line or after a label,
    rf"|(?<!,){_N},{_N}(?! ?(?:m?s|sec\w*+)\b)"  # or bare, unless it is a time.
    rf"|(?<!\S)(?:(?:-?{_N}|[_.Q#])(?:[ ,;\t]++|$)){{4}}"  # A list, or a grid's row.
    r"|[Q♛♕#][._]{2}|[._]{2}[Q♛♕#]|\.[Q♛♕#]\."
    rf"|^{ENTRY}"
    rf"|\b(?:row|r) ?[-+] ?(?:col\w*+|c) ?!?=++ ?-?{_N}",  # A diagonal.
    re.I,
)


def is_data(text: str) -> bool:
    text = text if len(text) <= GLANCE else text[:GLANCE].rstrip(ascii_letters)
    words = sum(not _NOT_PROSE.fullmatch(word) for word in _WORD.findall(text))
    if not words:
        return not _DATE.fullmatch(text)
    if _JSON.match(text) or KEYED.fullmatch(text) or is_labels(text):
        return True
    if FEN.match(text) and text.count("/") > 2:
        return True
    cells = sum(cell in SYMBOLS or cell.isdecimal() for cell in re.findall(r"[^\s,;|]+", text))
    # A row with one bad cell is still a row, so that the error names the cell.
    return cells > 2 * words + 1


@lru_cache(1024)
def nearest_keyword(label: str) -> str | None:
    """The statement that a label may mean: "blocked" for "blokced" or "Forbidden squares"."""
    from difflib import get_close_matches

    words = [w for w in re.findall(r"[a-z]+", label.lower()) if w not in ("squares", "cells", "at")]
    if words == ["case"] and "=" not in label:  # A contest's heading, though it is close to base.
        return None
    for word in [*words[-1:], "".join(words[-2:])]:
        if close := get_close_matches(word[:20], _KEYWORDS, n=1, cutoff=0.72):
            return _KEYWORDS[close[0]]
    return _SYNONYMS.get(words[-1]) if words else None


def names_squares(text: str, n: int) -> bool:
    """Whether the text names squares or diagonals of an n by n board, as a year does not."""
    return names_chess_square(text, n) or any(
        all(int(number) <= n + 1 for number in re.findall(r"\d+", match[0]))
        for match in _NUMBERS.finditer(text)
    )


def refuse_data_in(prose: Iterable[Line], n: int) -> None:
    for line in prose:
        label = _LABELLED.match(line.text)
        keyword = nearest_keyword(line.text[: label.end(1) + 1]) if label else None
        # "Queens 8" is a title, and "clocks: 1200" a statistic.
        is_rule = label and keyword not in (None, "queens") and int(label[2] or 0) <= 2 * n
        if is_rule or names_squares(line.text, n):
            raise not_understood(line, keyword)


def not_understood(line: Line, keyword: str | None) -> InputError:
    statements = {
        None: '"queens: b4" or "blocked: a1"',
        "queens": '"queens: b4 d5"',
        "blocked": '"blocked: a1 h8"',
        "diagonals": '"sums: 4 7" or "differences: -2"',
        "base": '"base=1"',
    }
    return line.error(
        f"{quoted(line.text.strip())} looks like data but is not understood;"
        f" write it like {statements[keyword]}, or put # before a remark"
    )

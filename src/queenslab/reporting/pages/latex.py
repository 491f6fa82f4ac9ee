"""Tables for LaTeX. They need no package, and are ASCII, so that any engine compiles them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from queenslab._util.text import printable
from queenslab.reporting.pages.document import Cell, Table

_SYMBOLS = {symbol: f"\\{symbol}" for symbol in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\^{}",
    "~": r"\~{}",
    "`": r"\`{}",
    "<": "$<$",
    ">": "$>$",
    "|": "$|$",
    '"': r"\texttt{\char34}",
    "[": "{[}",  # After a row's end, these two would be its options.
    "*": "{*}",
    "\N{LATIN SMALL LETTER SHARP S}": r"\ss{}",
    "\N{LATIN SMALL LETTER O WITH STROKE}": r"\o{}",
}
_ACCENTS = {
    "\N{COMBINING GRAVE ACCENT}": "`",
    "\N{COMBINING ACUTE ACCENT}": "'",
    "\N{COMBINING CIRCUMFLEX ACCENT}": "^",
    "\N{COMBINING TILDE}": "~",
    "\N{COMBINING DIAERESIS}": '"',
    "\N{COMBINING RING ABOVE}": "r",
    "\N{COMBINING CARON}": "v",
    "\N{COMBINING CEDILLA}": "c",
}


def to_latex(tables: Iterable[Table]) -> str:
    parts = ["\n".join(_tabular(table)) for table in tables]
    head = "% Written by queenslab report. Use \\input, or copy one tabular into a table.\n"
    return head + "\n\n\\medskip\n".join(parts) + "\n"


def _tabular(table: Table) -> Iterator[str]:
    width = len(table.columns)
    alignments = "".join("r" if column in table.numeric else "l" for column in range(width))
    yield rf"\begin{{tabular}}{{{alignments}}}"
    yield rf"\multicolumn{{{width}}}{{l}}{{\textbf{{{_text(table.caption)}}}}} \\ \hline"
    yield " & ".join(map(_text, table.columns)) + r" \\ \hline"
    yield from (" & ".join(map(_text, row)) + r" \\" for row in table.rows)
    yield r"\hline"
    yield r"\end{tabular}"


def _text(cell: Cell) -> str:
    text = printable(cell if isinstance(cell, str) else cell.name)
    escaped = "".join(map(_character, unicodedata.normalize("NFC", text)))
    return re.sub("-(?=-)", "-{}", escaped)  # Two would make a dash.


def _character(character: str) -> str:
    if character in _SYMBOLS or character.isascii():
        return _SYMBOLS.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    letter, mark = parts[0], parts[1:]
    if letter.isascii() and letter.isalpha() and mark in _ACCENTS:
        return f"\\{_ACCENTS[mark]}{{{letter}}}"
    return f"$<$U+{ord(character):04X}$>$"

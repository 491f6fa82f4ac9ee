"""What `hint`, `explain` and `check` print, cut down to the puzzle that it is about."""

import re

from queenslab.core.names import FILE_LETTERS

_KEY = re.compile(
    r"^ *+(?:(?:! forced|o possible|x dead|\? undecided|! next queen|x ruled out"
    r"|m your move|M take back|- attacked|Q in the conflict|q other givens"
    r"|(?:at least this many|how many of the [\d,]++) completions? go(?:es)? through each square"
    r")(?:, )?)++ *+$",
    re.M,
)
_VERDICT = re.compile(r"^ *+n=[^:\n]{1,200}+: [a-z, ]{0,30}completion", re.M)
_COMPLETION = re.compile(
    r"^ *+(?:One completion|A second completion|A completion of the rest):\s*?\n\s*+"
    r".*+(?:\n\s*+\d++(?: ++[Q.#/\\](?!\S))++ *+$)*+",
    re.M,
)
"""A title, a line in any format, and the rows that follow if that line is a drawing's labels."""
_WORDS = re.compile(
    r"^ *+(?:Why:(?:.*; *+\n\s*+)*+|Next:|Forced queens|Dead squares"
    r"|Conflict:|Fewest to|Take back).*+",
    re.M,
)
_SQUARE = r"(?:[a-z]\d++|\(\d++,\d++\))"
_FAULT = re.compile(
    rf"{_SQUARE} and {_SQUARE} attack each other along|queen on {_SQUARE} is (?:on an?|missing)"
)
_ROW = re.compile(r"^( *+\d++)((?: ++(?:[Qq.#/\\!ox?mM-]|\d++\+?)(?!\S))++) *+$", re.M)
_MARK = re.compile(r"[!ox?mM-]|\d++\+?")


def without_marks(text: str) -> str:
    """Only a key says that `x` is no blocked square, and `1` no queen. Lines keep their numbers."""
    if "attack each other" in text or "queen on" in text:
        text = _FAULT.sub("fault", text)
    key = _KEY.search(text)
    start = key or _VERDICT.search(text)
    if start is None:
        return text
    board, rest = text[: start.start()], text[start.start() :]
    if key:
        board = _ROW.sub(_unmarked, board)
    return board + _WORDS.sub(_blank_lines, _COMPLETION.sub(_blank_lines, rest))


def _blank_lines(passage: re.Match[str]) -> str:
    return "\n" * passage[0].count("\n")


def _unmarked(row: re.Match[str]) -> str:
    cells = row[0].split()
    numbers = [*map(str, range(len(cells) + 1))]
    is_column_labels = len(cells) > len(FILE_LETTERS) and cells in (numbers[:-1], numbers[1:])
    return row[0] if is_column_labels else row[1] + _MARK.sub(".", row[2])

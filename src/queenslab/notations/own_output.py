"""What `hint`, `explain` and `check` print, cut down to the puzzle that it is about."""

import re

from queenslab.core.names import FILE_LETTERS

_KEY = re.compile(
    r"^ *+(?:(?:! forced|o possible|x dead|\? undecided|! next queen|x ruled out"
    r"|m your move|M take back|~ your cross|X wrong cross|- attacked"
    r"|Q in the conflict|q other givens"
    r"|(?:at least this many|how many of the [\d,]++) completions? go(?:es)? through each square"
    r")(?:, )?)++ *+$",
    re.M,
)
_CAPTION = re.compile(
    r"^( *+n=\d++)(?:, (?:toroidal|superqueens|regions|weighted))*+"
    r"(?:, [\d,]++ \w++ (?:limited|given|blocked|excluded|made))*+"
    r": (?:solved by|impossible|optimal, "
    r"|unknown|(?:exactly|at least) one completion|several completions|(?:not )?valid"
    r"|(?:easy|medium|hard|expert|kind \w++), seed).*+",
    re.M,
)
_COMPLETION = (
    r"(?m)^ *+(?:One completion|A second completion|A completion of the rest):\s*?\n\s*+"
    r".*+(?:\n\s*+\d++(?: ++[Q.#/\\](?!\S))++ *+$)*+"
)
"""A title, a line in any format, and the rows that follow if that line is a drawing's labels."""
_SQUARE = r"(?:[a-z]\d++|\(\d++,\d++\))"
_WORDS = (
    r"(?m)^ *+(?:Why:(?:.*; *+\n\s*+)*+|Next:|No next step:|Forced queens|Dead squares|Conflict:"
    r"|Rule out:|Wrongly crossed out:|Difficulty: \w++, score|Step \d++: (?:place|rule)"
    r"|Fewest to|Take back|No (?:given queen|move) is to blame"
    rf"|{_SQUARE} and {_SQUARE} attack each"
    rf"|the (?:given )?queen on {_SQUARE} is (?:on|missing)).*+"
)
_ROW = r"(?m)^( *+\d++)((?: ++(?:[Qq.#/\\!ox?mM~X-]|\d++\+?)(?!\S))++) *+$"
_MARK = r"[!ox?mM~X-]|\d++\+?"


def without_advice(text: str) -> str:
    """Only a key says that `x` is no blocked square, and `1` no queen. Lines keep their numbers."""
    if key := _KEY.search(text):
        text = re.sub(_ROW, _unmarked, text[: key.start()]) + _KEY.sub("", text[key.start() :])
    text, captions = _CAPTION.subn(r"\1 as printed", text)
    if not (key or captions):
        return text
    text = re.sub(_COMPLETION, _blank_lines, text)
    return re.sub(_WORDS, _blank_lines, text)


def _blank_lines(passage: re.Match[str]) -> str:
    return "\n" * passage[0].count("\n")


def _unmarked(row: re.Match[str]) -> str:
    cells = row[0].split()
    numbers = [*map(str, range(len(cells) + 1))]
    is_column_labels = len(cells) > len(FILE_LETTERS) and cells in (numbers[:-1], numbers[1:])
    return row[0] if is_column_labels else row[1] + re.sub(_MARK, ".", row[2])

"""Chess squares and (row, column) pairs."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from queenslab.core.names import FILE_LETTERS
from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError
from queenslab.notations.bases import with_base
from queenslab.notations.parsed import (
    Header,
    Line,
    ParsedBoard,
    ReadOptions,
    quoted,
    refuse_too_many,
)
from queenslab.notations.tables import pairs_of_table

CHESS_SQUARE = re.compile(r"(?<![^\W_])[♛♕]?([A-Za-z]{1,7})(\d{1,9})(?![^\W_])")
_CHESS_TOKEN = re.compile(r"""[^\s,;&+|()\[\]{}"']+""")
_NUMBER = r"(-?\d{1,18})"
_PAIR = re.compile(
    rf"[(\[{{]\s*+{_NUMBER}(?:\s*+[,;]\s*+|\s++){_NUMBER}\s*+[)\]}}]"
    rf"|{_NUMBER} *+[,;\t] *+{_NUMBER}(?![\d.]|,\d)"
    rf"|^\s*+{_NUMBER} ++{_NUMBER}\s*+$"
    r"|([^\s,;()\[\]{}]++)"
)
# What programs write. It is read in bulk, several times faster than pair by pair.
_PLAIN_PAIRS = re.compile(r"\s*+\[?(?:[\s,]*+[(\[]?\d{1,9}, ?\d{1,9}(?:[)\]]|(?=\s|$)))++[\s\],]*+")
_PUNCTUATION = str.maketrans("()[],", "     ")


def chess_name(square: Square, n: int) -> str:
    """Files go on past z as a spreadsheet's columns do: aa, ab, ..."""
    row, column = square
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters = FILE_LETTERS[letter] + letters
        column -= 1
    return f"{letters}{n - row}"


def names_chess_square(text: str, n: int) -> bool:
    found = CHESS_SQUARE.finditer(text)
    return any(_file(match[1], n) < n and 1 <= int(match[2]) <= n for match in found)


def read_chess(lines: Sequence[Line], reading: ReadOptions) -> ParsedBoard:
    named = list(_chess_tokens(lines))
    refuse_too_many(len(named))
    n = reading.n or _size_of_full_board(
        [(rank - 1, _file(letters, len(named))) for _, letters, rank in named], "chess squares"
    )
    squares = []
    for line, letters, rank in named:
        column = _file(letters, n)
        if column >= n or not 1 <= rank <= n:
            corner = chess_name((0, n - 1), n)
            raise line.error(f"{letters}{rank} is off the {n}x{n} board, a1 to {corner}")
        squares.append((n - rank, column))
    return ParsedBoard(Puzzle(n, squares), notation="squares", named=len(squares))


def _chess_tokens(lines: Sequence[Line]) -> Iterator[tuple[Line, str, int]]:
    for line in lines:
        for token in _CHESS_TOKEN.findall(line.text):
            if match := CHESS_SQUARE.fullmatch(token.rstrip(".")):
                yield line, match[1], int(match[2])
            elif token.lower() not in ("and", "♛", "♕", "q"):
                raise line.error(f"{quoted(token)} is not a chess square such as b4")


def _file(letters: str, n: int) -> int:
    column = 0
    for letter in letters.lower():
        column = 26 * column + ord(letter) - ord("a") + 1
    # From n=443 there are files such as qa; then only the case of Qa1 tells the piece from them.
    is_piece = letters[0] in "Qq" and (column > n or letters.istitle())
    return _file(letters[1:].lower(), n) if is_piece and len(letters) > 1 else column - 1


def read_pairs(lines: Sequence[Line], reading: ReadOptions) -> ParsedBoard:
    if reading.header:
        lines = pairs_of_table(lines, reading.header)
    text = "\n".join(line.text for line in lines)
    refuse_too_many(text.count(",") // 2)
    if _PLAIN_PAIRS.fullmatch(text):
        numbers = map(int, text.translate(_PUNCTUATION).split())
        pairs = list(zip(numbers, numbers, strict=True))
    else:
        pairs = list(_pairs(lines))
    refuse_too_many(len(pairs))
    try:
        return board_of_pairs(pairs, reading, reading.header)
    except _OffBoardError as error:
        ends = (line for line in lines for _ in _PAIR.finditer(line.text))
        line = next(line for line, pair in zip(ends, pairs, strict=True) if pair == error.pair)
        raise line.error(str(error)) from None


def _pairs(lines: Sequence[Line]) -> Iterator[Square]:
    for line in lines:
        for match in _PAIR.finditer(line.text):
            last = match.lastindex or 0
            if last == _PAIR.groups:
                raise line.error(f"{quoted(match[0])} is not part of a pair such as (3,3)")
            yield int(match[last - 1]), int(match[last])


class _OffBoardError(InputError):
    pair: Square


def board_of_pairs(
    pairs: Sequence[Square], reading: ReadOptions, header: Header | None = None
) -> ParsedBoard:
    low = min(chain.from_iterable(pairs), default=0)
    high = max(chain.from_iterable(pairs), default=0)
    n = reading.n or _size_of_full_board([(r - low, c - low) for r, c in pairs], "pairs")
    shown = 0 if low <= 0 else 1 if high >= n else None
    subject = f"({pairs[0][0]},{pairs[0][1]}) could count" if pairs else ""
    is_whole = len(set(dict(pairs).values())) == n
    read = partial(_in_base, pairs, n, header or Header())
    return with_base(read, shown, reading, subject, is_whole)


def _in_base(pairs: Sequence[Square], n: int, header: Header, base: int) -> ParsedBoard:
    end = n + base
    if pair := next(((a, b) for a, b in pairs if not (base <= a < end and base <= b < end)), None):
        error = _OffBoardError(
            f"({pair[0]},{pair[1]}) is off the {n}x{n} board,"
            f" whose rows and columns here run from {base} to {n - 1 + base}"
        )
        error.pair = pair
        raise error
    if base:
        pairs = [(first - 1, second - 1) for first, second in pairs]
    if header.column_first:
        pairs = [(row, column) for column, row in pairs]
    if header.from_bottom:
        pairs = [(n - 1 - rank, column) for rank, column in pairs]
    return ParsedBoard(Puzzle(n, pairs), notation="squares", named=len(pairs))


def _size_of_full_board(squares: Sequence[Square], notation: str) -> int:
    """Only a whole board shows its size: n squares within it, one in every row or column."""
    n = len(squares)
    rows, columns = {row for row, _ in squares}, {column for _, column in squares}
    if n and n in (len(rows), len(columns)) and rows | columns == set(range(n)):
        return n
    raise InputError(f"{notation} do not give the board's size: add --size 8, or a line n=8")

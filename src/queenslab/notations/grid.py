"""Grids: typed, drawn with labels and a frame, printed by a program or saved by a spreadsheet."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from queenslab._util.text import counted
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.parsed import MAX_SQUARES, Line, ParsedBoard, quoted

QUEENS = frozenset("Qq♛♕1")
EMPTIES = frozenset([*"._-·0•∙⋅", ""])
ON_DIAGONAL = frozenset("/\\")
BLOCKS = frozenset("#*Xx") | ON_DIAGONAL
SYMBOLS = QUEENS | EMPTIES | BLOCKS

_BARS = str.maketrans(dict.fromkeys("│┃║¦", "|"))
_RULE = re.compile(r"(?=.*?(?:[+=\u2500-\u257f]|:-|-:))[-+=|:\s\u2500-\u257f]+")
_DASHES = re.compile(r"[\s|:]*+[-_][-_\s|:]*+")
_DECORATION = re.compile(r"""["'\[\]{}()]""")
_FIRST_LABEL = re.compile(r"(?:row ?|r)?(\d{1,9}|[a-z](?![a-z]))(?:[:)]|\.$)?(.*)", re.I)


class _Row(NamedTuple):
    line: Line
    cells: list[str]


def read_grid(lines: Sequence[Line], is_answer: bool) -> ParsedBoard:
    """Try each way in which the lines may be laid out. Only a square of known symbols passes."""
    if sum(len(line.text) for line in lines) > 4 * MAX_SQUARES:
        raise InputError(f"a grid may have at most {4 * MAX_SQUARES:,} characters")
    if len(lines) > 100 + 4 * max((len(line.text) for line in lines), default=0):
        raise InputError(f"{len(lines):,} lines this short are not one square grid")
    lines = [Line(number, text.translate(_BARS)) for number, text in lines]
    lines = [line for line in lines if not _RULE.fullmatch(line.text)]
    failures: list[tuple[int, int, InputError]] = []
    for kept in _choices_of_rows(lines):
        for rows in _choices_of_cells(kept):
            try:
                return (is_answer and _in_other_symbols(rows)) or _board(rows)
            except InputError as error:
                failures.append((_oddness(rows), len(failures), error))
    raise min(failures)[2] if failures else InputError("there is no board here, only a frame")


def is_labels(text: str) -> bool:
    """Whether the line counts columns: a b c, 1 2 3, 0 1 2 or abc."""
    labels = re.findall(r"[^\W_]+", text[:20_000].lower())
    if not labels or re.search(r"[.#*_·♛♕]", text):
        return False
    if labels[0] in ("row", "rank"):
        labels = labels[1:]
    if len(labels) == 1:
        labels = list(labels[0])
    labels = [re.sub(r"^(?:column|col|c)(?=\d)", "", label) for label in labels]
    return labels in (["a"], ["a", "b"], ["1", "2"]) or (len(labels) > 2 and _counts(labels))


def _counts(labels: Sequence[str]) -> bool:
    """Whether the labels run up or down, with 0, 1 or a at one end."""
    if all(label.isdecimal() and len(label) < 10 for label in labels):
        values = [int(label) for label in labels]
    elif all(label.isascii() and label.isalpha() and len(label) < 3 for label in labels):
        values = [26 * (ord(x[0]) - 96) * (len(x) - 1) + ord(x[-1]) - 96 for x in labels]
    else:
        return False
    steps = {after - before for before, after in pairwise(values)}
    return min(values) in (0, 1) and steps in (set(), {1}, {-1})


def _choices_of_rows(lines: list[Line]) -> Iterator[list[Line]]:
    """A line of dashes is a row where dashes mean empty and it has a row's shape, else a rule."""
    lines = _without_column_labels(lines)
    others = [line for line in lines if not _DASHES.fullmatch(line.text)]
    symbols = set("".join(line.text for line in others))
    if len(others) < len(lines) and (symbols & set("-_") or not symbols & EMPTIES):
        yield lines
        shapes = {_shape(line) for line in others}
        others = [line for line in lines if _shape(line) in shapes]
    yield _without_column_labels(others)


def _shape(line: Line) -> str:
    return re.sub(r"[^\s|]", ".", line.text.strip())


def _without_column_labels(lines: list[Line]) -> list[Line]:
    filled = [line for line in lines if line.text.strip(" \t,;")]
    if filled and is_labels(filled[0].text):
        lines = [line for line in lines if line.number > filled[0].number]
    if len(filled) > 1 and is_labels(filled[-1].text):
        lines = [line for line in lines if line.number < filled[-1].number]
    return lines


def _choices_of_cells(lines: list[Line]) -> Iterator[list[_Row]]:
    lines = [Line(number, _undecorated(text)) for number, text in lines]
    filled = [line for line in lines if line.text.strip()]
    separator = next((s for s in "|;,\t" if any(s in line.text for line in lines)), None)
    if separator:
        rows = [
            _Row(line, [cell.strip() for cell in line.text.split(separator)])
            for line in (lines if separator == "\t" else filled)
        ]
        yield from _with_and_without_labels(_without_margins(rows, separator), list)
        if any(re.search(r"([|;,]) *+\1|\S\t\t", line.text) for line in lines):
            return
    rows = [_Row(line, re.findall(r"[^\s|;,]+", line.text)) for line in filled]
    yield from _with_and_without_labels(rows, lambda words: list("".join(words)))


def _undecorated(text: str) -> str:
    """A row without the quotes and brackets that a program printed around it."""
    if "]" in text:
        text = re.sub(r"\[ \]", ".", text.rstrip().removesuffix(","))
        text = re.sub(r"(?<=[\s\[][01])\.(?=[\s,\]])", "", text)
    if "e" in text or "E" in text:
        text = re.sub(r"(?i)\b(?:(true)|false)\b", lambda word: "1" if word[1] else "0", text)
    return _DECORATION.sub("", text)


def _without_margins(rows: list[_Row], separator: str) -> list[_Row]:
    """Drop the empty cells that are a frame's outside, or a spreadsheet's unused ones."""
    cells = {cell for row in rows for cell in row.cells}
    if cells & (EMPTIES - {"", "0"}) or sum(row.cells.count("0") for row in rows) > 1:
        rows = [row for row in rows if any(row.cells)]
        left = min(next(i for i, cell in enumerate(row.cells) if cell) for row in rows)
        right = max(i for row in rows for i, cell in enumerate(row.cells) if cell)
        return [_Row(line, cells[left : right + 1]) for line, cells in rows]
    if separator == "|" and any(len(row.cells) != len(rows) for row in rows):
        left = int(not any(row.cells[0] for row in rows))
        right = int(not any(row.cells[-1] for row in rows))
        return [_Row(line, cells[left : len(cells) - right]) for line, cells in rows]
    return rows


def _with_and_without_labels(
    rows: list[_Row], cells_of: Callable[[list[str]], list[str]]
) -> Iterator[list[_Row]]:
    if not rows:
        return
    yield [_Row(line, cells_of(words)) for line, words in rows]
    rows = [row for row in rows if any(row.cells)]
    left = _without_first_labels(rows)
    both = _without_last_labels(left or rows)
    for unlabelled in filter(None, (left, both)):
        yield [_Row(line, cells_of(words)) for line, words in unlabelled]


def _without_first_labels(rows: list[_Row]) -> list[_Row]:
    if all(row.cells[0].lower() == "row" and row.cells[1:] for row in rows):
        rows = [_Row(line, cells[1:]) for line, cells in rows]
    labels = [match for row in rows if (match := _FIRST_LABEL.fullmatch(row.cells[0]))]
    if not rows or len(labels) < len(rows) or not _counts([match[1].lower() for match in labels]):
        return []
    return [
        _Row(line, [label[2], *cells[1:]] if label[2] else cells[1:])
        for label, (line, cells) in zip(labels, rows, strict=True)
    ]


def _without_last_labels(rows: list[_Row]) -> list[_Row]:
    if not rows or not all(row.cells for row in rows):
        return []
    is_labelled = _counts([row.cells[-1].lower() for row in rows])
    return [_Row(line, cells[:-1]) for line, cells in rows] if is_labelled else []


def _oddness(rows: list[_Row]) -> int:
    """How far a layout is from a board, so that the error comes from the likeliest."""
    return sum(cell not in SYMBOLS for row in rows for cell in row.cells)


def _in_other_symbols(rows: list[_Row]) -> ParsedBoard | None:
    """An answer has queens, so of just two symbols the rarer is the queen."""
    counts = Counter(cell for row in rows for cell in row.cells)
    if len(counts) != 2 or any(len(cell) > 1 for cell in counts):
        return None
    (empty, most), (queen, fewest) = counts.most_common()
    is_usual = queen in EMPTIES | ON_DIAGONAL | {"#"} or (queen in QUEENS and empty in SYMBOLS)
    if is_usual or most == fewest or empty in QUEENS or queen in "23456789\ufffd":
        return None
    _require_square(rows)
    note = f"read {quoted(queen)} as a queen and {quoted(empty)} as an empty square"
    puzzle = Puzzle(len(rows), _holding(frozenset([queen]), rows))
    return ParsedBoard(puzzle, notation="grid", note=note)


def _board(rows: list[_Row]) -> ParsedBoard:
    symbols = {cell for row in rows for cell in row.cells}
    if not symbols <= SYMBOLS:
        line, cell = next((line, c) for line, cells in rows for c in cells if c not in SYMBOLS)
        if "\ufffd" in cell:
            raise line.error("a symbol here is in an unknown encoding; save the file as UTF-8")
        raise line.error(
            f"unknown symbol {quoted(cell)}; use Q for a queen, . for empty and # for blocked"
        )
    _require_square(rows)
    _refuse_heat_map(rows, symbols)
    others = {symbol.lower() for symbol in symbols - QUEENS}
    blocks = frozenset() if others in ({"x"}, {"*"}) else BLOCKS
    puzzle = Puzzle(len(rows), _holding(QUEENS, rows), _holding(blocks, rows))
    return ParsedBoard(puzzle, notation="grid")


def _refuse_heat_map(rows: list[_Row], symbols: set[str]) -> None:
    if {"Q", ".", "1"} <= symbols:
        raise next(line for line, cells in rows if "1" in cells).error(
            "is 1 a queen or a count? Use Q for every queen, or keep the key below a heat map"
        )


def _holding(symbols: frozenset[str], rows: list[_Row]) -> Iterator[tuple[int, int]]:
    for row, (_, cells) in enumerate(rows):
        yield from ((row, column) for column, cell in enumerate(cells) if cell in symbols)


def _require_square(rows: list[_Row]) -> None:
    n = len(rows)
    widths = [len(row.cells) for row in rows]
    if len(set(widths)) > 1:
        usual = n if n in widths else sorted(widths)[n // 2]
        line, cells = next(row for row in rows if len(row.cells) != usual)
        raise line.error(
            f"this row has {counted(len(cells), 'cell')} and others have {usual};"
            " give every row one symbol for each square"
        )
    if widths[0] != n:
        raise rows[0].line.error(
            f"the grid from here has {counted(n, 'row')} of {counted(widths[0], 'cell')};"
            " give one square board, with . on each empty square"
        )

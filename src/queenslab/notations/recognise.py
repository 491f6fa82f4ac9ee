"""Telling the notations apart by content."""

import re
from dataclasses import replace

from queenslab.errors import InputError
from queenslab.notations.fen import FEN, read_fen
from queenslab.notations.grid import SYMBOLS, is_labels, read_grid
from queenslab.notations.objects import OBJECT, load_json
from queenslab.notations.page import GROUPED_NUMBER, Page
from queenslab.notations.reading import Line, ParsedBoard, ReadOptions, quoted
from queenslab.notations.rows import read_list
from queenslab.notations.squares import CHESS_SQUARE, read_chess, read_pairs
from queenslab.notations.values import board_of_value
from queenslab.puzzle import Puzzle

SIZE = re.compile(r"\s*+([-+]?\d{1,40})\s*+")
_SIZE_PREFIX = re.compile(r"\s*+(\d{1,9}) ?:\s*+(?=\S)")
_JSON_LIST = re.compile(r"""\s*+\[\s*+(?:[\["']|$)""")
_BRACKETED_PAIR = re.compile(r"[(\[{]\s*+-?\d++(?:\s*+[,;]\s*+|\s++)-?\d++\s*+[)\]}]")
_BARE_PAIRS = re.compile(r"\s*+(?:-?\d++ ?, ?-?\d++(?:[\s;]++|,*+$))++|\s*+\d++[\s;]++\d++[\s;]*+")
_BROKEN_PAIR = re.compile(r"\b\d++, ?\d++\b|^\d++[,;\t]\S++$|^[^\s,;]++[,;\t]\d++$")
_PAIRS_HEADER = re.compile(r"\W*+(?:row\W++col\w*+|(?P<swapped>col\w*+)\W++row)\W*+$", re.I)
_ONE_ENTRY = re.compile(r"""[\s"]*+(?:-1|0|[1-9]\d*+|[-_.?]|null|none)?[\s",]*+""", re.I)
_WHOLE_LIST = re.compile(r"(?:\d++:)?(?=.*[2-9])[\[(\s]*+(?:-?\d++[ ,]*+){4,}+[\]),\s]*+")
_GLANCE = 2000
"""How many characters of a line are enough to tell its notation."""


def read_body(page: Page, reading: ReadOptions) -> ParsedBoard:
    lines = _filled(page)
    number, first = lines[0]
    if len(lines) == 1 and (prefix := _SIZE_PREFIX.match(first)):
        page = replace(page, body=[Line(number, first[prefix.end() :])])
        reading = reading.sized(int(prefix[1]))
    elif size := _size_above(lines):
        page = replace(page, body=[line for line in page.body if line.number > number])
        reading = reading.sized(size)
    board = _read_notation(page, reading)
    reading.sized(board.puzzle.n)
    return board


def _filled(page: Page) -> list[Line]:
    return [line for line in page.body if line.text.strip()] or page.body


def _read_notation(page: Page, reading: ReadOptions) -> ParsedBoard:
    lines = _filled(page)
    first = lines[0].text
    if OBJECT.match(first) or _JSON_LIST.match(first):
        return _read_json(lines, page, reading)
    if reading.lifted is not None:
        return read_list(lines, reading)
    if len(page.body) == 1 or (len(lines) == 1 and re.search(r"[2-9]", first)):
        return _read_one_line(lines[0], page, reading)
    if len(lines) == 2 and is_labels(first) and _is_whole_list(lines[1]) and "a" in first.lower():
        return read_list(lines[1:], reading)
    return _read_lines(lines, page, reading)


def _read_one_line(line: Line, page: Page, reading: ReadOptions) -> ParsedBoard:
    text = line.text.strip()
    if (reading.checking or reading.n == 1) and text in ("0", "1"):
        return read_list([line], reading)
    if SIZE.fullmatch(text) or (reading.n is None and re.fullmatch(GROUPED_NUMBER, text)):
        return ParsedBoard(Puzzle(int(text.replace(",", ""))))
    if fen := FEN.match(text):
        return ParsedBoard(read_fen(line, fen[1]))
    if squares := _read_squares([line], page, reading):
        return ParsedBoard(squares)
    words = re.findall(r"""[^\s,;\[\]"']+""", text[: 50 * _GLANCE])
    is_square = all(len(word) == len(words) and set(word) <= SYMBOLS for word in words)
    if is_square and (text in SYMBOLS or (len(words) > 1 and "-1" not in words)):
        return ParsedBoard(read_grid([Line(line.number, word) for word in words]))
    if re.search(r"\d|[_.,][ ,]|null|None", text) and not re.search(r"[Qq♛♕#]", text):
        return read_list([line], reading)
    return ParsedBoard(read_grid([line]))


def _read_lines(lines: list[Line], page: Page, reading: ReadOptions) -> ParsedBoard:
    if squares := _read_squares(lines, page, reading):
        return ParsedBoard(squares)
    if _is_wrapped_list(lines):
        _refuse_stray_word(page)
        return read_list(lines, reading)
    try:
        return ParsedBoard(read_grid(page.body))
    except InputError:
        if all(_is_whole_list(line) or FEN.match(line.text) for line in lines[:50]):
            raise InputError(f"here are {len(lines):,} boards; give one at a time") from None
        raise


def _size_above(lines: list[Line]) -> int | None:
    """A first line `8` or `8 8`, as in programming contests."""
    size = re.fullmatch(r"\s*+([2-9]|[1-9]\d{1,8})(\s++\1)?\s*+", lines[0].text)
    if size is None or len(lines) < 2:
        return None
    rest = [line.text for line in lines[1:50]]
    is_bit_rows = len(rest[0].strip()) == int(size[1]) and set(rest[0].strip()) <= {"0", "1"}
    if all(map((_BARE_PAIRS if size[2] else _ONE_ENTRY).fullmatch, rest)) and not is_bit_rows:
        return None
    return None if len(size[1]) == len(lines) and set(size[1]) <= {"0", "1"} else int(size[1])


def _read_squares(lines: list[Line], page: Page, reading: ReadOptions) -> Puzzle | None:
    """The puzzle, if the lines are chess squares or pairs."""
    named = [bool(CHESS_SQUARE.search(line.text[:_GLANCE])) for line in lines[:3]]
    if named[0] and (len(lines) < 3 or any(named[1:])):
        _refuse_squares_in_titles(page, CHESS_SQUARE)
        return read_chess(lines, reading)
    header = lines[0].text.lower()
    if re.fullmatch(r"\W*+[xyij]\W++[xyij]\W*+", header) and "y" in header:
        raise lines[0].error("x and y could go either way; head the pairs row,column or column,row")
    if '"' in header:
        lines = [Line(number, text.replace('"', "")) for number, text in lines]
    order = next(filter(None, (_PAIRS_HEADER.match(line.text) for line in page.titles)), None)
    if not (order or _are_pairs(lines, reading)):
        return None
    _refuse_squares_in_titles(page, _BROKEN_PAIR)
    puzzle = read_pairs(lines, reading)
    if order and order["swapped"]:
        return Puzzle(puzzle.n, [(row, column) for column, row in puzzle.queens])
    return puzzle


def _are_pairs(lines: list[Line], reading: ReadOptions) -> bool:
    text = " ".join(line.text[:_GLANCE] for line in lines[:3])
    numbers = re.findall(r"\d+", text)
    if "(" not in text and reading.n in (None, 2):
        is_matrix = len(lines) == 2 and set(numbers) <= {"0", "1"}
        is_list = (
            len(lines) == 1 and len(numbers) == 2 and not re.fullmatch(r"[\d\s]+,[\d\s]+", text)
        )
        if is_matrix or is_list:
            return False
    is_bare = all(_BARE_PAIRS.fullmatch(line.text) for line in lines[:3])
    return is_bare or bool(_BRACKETED_PAIR.search(text))


def _is_whole_list(line: Line) -> bool:
    return bool(_WHOLE_LIST.fullmatch(line.text))


def _is_wrapped_list(lines: list[Line]) -> bool:
    """One entry a line, or one pair of brackets around several lines."""
    if all(_ONE_ENTRY.fullmatch(line.text) for line in lines[:50]):
        return not all(re.fullmatch(rf"[01]{{{len(lines)}}}", x.text.strip()) for x in lines[:50])
    return lines[0].text.lstrip().startswith("[") and not any("]" in x.text for x in lines[:-1])


def _refuse_squares_in_titles(page: Page, square: re.Pattern[str]) -> None:
    for line in page.titles:
        if match := square.search(line.text):
            raise line.error(
                f"is {quoted(match[0])} a queen? Put squares on a line without words,"
                " or # before a title"
            )
    _refuse_stray_word(page)


def _refuse_stray_word(page: Page) -> None:
    """One word just below the last entry is a slip, and to skip it would lose an entry."""
    for line in page.titles:
        if line.number == page.body[-1].number + 1 and len(line.text.split()) == 1:
            raise line.error(f"{quoted(line.text.strip())} is not a square or a column number")


def _read_json(lines: list[Line], page: Page, reading: ReadOptions) -> ParsedBoard:
    start = lines[0].number
    texts = [""] * (lines[-1].number - start + 1)
    for number, text in lines:
        texts[number - start] = text
    try:
        value = load_json("\n".join(texts), start)
    except InputError:
        # NumPy prints no commas, and a loop prints each row as a list of its own.
        is_rows = not any("," in text for text in texts) or "', '" in texts[0][:_GLANCE]
        if OBJECT.match(texts[0]) or len(lines) < 2 or not is_rows:
            raise
        return _read_lines(lines, page, reading)
    return board_of_value(value, reading)

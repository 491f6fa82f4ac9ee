"""Telling the notations apart by content."""

import re
from dataclasses import replace

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.fen import FEN, read_fen
from queenslab.notations.grid import SYMBOLS, is_labels, read_grid
from queenslab.notations.keyed import KEYED, read_keyed
from queenslab.notations.literals import LITERALS, read_literals
from queenslab.notations.objects import OBJECT, load_json
from queenslab.notations.page import GROUPED_NUMBER
from queenslab.notations.parsed import GLANCE, Line, ParsedBoard, ReadOptions
from queenslab.notations.rows import read_digits, read_list
from queenslab.notations.squares import CHESS_SQUARE, read_chess, read_pairs
from queenslab.notations.values import boards_of_value

SIZE = re.compile(r"\s*+([-+]?\d{1,40})\s*+")
_SIZE_PREFIX = re.compile(r"\s*+(\d{1,9}) ?:\s*+(?=\S)")
_JSON_LIST = re.compile(r"""\s*+\[\s*+(?:[\["']|\{\s*+(?:["']|\d++:)|$)""")
_BRACKETED_PAIR = re.compile(r"[(\[{]\s*+-?\d++(?:\s*+[,;]\s*+|\s++)-?\d++\s*+[)\]}]")
_BARE_PAIRS = re.compile(r"\s*+(?:-?\d++ ?, ?-?\d++(?:[\s;]++|,*+$))++|\s*+\d++[\s;]++\d++[\s;]*+")
_ONE_ENTRY = re.compile(r"""[\s"]*+(?:-1|0|[1-9]\d*+|[-_.?]|null|none)?[\s",]*+""", re.I)
_WHOLE_LIST = re.compile(r"(?:\d++:)?(?=.*(?:[2-9]|1\d))[\[(\s]*+(?:-?\d++[\s,]*+){4,}+[\]),\s]*+")
_NUMBERS = re.compile(r"[-\d\s,]++")


def read_lines(body: list[Line], reading: ReadOptions) -> list[ParsedBoard]:
    """The board that these lines are, or the boards of a notation that can hold several."""
    lines = _filled(body)
    number, first = lines[0]
    if len(lines) == 1 and (prefix := _SIZE_PREFIX.match(first)) and not KEYED.fullmatch(first):
        body = [Line(number, first[prefix.end() :])]
        reading = reading.sized(int(prefix[1]))
    elif size := _size_above(lines) or (reading.n is None and _size_and_count(lines)):
        body = [line for line in body if line.number > number]
        reading = reading.sized(size)
    lines = _filled(body)
    if OBJECT.match(lines[0].text) or _JSON_LIST.match(lines[0].text):
        boards = _read_json(lines, body, reading)
    elif LITERALS.match(lines[0].text):
        boards = read_literals(lines, reading)
    else:
        boards = [_read_notation(lines, body, reading)]
    for board in boards:
        reading.sized(board.puzzle.n)
    return [replace(board, line=lines[0].number) for board in boards]


def is_one_line_board(line: Line) -> bool:
    squares = CHESS_SQUARE.findall(line.text) or _BRACKETED_PAIR.findall(line.text)
    return bool(len(squares) > 3 or _WHOLE_LIST.fullmatch(line.text) or FEN.match(line.text))


def _filled(body: list[Line]) -> list[Line]:
    return [line for line in body if line.text.strip()] or body


def _read_notation(lines: list[Line], body: list[Line], reading: ReadOptions) -> ParsedBoard:
    first = lines[0].text
    if reading.lifted is not None:
        return read_list(lines, reading)
    if KEYED.fullmatch("\n".join(line.text for line in lines)):
        return read_keyed(lines, reading)
    if len(body) == 1 or (len(lines) == 1 and re.search(r"[2-9]", first)):
        return _read_one_line(lines[0], reading)
    is_lettered = len(lines) == 2 and "a" in first.lower() and is_labels(first)
    if is_lettered and _WHOLE_LIST.fullmatch(lines[1].text):
        return read_list(lines[1:], reading)
    if squares := _read_squares(lines, reading):
        return squares
    if _is_wrapped_list(lines, reading):
        return read_list(lines, reading)
    try:
        return read_grid(body, reading.checking)
    except InputError:
        if not _WHOLE_LIST.fullmatch(first) or is_labels(first):
            raise
    raise InputError(
        "these lines are not a grid, nor a whole board each; for one wrapped list, add --size"
    )


def _read_one_line(line: Line, reading: ReadOptions) -> ParsedBoard:
    text = line.text.strip()
    if (reading.checking or reading.n == 1) and text in ("0", "1"):
        return read_list([line], reading)
    if _is_digit_string(text, reading):
        return read_digits(line, reading)
    if SIZE.fullmatch(text) or (reading.n is None and re.fullmatch(GROUPED_NUMBER, text)):
        return ParsedBoard(Puzzle(int(text.replace(",", ""))), notation="size")
    if fen := FEN.match(text):
        return ParsedBoard(read_fen(line, fen[1]), notation="FEN")
    if squares := _read_squares([line], reading):
        return squares
    words = re.findall(r"""[^\s,;\[\]"']+""", text[: 50 * GLANCE])
    is_square = all(len(word) == len(words) and set(word) <= SYMBOLS for word in words)
    if is_square and (text in SYMBOLS or (len(words) > 1 and "-1" not in words)):
        return read_grid([Line(line.number, word) for word in words], reading.checking)
    if re.search(r"\d|[_.,][ ,]|null|None", text) and not re.search(r"[Qq♛♕#]", text):
        return read_list([line], reading)
    return read_grid([line], reading.checking)


def _is_digit_string(text: str, reading: ReadOptions) -> bool:
    """Such as 15863724. It is a size unless `--size` fits it, or it is checked and is not round."""
    if len(text) < 4 or not text.isdecimal():
        return False
    if reading.n is not None:
        return len(text) in (reading.n, reading.n**2)
    return reading.checking and len(text) <= 10 and 2 * text.count("0") < len(text)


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


def _size_and_count(lines: list[Line]) -> int | None:
    """A first line `8 2` above two pairs, unless all the lines could be a whole board's pairs."""
    head = re.fullmatch(rf"\s*+(\d{{1,9}}) ++{len(lines) - 1}\s*+", lines[0].text)
    is_size = head and int(head[1]) > len(lines) > 1 and _BARE_PAIRS.fullmatch(lines[1].text)
    return int(head[1]) if head and is_size else None


def _read_squares(lines: list[Line], reading: ReadOptions) -> ParsedBoard | None:
    """The board, if the lines are chess squares or pairs."""
    named = [bool(CHESS_SQUARE.search(line.text[:GLANCE])) for line in lines[:3]]
    if named[0] and (len(lines) < 3 or any(named[1:])):
        return read_chess(lines, reading)
    header = lines[0].text.lower()
    if re.fullmatch(r"\W*+[xyij]\W++[xyij]\W*+", header) and "y" in header:
        raise lines[0].error("x and y could go either way; head the pairs row,column or column,row")
    if '"' in header:
        lines = [Line(number, text.replace('"', "")) for number, text in lines]
    if not (reading.header or _are_pairs(lines, reading)):
        return None
    board = read_pairs(lines, reading)
    if _size_and_count(lines) == board.puzzle.n:
        note = "read the first line as a queen; if it is the size and a count, leave out --size"
        return replace(board, note=note)
    return board


def _are_pairs(lines: list[Line], reading: ReadOptions) -> bool:
    text = " ".join(line.text[:GLANCE] for line in lines[:3])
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


def _is_wrapped_list(lines: list[Line], reading: ReadOptions) -> bool:
    """One entry a line, brackets around the lines, or numbers that fit the size or never repeat."""
    if all(_ONE_ENTRY.fullmatch(line.text) for line in lines[:50]):
        return not all(re.fullmatch(rf"[01]{{{len(lines)}}}", x.text.strip()) for x in lines[:50])
    if lines[0].text.lstrip().startswith("["):
        return not any("]" in line.text for line in lines[:-1])
    if not (
        _WHOLE_LIST.fullmatch(lines[0].text) and all(_NUMBERS.fullmatch(x.text) for x in lines)
    ):
        return False
    numbers = " ".join(line.text for line in lines).replace(",", " ").split()
    return len(numbers) == (reading.n or len(set(numbers)))


def _read_json(lines: list[Line], body: list[Line], reading: ReadOptions) -> list[ParsedBoard]:
    start = lines[0].number
    texts = [""] * (lines[-1].number - start + 1)
    for number, text in lines:
        texts[number - start] = text
    try:
        value = load_json("\n".join(texts), start)
    except InputError:
        # NumPy prints no commas, and a loop prints each row as a list of its own.
        is_rows = not any("," in text for text in texts) or "', '" in texts[0][:GLANCE]
        is_cut_short = len(lines) == 1 and "]" not in texts[0]
        if OBJECT.match(texts[0]) or is_cut_short or not is_rows:
            raise
        return [_read_notation(lines, body, reading)]
    return boards_of_value(value, reading)

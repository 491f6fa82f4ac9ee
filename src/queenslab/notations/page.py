"""Sorting a text's lines into titles, statements such as `n=8`, and the board itself."""

import re
import unicodedata
from dataclasses import dataclass, field
from string import ascii_letters

from queenslab.errors import InputError
from queenslab.notations.fen import FEN
from queenslab.notations.grid import SYMBOLS, is_labels
from queenslab.notations.reading import MAX_BYTES, Line, refuse_too_many

GROUPED_NUMBER = r"[1-9]\d{0,2}(?:[,_]\d{3}){1,3}"

_SPELLINGS = (
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u0085\u2028\u2029", "\n")
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f", "")
)
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]{0,40}m|\x1a")
_COMMENT = re.compile(
    r"\s*+(?:```|~~~|sep=.\s*+$|(?!#N/A|#[A-Z/0]++[!?])(?:#++|//|%|\$)\s*+(?:[^\W\d_qQxX]))"
)
_SIZE = re.compile(
    rf"""[\s#"]*+(?:(?:n|size)\s*+[=:]\s*+({GROUPED_NUMBER}|-?\d{{1,18}})(?!\w|\.\d)"""
    r"""|([2-9]|[1-9]\d{1,8}) ?[x\u00d7] ?\2\b)[ ,.;:"]*+""",
    re.I,
)
_STATEMENT = re.compile(
    r"\s*+(base|queens(?!\W++\d++\s*+$)|blocked|blocks|sums|differences)\s*+[=:](.*\d.*)", re.I
)
_LOOSE_STATEMENT = re.compile(
    r"\s*+(?:(?P<blocked>block(?:s|ed)?)(?: squares?)?|(?:given )?queens?|givens?)\b\s*+[=:]?"
    r"(?P<squares>(?:[\s,;]*+(?:and )?(?:[a-z]{1,3}\d++\b|\(\d++, ?\d++\)))++)[\s,;.]*+",
    re.I,
)
"""Such as `queen: b4` or `blocked a1`. To skip it as a title would solve another puzzle."""
_NUMBERED_TITLE = re.compile(r"\s*+(?:# ?|[A-Za-z]++)\d++[.:)]?\s*+")
_NAME = re.compile(
    r"\s*+(?:[A-Za-z]\w*+\s*+[=:]\s*+(?=[\[({])|(?:solution|board)[ \d]*+[=:])", re.I
)
_ONLY_NUMBERS = re.compile(r"[-\d ,()\[\]]++")
_FLOAT = re.compile(r"(?<![\w.])(?:\d(?:\.\d{1,20})?[eE]\+0\d|\d{1,9}\.0++)(?![\w.])")
_CLASS_SIZE = re.compile(r"\(class of \d\)")
_WORD = re.compile(r"(?<![^\W_])[^\W\d_]{2,}+(?!\d)")
_NOT_PROSE = re.compile(r"[qx]+|null|none|nan|and|row|true|false", re.I)


@dataclass
class Page:
    body: list[Line] = field(default_factory=list)
    titles: list[Line] = field(default_factory=list)
    """The prose above and below the body."""
    statements: list[tuple[str, Line]] = field(default_factory=list)

    def stated(self, *names: str) -> list[Line]:
        """What follows these names, as in `blocked: a1`."""
        return [line for name, line in self.statements if name in names]


def tidy(text: str) -> str:
    """The text with one kind of line end, space, dash and quote."""
    if len(text) > MAX_BYTES:
        raise InputError(f"the text is past the limit of {MAX_BYTES >> 20} MiB")
    if not text.isascii():
        # Character by character, since normalising a whole text is not always linear.
        plain = {character: unicodedata.normalize("NFKC", character) for character in set(text)}
        text = text.translate(str.maketrans(plain | _SPELLINGS))
    text = _TERMINAL_CODES.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    return text.replace("\f", "\n").replace("\v", "\n")


def sort_lines(text: str) -> Page:
    refuse_too_many(text.count("\n"), "lines")
    page = Page()
    lines = []
    for number, content in enumerate(_plain_numbers(text).split("\n"), 1):
        if _ONLY_NUMBERS.fullmatch(content) and not content.isspace():
            lines.append(Line(number, content))
            continue
        if size := _SIZE.match(content):
            page.statements.append(("n", Line(number, (size[1] or size[2]).replace(",", ""))))
            content = content[size.end() :].strip()
        if statement := _STATEMENT.match(content):
            page.statements.append((statement[1].lower(), Line(number, statement[2])))
        elif loose := _LOOSE_STATEMENT.fullmatch(content):
            kind = "blocked" if loose["blocked"] else "queens"
            page.statements.append((kind, Line(number, loose["squares"])))
        elif content.strip(" ") and not _COMMENT.match(content):
            name = _NAME.match(content)
            lines.append(Line(number, content[name.end() :] if name else content))
    start = next((i for i, line in enumerate(lines) if _is_board(line.text)), len(lines))
    end = next((i for i in range(len(lines), start, -1) if _is_board(lines[i - 1].text)), start)
    # Rows of empty cells belong to the board, up to the nearest prose.
    while start > 0 and _is_empty_cells(lines[start - 1].text):
        start -= 1
    while end < len(lines) and _is_empty_cells(lines[end].text):
        end += 1
    body = lines[start:end]
    page.body = body[1:] if len(body) > 2 and _ends_title(body, start > 0) else body
    page.titles = lines[:start] + lines[end:]
    return page


def _plain_numbers(text: str) -> str:
    """Spreadsheets and NumPy write 3 as 3.0 or 3.00e+00."""

    def whole(match: re.Match[str]) -> str:
        value = float(match[0])
        return str(int(value)) if value.is_integer() else match[0]

    text = _CLASS_SIZE.sub("", text)
    return _FLOAT.sub(whole, text) if ".0" in text or "+0" in text else text


def _ends_title(lines: list[Line], follows_prose: bool) -> bool:
    """Whether the first line is a title's underline, or a title such as #12 above a grid."""
    first, second = lines[0].text.strip(), lines[1].text.strip()
    if follows_prose and re.fullmatch(r"={3,}|-{3,}", first):
        return "=" in first or len(first) != len(second)
    if not _NUMBERED_TITLE.fullmatch(first) or re.search(r"[A-Za-z]\d", second):
        return False
    return len(first) != len(second) or not set(first) <= SYMBOLS


def _is_empty_cells(text: str) -> bool:
    return not text.strip(' \t,;"')


def _is_board(text: str) -> bool:
    text = text if len(text) <= 2000 else text[:2000].rstrip(ascii_letters)
    if _is_empty_cells(text):
        return False
    if re.match(r"""\s*+(?:\{|[\]}]|"\w++"\s*+:)""", text) or is_labels(text):
        return True
    if FEN.match(text) and text.count("/") > 2:
        return True
    is_date = re.fullmatch(r"[\s,;]*+(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})[\s,;]*+", text)
    words = sum(not _NOT_PROSE.fullmatch(word) for word in _WORD.findall(text))
    cells = sum(cell in SYMBOLS or cell.isdecimal() for cell in re.findall(r"[^\s,;|]+", text))
    # A row with one bad cell is still a row, so that the error names the cell.
    return not is_date and (not words or cells > 2 * words + 1)

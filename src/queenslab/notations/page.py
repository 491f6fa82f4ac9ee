"""Sorting a text's lines into comments, prose, statements such as `n=8`, and boards."""

import re
from dataclasses import dataclass, field

from queenslab.notations.facts import FACTS, statements_of_facts, statements_of_numbers
from queenslab.notations.grid import SYMBOLS
from queenslab.notations.parsed import MAX_BOARDS, Line
from queenslab.notations.prose import is_data, nearest_keyword, not_understood

GROUPED_NUMBER = r"[1-9]\d{0,2}(?:[,_]\d{3}){1,3}"
MAX_PROSE = 10_000
"""The most lines of prose, besides five for each line of data, up to `MAX_BOARDS` of those."""

# Only letters after it tell a comment's # or // from a grid's symbols, and #N/A is a cell.
_COMMENT = re.compile(
    r"^\s*+(?:```|~~~|sep=.\s*+$|%|(?!#N/A|#[A-Z/0]++[!?]|#const n\b)"
    r"(?:#++|//|\$)\s*+(?:\d++[- ])?[qQxX]*+[^\W\d_])"
    r"|\s(?:%|(?:#|//)\s++(?![qQxX]++\b)[^\W\d_]{2})"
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
    r"\s*+(?:(?P<blocked>block(?:s|ed)?)(?: squares?)?|(?:given )?queens?|givens?)\b"
    r"(?: #?\d++)?(?: is)?(?: placed)?(?: at| on| in)?\s*+[=:]?"
    r"(?P<squares>(?:[\s,;]*+(?:and )?(?:[a-z]{1,3}\d++\b|\(\d++, ?\d++\)))++)[\s,;.]*+",
    re.I,
)
_NAME = re.compile(
    r"\s*+(?:[A-Za-z]\w*+(?:[ #-]++(?:[A-Za-z]++|\d++)\b){0,8}?(?:\[\d*+\])?(?:\s*+[=:]| is\b)\s*+"
    r"(?=[\[({]|$|(?:-?\d++(?:[ ,]++|$)){4,}+$|(?:[a-z]\d++(?:[ ,]++|$)){4,}+$)"
    r"|(?:solution(?!:\s*+\d{1,3}\s*+$)|board)[ #\d]*+[=:])",
    re.I,
)
_NUMBERED_TITLE = re.compile(r"\s*+(?:# ?|[A-Za-z]++)\d++[.:)]?\s*+")
_HEADING = re.compile(r"#\d++|=++|-{10,}+")
_ONLY_NUMBERS = re.compile(r"[-\d ,()\[\]]++")


@dataclass
class Page:
    body: list[Line] = field(default_factory=list)
    """From the first line of data to the last, with any prose between."""
    prose: dict[int, Line] = field(default_factory=dict)
    statements: list[tuple[str, Line]] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)
    """What stood before the data on a line, as in `q = [1, 3, 0, 2]`."""

    def stated(self, *names: str) -> list[Line]:
        """What follows these names, as in `blocked: a1`."""
        return [line for name, line in self.statements if name in names]


def sort_lines(text: str) -> Page:
    page = Page()
    lines: list[Line] = []
    data: list[int] = []  # Where in `lines` the data is.
    for number, content in enumerate(text.split("\n"), 1):
        is_numbers = content[4:5] != "-" and _ONLY_NUMBERS.fullmatch(content)  # Unlike 2024-05-01.
        if not is_numbers:
            content = _without_statements(Line(number, content), page)
        if not content.strip(" "):
            continue
        line = Line(number, content if is_numbers else _without_name(Line(number, content), page))
        if not is_numbers and not (line.text and is_data(line.text)):
            line = page.prose[number] = Line(number, content)
            if len(page.prose) > MAX_PROSE + min(5 * len(data), MAX_BOARDS):
                raise line.error(f"here are {len(page.prose):,} lines of prose, past the limit")
        elif not _is_empty_cells(content):
            data.append(len(lines))
        lines.append(line)
    if numbers := page.stated("numbers"):
        page.statements += statements_of_numbers(numbers)
    # Facts may stand under headings, which are then no board.
    if data and not (page.statements and all(_HEADING.fullmatch(lines[i].text) for i in data)):
        _set_body(page, lines, data[0], data[-1] + 1)
    return page


def _without_statements(line: Line, page: Page) -> str:
    """What is left of a line once its comment is dropped and its statements are on the page."""
    number, content = line
    if size := _SIZE.match(content):
        page.statements.append(("n", Line(number, (size[1] or size[2]).replace(",", ""))))
        content = content[size.end() :].strip()
    if comment := _COMMENT.search(content):
        content = content[: comment.start()].rstrip()
    if FACTS.fullmatch(content):
        page.statements += statements_of_facts(Line(number, content))
    elif loose := _LOOSE_STATEMENT.fullmatch(content):
        name = "blocked" if loose["blocked"] else "queens"
        page.statements.append((name, Line(number, loose["squares"])))
    elif (statement := _STATEMENT.match(content)) and content.count("[") == content.count("]"):
        page.statements.append((statement[1].lower(), Line(number, statement[2])))
    else:
        return content
    return ""


def _without_name(line: Line, page: Page) -> str:
    name = _NAME.match(line.text)
    if name is None:
        return line.text
    rest = line.text[name.end() :].strip()
    if rest and is_data(rest):
        label = page.names[line.number] = re.sub(r"[\W\d]+", " ", name[0]).strip()
        if (keyword := nearest_keyword(label)) not in (None, "queens"):
            raise not_understood(line, keyword)
    return rest


def _set_body(page: Page, lines: list[Line], start: int, end: int) -> None:
    # Rows of empty cells belong to the board, up to the nearest prose.
    while start > 0 and _is_empty_cells(lines[start - 1].text):
        start -= 1
    while end < len(lines) and _is_empty_cells(lines[end].text):
        end += 1
    if end - start > 2 and _ends_title(lines[start], lines[start + 1], start > 0):
        page.prose[lines[start].number] = lines[start]
        start += 1
    page.body = lines[start:end]


def _ends_title(line: Line, below: Line, follows_prose: bool) -> bool:
    """Whether the line is a title's underline, or a title such as #12 above a grid."""
    first, second = line.text.strip(), below.text.strip()
    if follows_prose and re.fullmatch(r"={3,}|-{3,}", first):
        return "=" in first or len(first) != len(second)
    if not _NUMBERED_TITLE.fullmatch(first) or re.search(r"[A-Za-z]\d", second):
        return False
    return len(first) != len(second) or not set(first) <= SYMBOLS


def _is_empty_cells(text: str) -> bool:
    return not text.strip(' \t,;"')

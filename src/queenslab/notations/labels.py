"""Words beside a board that may change what it means: a name, a heading, or a mistyped entry."""

import re
from dataclasses import replace

from queenslab.errors import InputError
from queenslab.notations.keyed import KEYED
from queenslab.notations.page import Page
from queenslab.notations.parsed import Line, ParsedBoard, ReadOptions, quoted
from queenslab.notations.prose import nearest_keyword, not_understood

_STARTS_AS_ENTRY = re.compile(
    r"(?:-?\d{1,3}|[_.])[,;\s](?!\W*+(?:queen|solution|square|diagonal))|[^\s,;]++[,;\t]\d++$", re.I
)


def refuse_rows_and_columns(page: Page) -> None:
    lines = {name.lower(): number for number, name in page.names.items()}
    row = lines.get("row") or lines.get("rows")
    if row and any(name.startswith("col") for name in lines):
        raise InputError(
            f"line {row}: lists of rows and of columns, as in MiniZinc data, may be queens or"
            ' blocked squares; write pairs, like "queens: (1,2)" or "blocked: (1,2)"'
        )


def with_words_heeded(board: ParsedBoard, page: Page, reading: ReadOptions) -> ParsedBoard:
    """A grid shows its own end and meaning. Squares and a column of numbers do not."""
    is_column = len(page.body) >= board.puzzle.n > 1 and not KEYED.match(page.body[0].text)
    if board.notation == "list" and is_column:
        _refuse_lost_entry(page)
    if board.notation != "squares" or (board.is_full and reading.checking):
        return board
    if not board.is_full:
        _refuse_lost_entry(page)
    _refuse_heading_of_blocks(page)
    first = page.body[0]
    if any(line.number == first.number - 1 for line in page.stated("blocked", "blocks")):
        note = f'read line {first.number} as queens; if it is more blocks, start it with "blocked:"'
        board = replace(board, note=note)
    unknown = {number: name for number, name in page.names.items() if not nearest_keyword(name)}
    if not unknown:
        return board
    # An unknown name is taken for the queens only if it is all that the text could mean.
    number, name = next(iter(unknown.items()))
    is_alone = number == first.number and len(set(page.names.values())) == 1
    if not is_alone or page.stated("queens") or not (board.is_full or first.text[0] in "[({"):
        raise not_understood(Line(number, name), None)
    return replace(board, note=f"read {quoted(name)} as queens")


def _refuse_lost_entry(page: Page) -> None:
    above, below = page.body[0].number - 1, page.body[-1].number + 1
    for line in filter(None, map(page.prose.get, (above, below))):
        text = line.text.strip()
        is_stray_word = line.number == below and not re.search(r"[\s:]", text)
        if is_stray_word or _STARTS_AS_ENTRY.match(text):
            raise line.error(f"{quoted(text)} is not a square or a column number")


def _refuse_heading_of_blocks(page: Page) -> None:
    for line in page.prose.values():
        is_heading = line.number < page.body[-1].number and re.fullmatch(r"[^\d=]++", line.text)
        if is_heading and nearest_keyword(line.text) == "blocked":
            raise not_understood(line, "blocked")

"""A matrix of weights, as programs and spreadsheets write it."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from queenslab.errors import InputError
from queenslab.notations import tables
from queenslab.notations.labels import counts_columns, is_header, labels_rows
from queenslab.notations.lines import Line, Role
from queenslab.notations.numerals import refuse_parted_number, thousands_separators, weight_in_cell
from queenslab.notations.parsed import Ambiguous, located, quoted
from queenslab.notations.scanner import Kind, kind_of, whole_number
from queenslab.notations.tables import Rows

_QUOTED_OR_PLAIN_CELL = r' *+(?:"([^"]*+)" *+|([^{0}]*+))(?:{0}|$)'
_SCALES_THE_WEIGHTS = "may scale the weights; write each in full, or put # before a remark"
_TITLE = r"[^\W\d_]{2}|^\D*+$"
"""It has a word, or no number."""


class WrittenRow(NamedTuple):
    """The text of a row, or of a whole table, and the line on which it starts."""

    number: int
    text: str


def weights_on(lines: list[Line], n: int) -> Any:
    """The weights in a file of their own. Its other lines must be titles, or the size."""
    for line in lines:
        if line.role is Role.WEIGHTS:
            return line.items
        if line.is_one(Kind.DICT) and line.items[0].get("weights"):
            return line.items[0]["weights"]
    lines = [line for line in lines if line.cells and not line.is_rule]
    filled = [at for at, line in enumerate(lines) if _is_row(line, n)]
    if not filled:
        raise InputError("there are no weights here")
    above, below = lines[: filled[0]], lines[filled[-1] + 1 :]
    table = lines[filled[0] : filled[-1] + 1] + [line for line in below if line.role is Role.DATA]
    if above and is_header(list(map(str, cells_of(_without_name(above[-1]))))):
        table.insert(0, above.pop())
    for line in above:
        _require_title(line, n)
    return weights_in([WrittenRow(line.number, _without_name(line)) for line in table], n)


def _is_row(line: Line, n: int) -> bool:
    """Whether it is a row of weights, and not a title, a size or a row of names."""
    if Kind.LIST in line.shape or line.bracket:
        return True
    cells = cells_of(_without_name(line))
    numbers = sum(bool(re.match(r"[-+(]?\d", str(cell))) for cell in cells)
    if line.role is Role.DATA:
        return numbers > 0 and len(cells) >= min(n, 3)
    is_mostly_numbers = 2 * numbers > len(cells)
    return is_mostly_numbers and len(cells) >= n


def _without_name(line: Line) -> str:
    """Without the `w =` before the first row, and with a name such as `ann:` as a row's label."""
    if not line.bracket:
        return re.sub(r"^\s*+\w++ *+=", "", line.text).replace(": ", " ", 1)
    return str([[*row] if kind_of(row) is Kind.LIST else row for row in line.items])


def _require_title(line: Line, n: int) -> None:
    """A line such as MATLAB's `1.0e+06 *` changes every weight."""
    is_size = all(whole_number(cell) in (n, 1) for cell in line.cells) and "*" not in line.text
    if not (is_size or re.search(_TITLE, line.text)):
        raise line.refusal(_SCALES_THE_WEIGHTS)


def cells_of(text: str) -> list[Any]:
    """A row's cells, without empty ones at its ends. A comma or a space may be part of a number."""
    if tables.is_bracketed(text):
        return tables.items_in(text)
    separator = _separator_of(text.strip(" "))
    if separator is None:
        return [cell.strip('"') for cell in text.split()]
    found = re.findall(_QUOTED_OR_PLAIN_CELL.format(re.escape(separator)), text)
    return tables.trimmed([(in_quotes or plain).strip() for in_quotes, plain in found])


def _separator_of(text: str) -> str | None:
    """What parts the cells, or None for spaces. One that only ends the row parts no cells."""
    inside = re.sub(r'"[^"]*+"', "0", text).strip(" \t,;|")
    for separator in ";", "\t", "|":
        if separator in inside:
            return separator
    has_spaces_between_numbers = re.search(r"\d +[-+\d]", inside)
    has_other_commas = re.search(r",(?!\d{3}(?!\d))", inside)  # They cannot part thousands.
    if has_other_commas or ("," in inside and not has_spaces_between_numbers):
        return ","
    return None


def weights_in(written: Sequence[WrittenRow], n: int | None = None) -> list[list[Any]]:
    """The rows, without the labels of rows and columns. Whatever is no number stays as it is."""
    numbered = [(row.number, cells) for row in written for cells in _rows_in(row, len(written))]
    if not numbered:
        return []
    with located(f"line {numbered[0][0]}"):
        rows = _without_labels([cells for _, cells in numbered], n, _has_empty_corner(written))
    thousands = thousands_separators(rows, any(";" in row.text for row in written))
    weights = []
    for (number, with_label), row in zip(numbered[-len(rows) :], rows, strict=True):
        with located(f"line {number}"):
            weights.append([weight_in_cell(cell, thousands) for cell in row])
            refuse_parted_number(with_label, has_too_many=len(row) > (n or len(rows)))
    return weights


def _rows_in(written: WrittenRow, lines: int) -> Rows:
    """`lines` is how many the whole table has."""
    text = written.text
    if text.rstrip().endswith("*"):
        raise InputError(f"line {written.number}: {quoted(text.strip())} {_SCALES_THE_WEIGHTS}")
    if not tables.is_bracketed(text):
        return [cells_of(_without_row_end(text))]
    cells = cells_of(text)
    if any(isinstance(cell, list) for cell in cells):
        return [list(map(str, row)) if isinstance(row, list) else [row] for row in cells]
    if lines == 1 and tables.folded(cells):
        return tables.folded(cells)
    return [cells]


def _without_row_end(text: str) -> str:
    return text.strip(" \t,;|") if _separator_of(text) is None else text


def _has_empty_corner(written: Sequence[WrittenRow]) -> bool:
    starts_empty = [bool(re.match(r' *+(?:"")?[,;\t]', row.text)) for row in written[:2]]
    return starts_empty == [True, False]


def _without_labels(rows: Rows, n: int | None, has_empty_corner: bool) -> Rows:
    header = _header_of(rows, n or len(rows) - 1)
    body = rows[1:] if header else rows
    labels = []
    is_one_too_wide = all(len(row) == len(body) + 1 for row in body)
    if is_one_too_wide or (header and has_empty_corner and all(body)):
        firsts = [row[0] for row in body]
        are_names = not any(re.match(r"[-+(]?\d|#", first) for first in firsts)
        # With neither a size nor a header, a first column 1 2 3 may be that of four rows less one.
        if are_names or (labels_rows(body, 0) and (n or header)):
            labels, body = firsts, [row[1:] for row in body]
    _refuse_other_order(header, labels)
    return body


def _header_of(rows: Rows, n: int) -> list[str]:
    """The labels of the n columns, if the first row has them. Its corner is no number."""
    top = rows[0]
    if len(top) == n + 1 and whole_number(top[0]) is None:
        top = top[1:]
    fits = len(rows) == n + 1 and len(top) == n
    return top if fits and counts_columns(top) else []


def _refuse_other_order(header: list[str], labels: list[str]) -> None:
    has_files = bool(header) and header[0].isalpha()
    runs_leftwards = header[-2:] in (["b", "a"], ["B", "A"], ["2", "1"], ["1", "0"])
    has_rank_1_on_top = has_files and labels[:2] == ["1", "2"]
    has_row_0_below = labels[-2:] == ["1", "0"]
    if runs_leftwards or has_rank_1_on_top or has_row_0_below:
        raise Ambiguous(
            "by these labels the weights belong on other squares than where they stand, since a1"
            " is at the bottom left and row 0 on top; reorder them, or remove the labels"
        )

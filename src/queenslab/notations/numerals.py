"""A weight as a spreadsheet shows it, where a point or a comma may part thousands or decimals."""

import re
from contextlib import suppress
from itertools import pairwise
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.parsed import Ambiguous
from queenslab.notations.tables import Rows

_IN_THOUSANDS = (
    r"(?P<whole>[-+]?[1-9]\d{0,2}(?P<separator>[.,' _])\d{3}(?:(?P=separator)\d{3})*+)"
    r"(?P<decimals>(?!(?P=separator))[.,]\d++)?"
)
_NO_SEPARATORS = "save whole numbers, with no thousands separator"


def thousands_separators(rows: Rows, has_semicolons: bool) -> dict[str, bool]:
    """Whether a point or a comma parts thousands, or else decimals, where the table shows it."""
    cells = [cell for row in rows for cell in row if not cell.isdecimal()]
    meanings = {"'": True, " ": True, "_": True}
    for cell in cells:
        found = re.fullmatch(_IN_THOUSANDS, cell)
        if found and (found["decimals"] or cell.count(found["separator"]) > 1):
            meanings[found["separator"]] = True
        elif not found and re.fullmatch(r"[-+]?\d*+\.\d*+", cell):
            meanings.setdefault(".", False)
    # A program that prints three decimals gives them to every number.
    all_have_decimals = all(cell.endswith(".000") for row in rows for cell in row)
    if all_have_decimals and not has_semicolons:
        meanings.setdefault(".", False)
    return meanings


def weight_in_cell(cell: str, is_for_thousands: dict[str, bool]) -> Any:
    """The number in a cell, or else the cell itself, for the puzzle to refuse."""
    if cell.isdecimal() and len(cell) < 18:
        return int(cell)
    if found := re.fullmatch(r"\(([\d.,]{1,20})\)", cell):
        raise InputError(f"the weight {cell} could be {found[1]} or -{found[1]}; write which")
    if found := re.fullmatch(_IN_THOUSANDS, cell):
        separator = found["separator"]
        in_full = found["whole"].replace(separator, "")
        if separator not in is_for_thousands:
            as_decimal = f"{float(cell.replace(',', '.')):g}"
            raise Ambiguous(
                f"the weight {cell} could be {in_full} or {as_decimal}; {_NO_SEPARATORS}"
            )
        if is_for_thousands[separator]:
            cell = in_full + (found["decimals"] or "")
    with suppress(ValueError):
        return float(cell.replace(",", "."))
    return cell


def refuse_parted_number(row: list[str], has_too_many: bool) -> None:
    """Where commas or spaces also part the cells, 1,000 has become 1 and 000."""
    for before, cell in pairwise(row):
        could_be_parted = re.fullmatch(r"\d{3}", cell) and re.fullmatch(r"-?[1-9]\d{0,2}", before)
        has_lost_zeros = cell.startswith("0") and len(before.lstrip("-")) < 3
        if could_be_parted and (has_lost_zeros or has_too_many):
            raise InputError(
                f"{before} and {cell} may be one weight, {before}{cell}; {_NO_SEPARATORS}"
            )

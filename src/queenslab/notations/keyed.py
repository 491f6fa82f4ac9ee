"""Values keyed by row: `{0: 2, 1: 0}`, `[Q_2 = 1, Q_1 = 3]` or `q[0] = 2`, in any order."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from queenslab.errors import InputError
from queenslab.notations.bases import with_base
from queenslab.notations.parsed import (
    BLANK,
    Header,
    Line,
    ParsedBoard,
    ReadOptions,
    refuse_too_many,
)
from queenslab.notations.rows import board_of_list, list_entries
from queenslab.notations.squares import board_of_pairs

_KEY = r"(?:(?:queens?|rows?|cols?|column|pos|var|[a-z])[_ ]?|[a-z]{1,20}\[)?(\d{1,9})\]?"
ENTRY = rf"""['"]?{_KEY}['"]? *+(?:=>|->|[:=]) *+(-1|0|[1-9]\d{{0,8}})(?!\w|\.\d)"""
KEYED = re.compile(rf"[\s\[{{(]*+(?:{ENTRY}[\s,;.\]}})]*+)++", re.I)


def read_keyed(lines: Sequence[Line], reading: ReadOptions) -> ParsedBoard:
    entries = (entry for line in lines for entry in re.finditer(ENTRY, line.text, re.I))
    return _board([(int(entry[1]), int(entry[2])) for entry in entries], reading)


def board_of_keyed(data: Mapping[Any, Any], reading: ReadOptions) -> ParsedBoard | None:
    """The board, if every key names a row."""
    rows = [int(key[1]) for name in data if (key := re.fullmatch(_KEY, str(name), re.I))]
    if not data or len(rows) < len(data):
        return None
    return _board(list(zip(rows, list_entries(list(data.values())), strict=True)), reading)


def _board(entries: list[tuple[int, int]], reading: ReadOptions) -> ParsedBoard:
    refuse_too_many(len(entries))
    rows, values = zip(*sorted(entries), strict=True)
    if len(set(rows)) < len(rows):
        raise InputError("a row has two values; give one for each row")
    n = reading.n or len(rows)
    if len(rows) != n or rows[0] > 1 or rows[-1] - rows[0] != n - 1:
        pairs = [(row, value) for row, value in entries if value > BLANK]
        return board_of_pairs(pairs, reading, Header(column_first=reading.by_column))

    def read(base: int) -> ParsedBoard:
        if base and 0 in values:
            raise InputError("a value is 0, but the columns here run from 1")
        return board_of_list(values, replace(reading, base=base, base_is_firm=True))

    # With every row there, the keys only give the order: q[0] may well hold 1 to n.
    shown = 0 if 0 in values else 1 if max(values) >= n else rows[0]
    return with_base(read, shown, reading, "the values could count", len(set(values)) == n)

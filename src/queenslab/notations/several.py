"""Several boards in one text. Lines that are not one board are cut where boards would part."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from queenslab.errors import InputError
from queenslab.notations.choice import not_a_board, only_reading
from queenslab.notations.parsed import MAX_BOARDS, Ambiguous, Reading, ReadOptions
from queenslab.notations.parsers.grids import SYMBOLS, is_drawn
from queenslab.notations.parsers.lists import is_a_column, is_wrapped
from queenslab.notations.parsers.squares import is_squares
from queenslab.notations.prose import statement_named
from queenslab.notations.scanner import Line, line_of, whole

_HEADING = re.compile(
    r"[-=*\s]*+(?:#\s?\d++:?|\d++(?: ?[-:]|[.)])|(?:[A-Za-z]{3,}|Q)\d++:?)[-=*\s]*+"
)
_Parts = list[list[Line]]


def read_boards(lines: list[Line], options: ReadOptions) -> list[Reading]:
    lines, closing = _without_headings(lines, options)
    readings = _read(lines, options, [_at_headings, _at_gaps, _at_notations, _into_items])
    if len(readings) > MAX_BOARDS:
        raise InputError(f"{len(readings):,} boards are past the limit of {MAX_BOARDS:,}")
    _account_for_counts(lines, closing, readings)
    return readings


def board_below(line: Line, readings: Sequence[Reading]) -> Reading | None:
    index = bisect_right(readings, line.number - 1, key=lambda reading: reading.line)
    return readings[index] if index < len(readings) else None


def _read(
    lines: list[Line], options: ReadOptions, cuts: Sequence[Callable[[list[Line]], _Parts]]
) -> list[Reading]:
    """One board if the lines are one, or else the boards in the parts of the first cut."""
    one, failure = None, None
    if len(_at_headings(lines)) == 1 or all(statement_named(x.label) for x in lines):
        try:
            one = only_reading(lines, options)
        except Ambiguous:
            raise
        except InputError as error:
            failure = error
    if one and (one.queens <= one.n or one.notation != "squares"):
        return [one]
    for index, cut in enumerate(cuts):
        parts = cut(lines)
        parts = [part for part in parts if any(x.cells and x.shape != "-" for x in part)]
        if len(parts) > 1 or (cut in (_at_headings, _into_items) and parts not in ([], [lines])):
            try:
                return _read_parts(
                    parts, options, cuts[index + 1 :] if cut is not _into_items else cuts, failure
                )
            except InputError:
                if one is None:
                    raise
                break
    if one is None:
        raise failure or not_a_board(lines[0])
    return [one]


def _read_parts(
    parts: _Parts,
    options: ReadOptions,
    finer: Sequence[Callable[[list[Line]], _Parts]],
    failure: InputError | None,
) -> list[Reading]:
    """Each part must be a board: checked apart, the pieces of one would hide an attack."""
    readings: list[Reading] = []
    errors: list[InputError] = []
    for part in parts:
        try:
            found = _read(part, options, finer)
            is_closed = part[0].bracket is list and len(part) == 1
            for each in found if len(parts) > 1 else ():
                is_whole = each.is_full or (each.notation == "list" and is_closed and each.n > 2)
                if not is_whole and (each.notation not in ("grid", "FEN", "object") or each.n == 1):
                    raise part[0].error("this is only a piece of a board, parted from the rest")
            readings += found
        except InputError as error:
            errors.append(error)
        if errors and (readings or len(errors) > 1):
            break
    if errors:  # Unless some part is a board, it is the whole that is faulty.
        raise (
            errors[0]
            if readings or failure is None or isinstance(errors[0], Ambiguous)
            else failure
        )
    return readings


def is_heading(line: Line) -> bool:
    return bool(_HEADING.fullmatch(line.text.strip()))


def _without_headings(lines: list[Line], options: ReadOptions) -> tuple[list[Line], list[Line]]:
    """Headings such as #2, and numbers alone on their lines, go to the line below. Or are last."""
    data = [line for line in lines if line.shape != "-"]
    if (
        len(data) < 2
        or is_a_column([x for x in data if x.cells] or data)
        or is_wrapped(data, options)
    ):
        return lines, []
    kept, waiting = [], list[Line]()
    for before, line, after in zip([None, *lines], lines, [*lines[1:], None], strict=False):
        text = line.text.strip()
        is_row = len(text) > 1 and any(
            x
            and len(x.text.strip()) == len(text)
            and (x.shape == line.shape or set(text) <= {*SYMBOLS, " "})
            for x in (before, after)
        )
        is_count = (
            line.shape == "n" and text.isdecimal() and str(whole(text)) == text and not is_row
        )
        is_count = is_count and (
            len(text) < 4 or (after is not None and len(after.text) >= int(text) // 2)
        )
        is_square = line.shape == "s" and any(map(is_squares, filter(None, (before, after))))
        if is_count or (is_heading(line) and not is_row and not is_square):
            waiting.append(line)
            continue
        counts = [int(each.text) for each in waiting if each.text.strip().isdecimal()]
        above = [x for each in waiting for x in (*each.above, Line(each.number, "", label="n"))]
        kept.append(
            replace(line, counts=(*counts, *line.counts), above=(*above, *line.above))
            if waiting
            else line
        )
        waiting = []
    return (kept, [x for x in waiting if x.text.strip().isdecimal()]) if kept else (lines, [])


def _account_for_counts(lines: list[Line], closing: list[Line], readings: list[Reading]) -> None:
    """Each is a board's size or squares, the number of boards, a closing 0, or a line's place."""
    last = None
    for line in closing:
        is_total = int(line.text) == len(readings) and (readings[1:] or readings[0].is_full)
        if closing[1:] or not (is_total or int(line.text) == 0):
            raise line.error(f"{line.text.strip()} is not 0, nor the number of boards above it")
    for line in (line for line in lines if line.counts):
        below = board_below(line, readings) or readings[-1]
        meanings = {below.n, below.queens, len(readings)}
        for count in line.counts:
            is_place = line.label[:1].isdecimal() and (
                last is None or count in (0, 1, last - 1, last + 1)
            )
            if count not in meanings and not (is_place and len(lines) > 1):
                raise next((x for x in line.above if not x.text), line).error(
                    f"{count} is neither the size of a board below it,"
                    f" nor the number of boards, {len(readings):,}"
                )
            last = count


def _cut_before(lines: list[Line], starts: Callable[[Line, Line], bool]) -> _Parts:
    parts = [[lines[0]]]
    for above, below in pairwise(lines):
        if starts(above, below):
            parts.append([])
        parts[-1].append(below)
    return parts


def _at_headings(lines: list[Line]) -> _Parts:
    def starts(above: Line, below: Line) -> bool:
        is_underlined = above.shape == "-" and above.above == below.above
        return not is_underlined and any(
            x.shape != "#" and x.label in ("", "n") for x in below.above
        )

    return _cut_before(lines, starts)


def _at_gaps(lines: list[Line]) -> _Parts:
    """At blank lines, beyond those of a text that is double-spaced throughout."""

    def gap(above: Line, below: Line) -> int:
        return below.number - above.number - above.text.count("\n") - len(below.above)

    spacing = min((gap(*pair) for pair in pairwise(lines)), default=0)
    return _cut_before(lines, lambda above, below: gap(above, below) > max(spacing, 1))


def _at_notations(lines: list[Line]) -> _Parts:
    """Into grids of n rows, runs of single squares, and boards of a line each."""

    def kind(line: Line) -> str:
        if line.shape == "-" or not line.cells:
            return "rule" if not is_framed else "row"
        is_piece = (
            len(line.cells) < 3
            and (is_squares(line) or line.shape == "k")
            and line.text.count(",") < 3
        )
        is_piece = is_piece and line.text.count("=") < 2
        return "piece" if is_piece else "row" if line.shape != "k" and is_drawn(line) else "board"

    is_framed = any("|" in line.shape for line in lines[:3])
    parts: _Parts = []
    for name, group in groupby(lines, kind):
        run = list(group)
        rows = [index for index, line in enumerate(run) if line.shape != "-"]
        cells = run[rows[0]].items if rows else ()
        n = len(str(cells[0])) if len(cells) == 1 else len(cells) - 2 * is_framed
        if name == "row" and n > 2 and len(rows) % n == 0:
            parts += [run[start:end] for start, end in pairwise([*rows[::n], len(run)])]
        else:
            parts += [[line] for line in run] if name == "board" else [run]
    return parts


def _into_items(lines: list[Line]) -> _Parts:
    """A list of boards, or the result of `list --json`."""
    line, items = lines[0], lines[0].cells
    if (
        len(lines) == 1
        and line.shape == "d"
        and isinstance(listed := items[0].get("solutions"), list)
    ):
        items = [items[0] | {"solution": each, "solutions": None} for each in listed]
    elif len(lines) > 1 or not line.bracket or line.shape.strip("ld") or is_squares(line):
        items = []
    return [[line_of(line.number, "", [item])] for item in items] or [lines]

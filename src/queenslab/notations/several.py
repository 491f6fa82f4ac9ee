"""Several boards in one text. Lines that are not one board are cut where boards would part."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from queenslab.errors import InputError
from queenslab.notations.choice import NOT_A_BOARD, only_reading
from queenslab.notations.parsed import MAX_BOARDS, Ambiguous, Reading, ReadOptions
from queenslab.notations.parsers.grids import is_labels
from queenslab.notations.parsers.squares import is_squares
from queenslab.notations.scanner import Line, line_of

_Lines = list[Line]
_Cut = Callable[[_Lines, ReadOptions], Iterable[_Lines]]


def read_boards(lines: _Lines, options: ReadOptions) -> list[Reading]:
    cuts = _at_headings, _at_gaps, _at_rules, _at_boards, _into_items
    if len(readings := _read(lines, options, cuts)) > MAX_BOARDS:
        raise InputError(f"{len(readings):,} boards are past the limit of {MAX_BOARDS:,}")
    return readings


def _read(lines: _Lines, options: ReadOptions, cuts: Sequence[_Cut]) -> list[Reading]:
    """One board if the lines are one, or else the boards in the parts of the first cut."""
    is_parted = _at_headings(lines, options)[1:] and any(x.role != "queens" for x in lines)
    one = None if is_parted else _attempt(lines, options)
    if isinstance(one, Ambiguous):
        raise one
    if isinstance(one, Reading) and (one.queens <= one.n or one.notation != "squares"):
        return [one]
    for index, cut in enumerate(cuts):
        if (parts := list(cut(lines, options))) and parts != [lines]:
            readings, errors = _read_parts(parts, options, cuts[index + 1 :] or cuts)
            if not errors:
                return readings
            # Unless some part is a board, it is the whole that is faulty.
            is_part = readings or one is None or isinstance(errors[0], Ambiguous)
            one = errors[0] if is_part and not isinstance(one, Reading) else one
            break
    if isinstance(one, Reading):
        return [one]
    raise one or lines[0].refusal(NOT_A_BOARD)


def _attempt(lines: _Lines, options: ReadOptions) -> Reading | InputError:
    try:
        return only_reading(lines, options)
    except InputError as error:
        return error


def _read_parts(
    parts: list[_Lines], options: ReadOptions, finer: Sequence[_Cut]
) -> tuple[list[Reading], list[InputError]]:
    readings, errors = list[Reading](), list[InputError]()
    for part in parts:
        try:
            found = _read(part, options, finer)
            if len(parts) > 1 == len(found) and not _is_whole(found[0], part[0]):
                raise part[0].error("this is only a piece of a board, parted from the rest")
            readings += found
        except InputError as error:
            errors.append(error)
        if errors and (readings or errors[1:]):
            break
    return readings, errors


def _is_whole(reading: Reading | InputError, first: Line) -> bool:
    """Checked apart, the pieces of a board would hide an attack."""
    if isinstance(reading, InputError) or reading.notation not in ("size", "list", "squares"):
        return isinstance(reading, Reading) and reading.n > 1
    is_closed = first.bracket is list and not _is_row(first)
    return reading.n > 2 and (reading.is_full or (is_closed and reading.notation == "list"))


def _is_row(line: Line) -> bool:
    return {*map(str, line.cells)} <= {*"01."}


def _cut_before(lines: _Lines, starts: Callable[[Line, Line], bool]) -> list[_Lines]:
    ends = [at for at, pair in enumerate(pairwise(lines), 1) if starts(*pair)]
    parts = (lines[start:end] for start, end in pairwise([0, *ends, len(lines)]))
    return [part for part in parts if any(x.cells and x.shape != "-" for x in part)]


def _at_headings(lines: _Lines, options: ReadOptions) -> list[_Lines]:
    def starts(above: Line, below: Line) -> bool:
        is_underlined = above.above is below.above
        return not is_underlined and any(x.role in ("prose", "count", "n") for x in below.above)

    return _cut_before(lines, starts)


def _at_gaps(lines: _Lines, options: ReadOptions) -> list[_Lines]:
    """At blank lines, beyond those of a text that is double-spaced throughout."""

    def gap(above: Line, below: Line) -> int:
        return below.number - above.number - above.text.count("\n") - len(below.above)

    spacing = min((gap(*pair) for pair in pairwise(lines)), default=0)
    return _cut_before(lines, lambda above, below: gap(above, below) > max(spacing, 1))


def _at_rules(lines: _Lines, options: ReadOptions) -> list[_Lines]:
    return _cut_before(lines, lambda above, below: above.shape == "-" and "|" not in below.shape)


def _at_boards(lines: _Lines, options: ReadOptions) -> Iterator[_Lines]:
    """Into lines that are each a board, and between them grids of n rows."""
    tried = [_is_whole(_attempt([line], options), line) for line in lines] if lines[1:] else [False]
    kinds: dict[Line, object] = {line: is_squares(line) for line in lines}
    for at, line in enumerate(lines):
        is_doubtful = tried[at] and not all(tried[max(at - 1, 0) : at + 2])  # It is beside a grid.
        is_board = tried[at] and not (is_doubtful and (is_labels(line) or _is_row(line)))
        if is_board or (line.bracket and line.shape[:1] == "l" and not kinds[line]):
            kinds[line] = line
    for run in _cut_before(lines, lambda above, below: kinds[above] != kinds[below]):
        n = len(str(run[0].cells[0])) if len(run[0].cells) == 1 else len(run[0].items)
        height = len(run) if n < 3 or len(run) % n or is_squares(run[0]) else n
        yield from (run[start : start + height] for start in range(0, len(run), height))


def _into_items(lines: _Lines, options: ReadOptions) -> list[_Lines]:
    """A list of boards, or the result of `list --json`."""
    line, items = lines[0], lines[0].cells
    if line.shape == "d" and isinstance(listed := items[0].get("solutions"), list):
        items = [items[0] | {"solution": each, "solutions": None} for each in listed]
    elif not line.bracket or line.shape.strip("ld") or is_squares(line):
        items = []
    is_alone = all(each.shape == "-" for each in lines[1:])
    return [[line_of(line.number, "", [item])] for item in items if is_alone]

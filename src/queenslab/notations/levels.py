"""The levels of regions that no line `regions:` announces, and the boards drawn over them."""

from array import array
from collections.abc import Sequence

from queenslab.errors import InputError
from queenslab.notations import regions, tables
from queenslab.notations.choice import only_reading
from queenslab.notations.finding_tables import Table, tables_on
from queenslab.notations.labels import with_and_without_labels
from queenslab.notations.lines import Line, Role, line_of
from queenslab.notations.parsed import Ambiguous, Notation, ReadOptions, located
from queenslab.notations.parsers.headers import header_above
from queenslab.notations.scanner import SQUARE, whole_number
from queenslab.notations.symbols import SYMBOLS
from queenslab.notations.tables import SMALLEST, Rows

MAX_CHARACTERS = 200_000
MAX_LINES = 2_000
"""In a text past either of these, regions need their line `regions:`."""
_AS_WEIGHTS = "weights (give them as --weights, or write weights: above them)"
_AS_REGIONS = "regions (write regions: above them)"


def with_levels(lines: list[Line], options: ReadOptions) -> list[Line]:
    """The lines, with each level as a statement `regions`, and each board over one as a grid."""
    if _is_too_long(lines):
        return lines
    found = [table for table in tables_on(lines) if not _is_other_notation(table, options)]
    levels = {table: _level_in(table, found, lines, options) for table in found}
    known: list[regions.Level] = [line.items for line in lines if line.role is Role.REGIONS]
    if options.puzzle:
        known.append(options.puzzle.regions)
    known += filter(None, levels.values())
    for table, level in levels.items():
        number = table.lines[0].number
        with located(f"line {number}"):
            if drawn := _drawn_over(table, known):
                grid = regions.grid_drawn_over(*drawn, options.mark)
                lines = _replaced(lines, table, line_of(number, "/".join(grid), [grid]))
            elif level:
                lines = _replaced(lines, table, Line(number, "regions:", Role.REGIONS, level))
            else:
                _refuse_what_is_close(table, options)
    return lines


def _is_too_long(lines: list[Line]) -> bool:
    if len(lines) > MAX_LINES or any(isinstance(line.items, array) for line in lines):
        return True
    # A Python value has items, and no text.
    return sum(max(len(line.text), len(line.items)) for line in lines) > MAX_CHARACTERS


def _is_other_notation(table: Table, options: ReadOptions) -> bool:
    if all(map(SYMBOLS.issuperset, table.rows)) or any(map(header_above, table.lines[:2])):
        return True
    if any(line.role is not Role.DATA for line in table.lines):
        return False
    has_other_size = options.n is not None and abs(options.n - len(table.rows)) > 2
    if has_other_size or (table.is_flat and _is_plainly_a_list(table.rows, options)):
        return True
    try:
        return only_reading(table.lines, options).notation not in (
            Notation.LIST,
            Notation.SQUARES,
            Notation.SIZE,
        )
    except InputError:
        return False


def _is_plainly_a_list(rows: Rows, options: ReadOptions) -> bool:
    """Whether few of its numbers repeat. A level, read as a list, would crowd a few columns."""
    if not regions.could_be_boards(rows):
        return False
    if len(rows) == SMALLEST or (options.is_value and options.checking):
        return True
    cells = [cell for row in rows for cell in row]
    queens = [
        cell for cell in cells if whole_number(cell) not in (None, 0, -1) or SQUARE.fullmatch(cell)
    ]
    repeats = len(queens) - len(set(queens))
    has_few_repeats = repeats < len(set(queens))
    return repeats == 0 or (has_few_repeats and not regions.has_n_labels(rows))


def _level_in(
    table: Table, found: list[Table], lines: list[Line], options: ReadOptions
) -> Rows | None:
    """The table without the labels on its edges, if it is a level of regions."""
    rows = next(filter(regions.is_level, with_and_without_labels(table.rows)), None)
    if rows is None or not (options.checking and regions.could_be_boards(rows)):
        return rows
    # To a check, these rows could be a search's wrong boards. Taken for a level, they would pass.
    if any(_drawn_over(other, [rows]) for other in found):
        return rows
    data = [line for line in lines if line.role in (Role.DATA, Role.QUEENS) and not line.is_rule]
    has_more_boards = len(data) > len(table.lines)
    if has_more_boards or table.is_flat or regions.is_connected(rows):
        as_queens = "queens (put a title above each board)"
        if table.is_flat:
            as_queens = _as_a_list(rows)
        cause = f"this can be read as {_AS_REGIONS}, or as {as_queens}"
        raise Ambiguous(f"line {table.lines[0].number}: {cause}")
    return None


def _as_a_list(rows: Rows) -> str:
    return f"a list of {len(rows) ** 2} rows (--size {len(rows) ** 2})"


def _drawn_over(table: Table, levels: Sequence[regions.Level]) -> tuple[Rows, regions.Level] | None:
    """The table's rows, and the level over which they are drawn."""
    for level in levels:
        for rows in with_and_without_labels(table.rows):
            if regions.is_drawn_over(rows, level):
                return rows, level
    return None


def _refuse_what_is_close(table: Table, options: ReadOptions) -> None:
    """Neither skip what is nearly a level, nor leave it to be refused for another cause."""
    layouts = list(with_and_without_labels(table.rows))
    rows = next(filter(tables.is_square, layouts), table.rows)
    if not regions.has_labels(rows) or not regions.has_labels(layouts[-1]):
        return
    are_numbers = regions.are_numbers(rows)
    are_squares = all(SQUARE.fullmatch(cell) for row in rows for cell in row)
    if options.checking and (are_numbers or are_squares) and not table.is_flat:
        return  # These are boards, and the check will say what is wrong with them.
    if table.is_flat and regions.has_n_labels(rows) and are_numbers:
        raise Ambiguous(f"this can be read as {_AS_REGIONS}, or as {_as_a_list(rows)}")
    if regions.is_nearly_a_level(rows):
        index, fault = regions.fault_of(rows)
        has_a_line_a_row = len(table.lines) == len(rows)
        line = table.lines[index if has_a_line_a_row else 0]
        advice = f"; or these are {_AS_WEIGHTS}" if are_numbers else ""
        raise line.error(f"this is nearly a level of regions: {fault}{advice}")
    is_a_matrix = are_numbers and not table.is_flat and tables.is_square(rows)
    if is_a_matrix and _has_no_boards(rows):
        ways_to_read = f"{_AS_WEIGHTS}, or as {_AS_REGIONS}"
        raise InputError(f"this table is not one board; it can be read as {ways_to_read}")


def _has_no_boards(rows: Rows) -> bool:
    """Whether half of these rows of numbers repeat a column, or have one past the edge."""
    faulty = 0
    for row in rows:
        columns = [column for column in map(whole_number, row) if column not in (0, -1)]
        on_board = set(columns).intersection(range(1, len(rows) + 1))
        if len(on_board) < len(columns):
            faulty += 1
    return 2 * faulty >= len(rows)


def _replaced(lines: list[Line], table: Table, new: Line) -> list[Line]:
    """The lines, with one in the place of the table, its frame, and a size such as `6 6` above."""
    start, end = lines.index(table.lines[0]), lines.index(table.lines[-1]) + 1
    remarks = [x for x in lines[start:end] if x.role is Role.COMMENT and x not in table.lines]
    above = lines[:start]
    if above and above[-1].role is Role.DATA and above[-1].cells == [str(len(new.items))] * 2:
        above.pop()
    if table.name:
        above.append(Line(new.number, table.name, Role.PROSE))
    return [*above, *remarks, new, *lines[end:]]

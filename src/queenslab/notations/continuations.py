"""Statements that go on over several lines, such as a long `blocked:` that an editor wrapped."""

from collections.abc import Iterable

from queenslab.notations.lines import Line, Role
from queenslab.notations.parsed import Ambiguous, Notation, Reading
from queenslab.notations.parsers.squares import is_squares, squares_on
from queenslab.notations.scanner import Kind, shape_of

_GOES_ON_WITH = {
    Role.BLOCKS: "blocked squares",
    Role.AT_MOST_ONE: "more of the group",
    Role.EXACTLY_ONE: "more of the group",
    Role.SUMS: "more sums",
    Role.DIFFERENCES: "more differences",
}
_OF_NUMBERS = Role.SUMS, Role.DIFFERENCES


def with_continuations(lines: list[Line]) -> list[Line]:
    """A line joins the statement just above it if it is indented, or follows a comma."""
    kept = list[Line]()
    joined = dict[Line, list[Line]]()  # Each statement's lines, its own among them.
    for line in lines:
        if kept and kept[-1] in joined and _continues(line, joined[kept[-1]]):
            joined[kept[-1]].append(line)
        else:
            kept.append(line)
            if line.role in _GOES_ON_WITH:
                joined[line] = [line]
    for statement, own in joined.items():
        if len(own) > 1:
            statement.items = [entry for line in own for entry in _entries(line, statement)]
            statement.shape, statement.bracket = shape_of(statement.items), None
    return kept


def _entries(line: Line, statement: Line) -> Iterable[object]:
    return line.cells if statement.role in _OF_NUMBERS else squares_on(line)


def _continues(line: Line, so_far: list[Line]) -> bool:
    statement, previous = so_far[0], so_far[-1]
    is_next = line.number == previous.number + 1 and statement.bracket is not list
    is_marked = previous.text.rstrip().endswith(",") or _indent(line) > _indent(statement)
    if not (is_next and is_marked and _is_of_its_kind(line, statement)):
        return False
    # A matrix's row repeats numbers, and so may an indented list. Diagonals are listed once.
    numbers = [*previous.cells, *line.cells]
    return statement.role not in _OF_NUMBERS or len(set(map(str, numbers))) == len(numbers)


def _is_of_its_kind(line: Line, statement: Line) -> bool:
    if line.label or not line.cells or line.role not in (Role.DATA, Role.COUNT):
        return False
    if statement.role in _OF_NUMBERS:
        return not line.bracket and line.has_only(Kind.NUMBER, Kind.COMMA)
    return is_squares(line)


def _indent(line: Line) -> int:
    return len(line.text) - len(line.text.lstrip())


def refuse_doubtful_continuation(line: Line, reading: Reading, is_checking: bool) -> None:
    """A board's line, below a statement that it could continue. A whole board does not."""
    above = [each for each in line.above if each.role is not Role.COMMENT]
    if not above or above[-1].role not in _GOES_ON_WITH or not _is_of_its_kind(line, above[-1]):
        return
    is_whole = reading.is_full and (is_checking or reading.notation is Notation.LIST)
    if reading.notation in (Notation.SQUARES, Notation.LIST, Notation.SIZE) and not is_whole:
        raise Ambiguous(
            f"line {line.number}: these may be queens, or {_GOES_ON_WITH[above[-1].role]} as line"
            f' {above[-1].number} suggests; start the line with "queens:", or join the two lines'
        )

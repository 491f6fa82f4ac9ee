"""Gives lines to every parser, and requires that they have exactly one reading."""

from collections.abc import Callable, Iterator, Sequence

from queenslab.errors import InputError
from queenslab.notations import prose
from queenslab.notations.continuations import refuse_doubtful_continuation
from queenslab.notations.lines import Line, Role
from queenslab.notations.parsed import Ambiguous, Notation, Reading, ReadOptions, located
from queenslab.notations.parsers.fen import read_fen
from queenslab.notations.parsers.grids import read_grid
from queenslab.notations.parsers.headers import header_above
from queenslab.notations.parsers.lists import read_list, read_size
from queenslab.notations.parsers.literals import read_literals
from queenslab.notations.parsers.objects import read_object
from queenslab.notations.parsers.squares import read_keyed, read_squares
from queenslab.notations.scanner import Kind
from queenslab.notations.tables import trimmed

NOT_A_BOARD = (
    "is not a board: expected a size, a grid of Q . and #, regions, a list, chess squares, pairs,"
    " FEN, JSON or a CSPLib file"
)
_Parser = Callable[[Sequence[Line], ReadOptions], Iterator[Reading]]
# Where all refuse the lines, the error is that of the first to take them for its own notation.
_PARSERS = read_size, read_keyed, read_object, read_literals, read_fen, read_squares, read_list


def only_reading(lines: Sequence[Line], options: ReadOptions) -> Reading:
    """The one board that all of these lines are. Having no reading or two, they are refused."""
    readings, errors = list[Reading](), list[InputError]()
    data = _without_frame(lines)
    first = (data or lines)[0]
    offers: list[tuple[_Parser, list[Line]]]
    if data and header_above(first):
        offers = [(read_squares, data)]
    else:
        offers = [(parser, data) for parser in _PARSERS] if data else []
        offers.append((read_grid, list(lines)))  # A rule may be one of a grid's rows.
    for parser, own in offers:
        try:
            for reading in parser(own, options):
                if options.n:
                    options.sized(reading.n)  # This refuses another size.
                readings.append(reading)
        except InputError as error:
            errors.append(error)
    if len(readings) > 1:
        ways = ", or as ".join(reading.description for reading in readings)
        raise Ambiguous(f"line {first.number}: this can be read as {ways}")
    if not readings:
        with located(f"line {first.number}"):
            raise errors[0] if errors else first.refusal(NOT_A_BOARD)
    readings[0].line = first.number
    _require_known_words(readings[0], data, options)
    return readings[0]


def _without_frame(lines: Sequence[Line]) -> list[Line]:
    """The lines without rules, and without a spreadsheet's empty rows at either end."""
    data = [line for line in lines if not line.is_rule]
    if len(data) < 2 or data[0].is_one(Kind.SYMBOLS):
        return data
    return trimmed(data, lambda line: line.cells or line.is_one(Kind.SYMBOLS)) or data[:1]


def _require_known_words(reading: Reading, lines: Sequence[Line], options: ReadOptions) -> None:
    """Squares, part of a list or a 0/1 matrix could as well be blocked ones. Only words tell."""
    is_squares = reading.notation is Notation.SQUARES
    is_drawn = reading.notation is Notation.GRID and any("Q" in line.text for line in lines)
    is_answer = reading.is_full and (options.checking or not is_squares)
    is_plain = is_drawn or is_answer or reading.notation in (Notation.FEN, Notation.OBJECT)
    for line in lines:
        refuse_doubtful_continuation(line, reading, options.checking)
        if line.label and not prose.statement_named(line.label):
            names_more = prose.holds_squares(line.label.lower().replace("row", ""), reading.n)
            if names_more or not (is_plain or prose.is_known(line.label)):
                raise prose.not_understood(line, line.label)
        if line.above and not (is_plain or line.label):
            _require_known_heading(line, is_squares)


def _require_known_heading(line: Line, is_squares: bool) -> None:
    above = line.above[-1]
    if (
        is_squares
        and above.role is Role.COMMENT
        and prose.nearest_statement(above.text) is Role.BLOCKS
    ):
        raise Ambiguous(
            f"line {line.number}: these may be queens, or blocked squares as line"
            f' {above.number} suggests; start the line with "queens:" or "blocked:"'
        )
    # Prose below a statement is no title.
    stated = (x for x in line.above if x.role not in (Role.PROSE, Role.COMMENT))
    is_inside = any(x.number < above.number for x in stated)
    is_between = is_squares and is_inside and not header_above(line)
    is_heading = is_between or above.text.rstrip().endswith((":", "="))
    if above.role is Role.PROSE and is_heading and not prose.is_known(above.text):
        raise prose.not_understood(above, above.text)

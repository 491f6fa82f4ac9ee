"""Gives lines to every parser, and requires that they have exactly one reading."""

from collections.abc import Sequence

from queenslab.errors import InputError
from queenslab.notations.parsed import EITHER, Ambiguous, Reading, ReadOptions, located, quoted
from queenslab.notations.parsers.grids import read_fen, read_grid
from queenslab.notations.parsers.lists import read_list, read_size
from queenslab.notations.parsers.literals import read_literals
from queenslab.notations.parsers.objects import read_object
from queenslab.notations.parsers.squares import header_above, read_keyed, read_squares
from queenslab.notations.prose import (
    holds_squares,
    is_known,
    nearest_statement,
    not_understood,
    statement_named,
)
from queenslab.notations.scanner import Line

# Where all refuse the lines, the error is that of the first to take them for its own notation.
_PARSERS = read_size, read_keyed, read_object, read_literals, read_fen, read_squares, read_list


def only_reading(lines: Sequence[Line], options: ReadOptions) -> Reading:
    readings: list[Reading] = []
    errors: list[InputError] = []
    data = [line for line in lines if line.shape != "-"]
    filled = [index for index, line in enumerate(data) if line.cells or line.shape == "g"] or [0]
    data = data if len(data) < 2 or data[0].shape == "g" else data[filled[0] : filled[-1] + 1]
    offers = [*((parser, data) for parser in _PARSERS), (read_grid, lines)]
    for parser, own in [(read_squares, data)] if data and header_above(data[0]) else offers:
        try:
            for reading in parser(own, options) if own else ():
                options.sized(reading.n)
                readings.append(reading)
        except InputError as error:
            errors.insert(0 if isinstance(error, Ambiguous) else len(errors), error)
    if len(readings) > 1:
        readings = list({_outcome(reading): reading for reading in readings}.values())
    first = (data or lines)[0]
    if len(readings) > 1:
        ways = ", or as ".join(reading.what for reading in readings)
        raise Ambiguous(f"line {first.number}: this can be read as {ways}")
    if not readings:
        with located(f"line {first.number}"):
            raise errors[0] if errors else not_a_board(first)
    readings[0].line = first.number
    _require_known_words(readings[0], data, options)
    return readings[0]


def not_a_board(line: Line) -> InputError:
    return line.error(
        f"{quoted(line.text.strip())} is not a board: expected a size, a grid of Q . and #,"
        " a list, chess squares, pairs, FEN, JSON or a CSPLib file"
    )


def _outcome(reading: Reading) -> object:
    try:
        return reading.in_base((reading.base or 0) % EITHER).as_puzzle()
    except InputError:
        return reading.what


def _require_known_words(reading: Reading, lines: Sequence[Line], options: ReadOptions) -> None:
    """Squares, part of a list or a 0/1 matrix could as well be blocked ones. Only words tell."""
    is_squares = reading.notation == "squares"
    is_drawn = reading.notation == "grid" and any("Q" in line.text for line in lines)
    is_answer = reading.is_full and (options.checking or not is_squares)
    is_plain = is_drawn or is_answer or reading.notation in ("FEN", "object")
    for line in lines:
        if line.label and not statement_named(line.label):
            names_more = holds_squares(line.label.lower().replace("row", ""), reading.n)
            if names_more or not (is_plain or is_known(line.label)):
                raise not_understood(line, line.label)
        for above in line.above[-1:] if not (is_plain or line.label) else ():
            words = above.text if above.shape == "#" else above.label
            if is_squares and nearest_statement(words) == "blocked":
                raise Ambiguous(
                    f"line {line.number}: these may be queens, or blocked squares as line"
                    f' {above.number} suggests; start the line with "queens:" or "blocked:"'
                )
            is_between = is_squares and above.is_inside and not header_above(line)
            is_heading = is_between or above.text.rstrip().endswith((":", "="))
            if is_heading and not (words or is_known(above.text)):
                raise not_understood(above, above.text)

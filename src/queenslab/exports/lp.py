"""The integer program of a whole puzzle, givens included, in the CPLEX LP format."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from queenslab.core.puzzle import Puzzle, Square
from queenslab.models.reduced import Reduced

_TERMS_ON_A_LINE = 6
"""Some readers refuse long lines."""


def lp_text(puzzle: Puzzle) -> str:
    """Some readers refuse an empty sum, so the variable `zero` stands in for one."""
    reduced = Reduced(puzzle)
    squares = [*puzzle.queens, *reduced.squares()]
    variables = {(row, column): f"queen_{row}_{column}" for row, column in squares}
    lines = [
        f"\\ N-queens completion, {puzzle.describe()}",
        "\\ queen_ROW_COLUMN is 1 if a queen stands there, counted from 0 with row 0 on top.",
        "\\ Squares that are attacked or blocked have no variable.",
        "Minimize",
        _objective(puzzle, variables),
        "Subject To",
        " is_zero: zero = 0",
        *_constraints(reduced, variables),
        "Binary",
        f" {_wrapped(['zero', *variables.values()], ' ')}",
        "End",
    ]
    return "\n".join([*lines, ""])


def _objective(puzzle: Puzzle, variables: Mapping[Square, str]) -> str:
    if not (puzzle.weights and variables):
        return " nothing: zero"
    terms = [f"{puzzle.weights[row][column]:+} {name}" for (row, column), name in variables.items()]
    return f" cost: {_wrapped(terms, ' ')}"


def _constraints(reduced: Reduced, variables: Mapping[Square, str]) -> Iterator[str]:
    puzzle = reduced.puzzle
    on_line = {
        line: [variables[square] for square in squares]
        for line, squares in reduced.rules.lines(list(variables)).items()
    }
    for kind, number in Reduced(replace(puzzle, queens=())).needed_lines():
        names = on_line.pop((kind, number), ["zero"])
        yield f" {kind}_{number}: {_wrapped(names, ' + ')} = 1"
    for (kind, number), names in on_line.items():
        if len(names) > 1:
            # A constraint's name may have no minus sign.
            label = number + 2 * puzzle.n if number < 0 else number
            yield f" {kind}_{label}: {_wrapped(names, ' + ')} <= 1"
    for queen in puzzle.queens:
        yield f" given_{variables[queen]}: {variables[queen]} = 1"
    for queen, _ in reduced.rules.misplaced():
        yield f" blocked_{variables[queen]}: {variables[queen]} = 0"


def _wrapped(terms: list[str], separator: str) -> str:
    starts = range(0, len(terms), _TERMS_ON_A_LINE)
    lines = (separator.join(terms[start : start + _TERMS_ON_A_LINE]) for start in starts)
    return f"\n {separator}".join(lines)

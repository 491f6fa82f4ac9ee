"""The `check` command."""

from typing import Annotated

from typer import Argument, Option

from queenslab.checker import MAX_NAMED, Check
from queenslab.checking import check_board
from queenslab.cli import options
from queenslab.cli.boards import MAX_TERMINAL_ROWS
from queenslab.cli.inputs import PuzzleOptions
from queenslab.cli.output import Exit
from queenslab.errors import InputError
from queenslab.notations import ParsedBoard, format_board, read_answer, write_json
from queenslab.saving import destination
from queenslab.text import counted


def command(
    file: Annotated[
        str, Argument(metavar="FILE", help="A board in any notation, or - for standard input.")
    ],
    reading: PuzzleOptions,
    puzzle: Annotated[
        str | None,
        Option(
            metavar="PUZZLE",
            help="The puzzle that the board answers, to which `--queens` and `--blocked` add.",
        ),
    ] = None,
    complete: Annotated[
        bool, Option("--complete", help="Also exit with 1 if a row has no queen.")
    ] = False,
    as_json: options.Json = False,
    output: options.Output = None,
) -> int:
    """Check a board, and name each pair of queens that attack each other.

    Example: queenslab check answer.txt --puzzle puzzle.txt --complete
    """
    if file == puzzle == "-":
        raise InputError("the board and the puzzle cannot both come from standard input")
    if puzzle is None and reading.diagonals is not None:
        raise InputError("--diagonals goes with a CSPLib diagonals file, given as --puzzle")
    with destination(output) as stream:
        rules = None if puzzle is None else reading.one(puzzle)
        n = rules.n if rules else reading.size
        board = read_answer(file, n=n, base=reading.base, by_column=reading.by_column)
        found = check_board(board, rules or reading.one(str(board.puzzle.n)))
        if as_json:
            write_json(stream, {"n": board.puzzle.n, **found.to_json()})
        else:
            print(*_report(board, found), sep="\n", file=stream)
    return Exit.ANSWERED if found.valid and (found.complete or not complete) else Exit.WRONG


def _report(board: ParsedBoard, found: Check) -> list[str]:
    n = board.puzzle.n
    lines = [f"n={n}: {_verdict(found)}"]
    if n <= MAX_TERMINAL_ROWS:
        lines.append(format_board(board.as_puzzle()))
    lines += found.faults
    if len(found.attacks) == MAX_NAMED:
        lines.append(f"Only the first {MAX_NAMED:,} attacking pairs are named.")
    return lines


def _verdict(found: Check) -> str:
    if not found.valid:
        return f"not valid, {counted(len(found.faults), 'fault')} found"
    if found.complete:
        return "valid, a complete solution"
    return "valid so far, but not complete: no rule is broken, and not every row has a queen"

"""The `check` command."""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option

from queenslab._util.text import counted
from queenslab.checking.board import MAX_NAMED, Check
from queenslab.checking.many_boards import Checks, check_boards
from queenslab.cli.boards import MAX_TERMINAL_ROWS
from queenslab.cli.inputs import PuzzleOptions
from queenslab.cli.output import Exit, Output
from queenslab.errors import InputError
from queenslab.notations import ParsedBoard, as_answers, format_board
from queenslab.runners.check_all import quick_count


def command(
    to: Output,
    file: Annotated[
        str, Argument(metavar="FILE", help="Boards in any notation, or - for standard input.")
    ],
    reading: PuzzleOptions,
    puzzle: Annotated[
        str | None,
        Option(
            metavar="PUZZLE",
            help="The puzzle that the board must solve. `--queens` and `--blocked` add to it.",
        ),
    ] = None,
    complete: Annotated[
        bool, Option("--complete", help="Require a queen in every row. Without one, exit with 1.")
    ] = False,
) -> int:
    """Check a board, and name each pair of queens that attack each other.

    Given several boards, also say which repeat, and how many solutions are missing.

    Example: queenslab check answer.txt --puzzle puzzle.txt --complete
    """
    if file == "-" and puzzle == "-":
        raise InputError("the board and the puzzle cannot both come from standard input")
    if puzzle is None and reading.diagonals is not None:
        raise InputError("--diagonals goes with a CSPLib diagonals file, given as --puzzle")
    with to.open() as stream:
        asked = None  # The puzzle that the boards must answer, if the options give one.
        if puzzle is not None:
            asked = reading.one(puzzle)
        elif reading.size is not None:
            asked = reading.one(str(reading.size))
        boards = as_answers(file, asked, is_path=True, **reading.choices)
        if asked is None and (reading.queens or reading.blocked):
            asked = reading.one(str(boards[0].puzzle.n))
        found = check_boards(boards, asked, quick_count)
        if len(boards) == 1:
            only = found.boards[0]
            to.write(stream, {"n": only.n, **only.check.to_json()}, _report(boards[0], only.check))
        else:
            to.write(stream, found.to_json() if to.as_json else {}, _summary(found))
    if not found.valid or (complete and not found.complete):
        return Exit.WRONG
    return Exit.ANSWERED


def _summary(found: Checks) -> Iterator[str]:
    tally = {
        "not valid": sum(not board.check.valid for board in found.boards),
        "not complete": sum(x.check.valid and not x.check.complete for x in found.boards),
        "repeated": sum(board.repeats is not None for board in found.boards),
    }
    flaws = ", ".join(f"{number:,} {flaw}" for flaw, number in tally.items() if number)
    size = f"n={found.n}: " if found.n else ""
    yield f"{size}{len(found.boards):,} boards, {flaws or 'all valid, complete and different'}"
    for number, board in enumerate(found.boards, 1):
        name = f"board {number}" + (f" (line {board.line})" if board.line else "")
        if board.repeats is not None:
            yield f"{name} repeats board {board.repeats + 1}"
        elif not (board.check.valid and board.check.complete):
            yield f"{name}: {_verdict(board.check)}"
            yield from (f"  {fault}" for fault in board.check.faults)
    if found.missing is not None and found.total:
        yield f"Missing: {found.missing:,} of {counted(found.total, 'solution')}"


def _report(board: ParsedBoard, found: Check) -> Iterator[str]:
    n = board.puzzle.n
    yield f"n={n}: {_verdict(found)}"
    if n <= MAX_TERMINAL_ROWS:
        yield format_board(board.as_puzzle())
    yield from found.faults
    if len(found.attacks) == MAX_NAMED:
        yield f"Only the first {MAX_NAMED:,} attacking pairs are named."


def _verdict(found: Check) -> str:
    if not found.valid:
        return f"not valid, {counted(len(found.faults), 'fault')} found"
    if found.complete:
        return "valid, a complete solution"
    return "valid so far, but not complete: no rule is broken, and not every row has a queen"

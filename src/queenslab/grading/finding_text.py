"""How a finding reads: as text, and as a row of a notebook's table."""

import textwrap
from collections.abc import Iterator

from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle
from queenslab.grading.findings import Finding
from queenslab.grading.mistakes import fits
from queenslab.notations import format_board

FINDING_HEADINGS = "finding", "where", "what", "board", "advice"
_MAX_DRAWN_SIZE = 26
_TEXT_WIDTH = 88


def finding_text(finding: Finding) -> str:
    return "\n".join(_lines(finding))


def finding_row(finding: Finding) -> list[str]:
    """The cells under `FINDING_HEADINGS`."""
    shown = _board_as_list(finding) or finding.printed or ""
    return [finding.kind, _place(finding), finding.message, shown, finding.advice or ""]


def _lines(finding: Finding) -> Iterator[str]:
    yield f"{finding.kind}: {_place(finding)}".rstrip()
    yield _paragraph(finding.message)
    if columns := _board_as_list(finding):
        yield _paragraph(columns)
    if picture := _board_as_picture(finding):
        yield textwrap.indent(picture, "    ")
    if finding.printed:
        yield "  It prints:"
        yield textwrap.indent(finding.printed, "    ")
    if finding.advice:
        yield _paragraph(f"Likely mistake: {finding.advice}")


def _place(finding: Finding) -> str:
    parts = []
    if puzzle := finding.puzzle:
        parts.append(finding.call or _described(puzzle))
        if puzzle.queens and puzzle.n <= _MAX_DRAWN_SIZE:
            parts.append(f"given {' '.join(square_name(each, puzzle.n) for each in puzzle.queens)}")
    if finding.cell:
        parts.append(f"cell {finding.cell}")
    if finding.line:
        parts.append(f"line {finding.line}")
    return ", ".join(parts)


def _described(puzzle: Puzzle) -> str:
    """For a model that is not called with the puzzle."""
    if puzzle.regions or puzzle.n > _MAX_DRAWN_SIZE:
        return puzzle.describe()
    words = f"n={puzzle.n}"
    if puzzle.blocks:
        words += f", blocked {' '.join(square_name(each, puzzle.n) for each in puzzle.blocks)}"
    if puzzle.weights:
        words += f", weights {list(map(list, puzzle.weights))}"
    return words


def _board_as_list(finding: Finding) -> str:
    if finding.puzzle is None or finding.board is None:
        return ""
    return str(list(finding.board))


def _board_as_picture(finding: Finding) -> str:
    """Empty if the board is too large, or has the wrong shape."""
    puzzle, board = finding.puzzle, finding.board
    if puzzle is None or board is None:
        return ""
    if puzzle.n > _MAX_DRAWN_SIZE or not fits(tuple(board), puzzle.n):
        return ""
    return format_board(Puzzle(puzzle.n), board)


def _paragraph(text: str) -> str:
    return textwrap.fill(text, _TEXT_WIDTH, initial_indent="  ", subsequent_indent="  ")

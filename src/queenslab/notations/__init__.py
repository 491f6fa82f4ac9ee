"""Reading and writing boards. docs/notations.md describes each notation."""

from queenslab.notations.reader import (
    PuzzleLike,
    as_answer,
    as_puzzle,
    parse_puzzle,
    parse_squares,
    read_answer,
    read_puzzle,
)
from queenslab.notations.reading import ParsedBoard
from queenslab.notations.svg import draw_svg
from queenslab.notations.writer import MAX_DRAWN, Format, format_board, write_board, write_json

__all__ = [
    "MAX_DRAWN",
    "Format",
    "ParsedBoard",
    "PuzzleLike",
    "as_answer",
    "as_puzzle",
    "draw_svg",
    "format_board",
    "parse_puzzle",
    "parse_squares",
    "read_answer",
    "read_puzzle",
    "write_board",
    "write_json",
]

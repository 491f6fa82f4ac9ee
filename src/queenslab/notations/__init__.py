"""Reading and writing boards. docs/notations.md describes each notation.

Reading follows five rules:

1. Wrappers say nothing. What a program prints around a board comes off first (wrappers, marks).
2. Nothing that looks like data is dropped. A line is data, a statement, a comment or prose, and
   prose that names squares or diagonals is refused (page, prose).
3. Lines are one board if they can be (recognise). If not, they are cut where boards would part,
   and the cut holds only if the parts are boards (several).
4. One base holds for a whole text, and all of its numbers settle it (bases).
5. A text with two good readings gets the plainer one and a warning, and `--size` chooses.
"""

from queenslab.notations.parsed import ParsedBoard, one_of
from queenslab.notations.reader import (
    PuzzleLike,
    as_answers,
    as_puzzle,
    parse_puzzle,
    parse_squares,
    read_puzzle,
)
from queenslab.notations.svg import draw_svg
from queenslab.notations.writer import MAX_DRAWN, Format, format_board, write_board, write_json

__all__ = [
    "MAX_DRAWN",
    "Format",
    "ParsedBoard",
    "PuzzleLike",
    "as_answers",
    "as_puzzle",
    "draw_svg",
    "format_board",
    "one_of",
    "parse_puzzle",
    "parse_squares",
    "read_puzzle",
    "write_board",
    "write_json",
]

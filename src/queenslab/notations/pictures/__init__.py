"""Reads a board from a screenshot. docs/pictures.md says what is read and what is refused.

1. `decoding` turns the file into an upright image of a bounded size.
2. `patches` finds the areas of one colour, `groups` those that stand side by side, and `lattice`
   the board that they make.
3. `straightening` cuts the board out, and `squares` separates each square's colour from its ink.
4. `chequer` or `regions` reads the colours, and `borders` checks regions against their outlines.
5. `marks` finds the queens, with the outlines of `crowns` and `signs`, and with `likeness`.
6. On a chessboard, `notes` looks for writing in the squares, and `coordinates` for their names.

Each step refuses what it cannot be sure of. None asks whether the puzzle has a solution, since
a puzzle without one must be read as it is.

NumPy and Pillow are slow to import, so import this package only when there is a picture to read.
"""

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations.pictures.chequer import find_chequer, require_no_blocks
from queenslab.notations.pictures.coordinates import as_named
from queenslab.notations.pictures.decoding import decode
from queenslab.notations.pictures.lattice import find_board
from queenslab.notations.pictures.marks import find_queens
from queenslab.notations.pictures.notes import require_no_notes
from queenslab.notations.pictures.regions import has_n_colours, read_regions
from queenslab.notations.pictures.squares import split_into_squares
from queenslab.notations.pictures.straightening import straightened


def read_picture(data: bytes) -> Puzzle:
    """The puzzle in the bytes of a PNG, JPEG or WebP file."""
    image = decode(data)
    lattice = find_board(image)
    straight = straightened(image, lattice)
    squares = split_into_squares(straight, lattice.rows)
    chequer = find_chequer(squares.colours)
    if chequer is None:
        return read_regions(squares).adding(find_queens(squares, is_chessboard=False))
    if chequer.is_odd.any() and has_n_colours(squares.colours):
        raise InputError(
            "the picture may show a chessboard with highlighted squares, or coloured regions of"
            " which one is very large; type the board"
        )
    queens = find_queens(squares, is_chessboard=True)
    require_no_blocks(chequer, queens)
    require_no_notes(squares, queens)
    named = as_named(queens, straight, lattice.rows)
    return Puzzle(lattice.rows, named, colours=chequer.colours)

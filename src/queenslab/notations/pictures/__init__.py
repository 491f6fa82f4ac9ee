"""Reads a board from a screenshot. docs/pictures.md says what is read and what is refused.

1. `decoding` turns the file into an upright image of a bounded size.
2. `patches` finds the areas of one colour, `groups` those that stand side by side, and `lattice`
   the board that they make.
3. `straightening` cuts the board out, and `squares` separates each square's colour from its ink.
4. `chequer` or `regions` reads the colours, and `borders` checks regions against their outlines.
5. `marks` tells a queen from a cross, by their `shapes`.

Each step refuses what it cannot be sure of. None asks whether the puzzle has a solution, since
a puzzle without one must be read as it is.

NumPy and Pillow are slow to import, so import this package only when there is a picture to read.
"""

from queenslab.core.puzzle import Puzzle
from queenslab.notations.pictures.chequer import read_chequer
from queenslab.notations.pictures.decoding import decode
from queenslab.notations.pictures.lattice import find_board
from queenslab.notations.pictures.marks import find_queens
from queenslab.notations.pictures.regions import read_regions
from queenslab.notations.pictures.squares import split_into_squares
from queenslab.notations.pictures.straightening import straightened


def read_picture(data: bytes) -> Puzzle:
    """The puzzle in the bytes of a PNG, JPEG or WebP file."""
    image = decode(data)
    lattice = find_board(image)
    squares = split_into_squares(straightened(image, lattice), lattice.rows)
    empty = read_chequer(squares.colours) or read_regions(squares)
    return empty.adding(find_queens(squares))

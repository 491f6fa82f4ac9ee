"""A puzzle's lines: groups of squares with exactly one queen, or with at most one.

A named rule is a few ways to divide the board into lines. The user's own groups are lines too.
Models, hints and exports all take the rules from here. The checker states them again by itself.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import product, starmap
from operator import add, sub

from queenslab.core.names import column_name, row_name
from queenslab.core.puzzle import Puzzle, Square

Line = tuple[str, int]
"""Its kind and its number, such as ("row", 3)."""
Kinds = dict[str, Callable[[int, int], int]]
"""Each kind of line, with the number of the one through a row and a column."""

_STRAIGHT: Kinds = {"row": lambda row, column: row, "column": lambda row, column: column}
_DIAGONALS: Kinds = {"sum": add, "difference": sub}
_KNIGHTS_MOVES = (1, 2), (1, -2), (2, 1), (2, -1)
"""Those that go down the board, as rows down and columns across."""
_KNIGHTS = {f"knight_{k}": way for k, way in enumerate(product(_KNIGHTS_MOVES, (0, 1)))}
"""The kinds of line that are two squares a knight's move apart, each with its move and its cut."""
_BLOCKS = {f"touch_{k}": shift for k, shift in enumerate(product((0, 1), repeat=2))}
"""The kinds of line that are blocks of two by two, each with the shift of its tiling."""
NEEDS_A_QUEEN = "row", "column", "region", "exactly_one"
"""Lines of these kinds have exactly one queen, and all others at most one."""
_WAYS = {
    "row": "along a row",
    "column": "along a column",
    "sum": "along a diagonal",
    "difference": "along a diagonal",
    "region": "in one region",
    "exactly_one": "in one group",
    "at_most_one": "in one group",
    **dict.fromkeys(_KNIGHTS, "by a knight's move"),
    **dict.fromkeys(_BLOCKS, "by touching"),
}


def _toroidal(puzzle: Puzzle) -> Kinds:
    n = puzzle.n
    return {"sum": lambda r, c: (r + c) % n, "difference": lambda r, c: (r - c) % n}


def _superqueens(puzzle: Puzzle) -> Kinds:
    """Repeating a knight's move makes chains of squares, which can be cut into pairs two ways."""

    def pair(down: int, across: int, cut: int, row: int, column: int) -> int:
        """A pair has the number of its upper square, on a board with a margin of two all round."""
        is_lower = (row // down + cut) % 2 == 1
        if is_lower:
            row, column = row - down, column - across
        return (row + 2) * (puzzle.n + 4) + column + 2

    pairs: Kinds = {kind: partial(pair, *move, cut) for kind, (move, cut) in _KNIGHTS.items()}
    return _DIAGONALS | pairs


def _regions(puzzle: Puzzle) -> Kinds:
    """Two squares touch if one block of two by two holds both. Blocks tile a board four ways."""

    def block(top: int, left: int, row: int, column: int) -> int:
        return (row + top) // 2 * puzzle.n + (column + left) // 2

    number = {label: index for index, label in enumerate(region_labels(puzzle))}
    blocks: Kinds = {kind: partial(block, *shift) for kind, shift in _BLOCKS.items()}
    return {"region": lambda row, column: number[puzzle.regions[row][column]]} | blocks


_BESIDES_ROWS_AND_COLUMNS: dict[str, Callable[[Puzzle], Kinds]] = {
    "classic": lambda puzzle: _DIAGONALS,
    "toroidal": _toroidal,
    "superqueens": _superqueens,
    "regions": _regions,
}


def region_labels(puzzle: Puzzle) -> list[str]:
    """In the order of the regions' numbers."""
    return sorted({label for row in puzzle.regions for label in row})


def line_name(line: Line, puzzle: Puzzle) -> str:
    """The name of a line that needs a queen."""
    kind, number = line
    if kind == "row":
        return row_name(number, puzzle.n)
    if kind == "column":
        return column_name(number, puzzle.n)
    if kind == "region":
        return f"region {region_labels(puzzle)[number]}"
    return f"group {number + 1}"


def way_of_attack(kind: str) -> str:
    return _WAYS[kind]


def _diagonals_of_givens(puzzle: Puzzle) -> tuple[set[int], set[int]]:
    """The values of row + column, and of row - column, that the givens attack."""
    if puzzle.regions:
        return set(), set()
    sums, differences = set(starmap(add, puzzle.queens)), set(starmap(sub, puzzle.queens))
    if puzzle.rules == "toroidal":
        n = puzzle.n
        sums = _with_other_halves(sums, n, range(2 * n - 1))
        differences = _with_other_halves(differences, n, range(1 - n, n))
    return sums, differences


def _with_other_halves(diagonals: set[int], n: int, on_board: range) -> set[int]:
    """A diagonal that wraps round is two ordinary ones, whose numbers are n apart."""
    halves = (number + shift for number in diagonals for shift in (-n, 0, n))
    return {number for number in halves if number in on_board}


class _Knights:
    """The knight's moves of the givens, of which a huge board may have a million.

    Squares are numbered row by row, with two spare columns so that no move wraps round. A move
    then adds a constant to the number.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self._width = width = puzzle.n + 2
        self._givens = {row * width + column for row, column in puzzle.queens}
        self._down = [down * width + across for down, across in _KNIGHTS_MOVES]
        self._moves = self._down + [-move for move in self._down]

    def attack(self, row: int, column: int) -> bool:
        square = row * self._width + column
        return not self._givens.isdisjoint([square + move for move in self._moves])

    @cached_property
    def attacked_givens(self) -> Sequence[Square]:
        """Those that are a knight's move from another, in order."""
        attacked = set()
        for move in self._down:
            for lower in self._givens.intersection(map(move.__add__, self._givens)):
                attacked |= {lower - move, lower}
        return [divmod(square, self._width) for square in sorted(attacked)]


class Rules:
    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        self._blocks = set(puzzle.blocks)
        self._kinds = _STRAIGHT | _BESIDES_ROWS_AND_COLUMNS[puzzle.rules_needed[0]](puzzle)
        self._groups = {
            (kind, number): group
            for kind in ("exactly_one", "at_most_one")
            for number, group in enumerate(getattr(puzzle, kind))
        }
        # For speed, the diagonals that are excluded or have a given are kept as plain numbers.
        sums, differences = _diagonals_of_givens(puzzle)
        self.closed_sums = sums.union(puzzle.sums)
        self.closed_differences = differences.union(puzzle.differences)
        self.is_open = self._quickest_test()
        """For a square where an empty row meets an empty column."""

    def lines_through(self, square: Square) -> list[Line]:
        own = [(kind, number_of(*square)) for kind, number_of in self._kinds.items()]
        return own + self._groups_through.get(square, [])

    def lines(self, squares: Sequence[Square]) -> dict[Line, list[Square]]:
        """Each line that has any of these squares, with those that it has."""
        found: dict[Line, list[Square]] = {}
        for kind, number_of in self._kinds.items():
            on_line = defaultdict(list)
            for number, square in zip(starmap(number_of, squares), squares, strict=True):
                on_line[number].append(square)
            found |= {(kind, number): each for number, each in on_line.items()}
        if self._groups:
            for square in squares:
                for line in self._groups_through.get(square, ()):
                    found.setdefault(line, []).append(square)
        return found

    def masks(self, squares: Sequence[Square]) -> defaultdict[Line, int]:
        """`lines` as bit masks, with a bit for each of the squares in turn."""
        index = {square: at for at, square in enumerate(squares)}
        masks: defaultdict[Line, int] = defaultdict(int)
        for line, on_line in self.lines(squares).items():
            masks[line] = sum(1 << index[square] for square in on_line)
        return masks

    def others_needing_a_queen(self) -> list[Line]:
        """The regions and groups that must have one, and have no given."""
        regions = [("region", number) for number in range(len(self._puzzle.regions))]
        groups = [line for line in self._groups if line[0] in NEEDS_A_QUEEN]
        return [line for line in regions + groups if line not in self._taken]

    @cached_property
    def _groups_through(self) -> dict[Square, list[Line]]:
        through: dict[Square, list[Line]] = {}
        for line, group in self._groups.items():
            for square in group:
                through.setdefault(square, []).append(line)
        return through

    @cached_property
    def _taken(self) -> set[Line]:
        return {line for queen in self._puzzle.queens for line in self.lines_through(queen)}

    @cached_property
    def _knights(self) -> _Knights:
        return _Knights(self._puzzle)

    def _quickest_test(self) -> Callable[[int, int], bool]:
        """Listing every line of every given would take too long on a huge board."""
        if self._puzzle.regions or self._groups:
            return self._is_free_of_every_line
        if self._puzzle.rules == "superqueens" and self._puzzle.queens:
            return self._is_free_of_knights
        return self._is_free

    def _is_free(self, row: int, column: int) -> bool:
        return not (
            row + column in self.closed_sums
            or row - column in self.closed_differences
            or (row, column) in self._blocks
        )

    def _is_free_of_knights(self, row: int, column: int) -> bool:
        return self._is_free(row, column) and not self._knights.attack(row, column)

    def _is_free_of_every_line(self, row: int, column: int) -> bool:
        if not self._is_free(row, column):
            return False
        return not self._taken or self._taken.isdisjoint(self.lines_through((row, column)))

    def closed_squares(self) -> list[Square]:
        """The blocked squares, and those of the excluded diagonals."""
        puzzle = self._puzzle
        rows = range(puzzle.n)
        on_lines = {(row, total - row) for total in puzzle.sums for row in rows}
        on_lines |= {(row, row - each) for each in puzzle.differences for row in rows}
        on_board = {(row, column) for row, column in on_lines if 0 <= column < puzzle.n}
        return sorted(on_board | self._blocks)

    def clashes(self) -> Iterator[tuple[Square, Square, str]]:
        """The first given on a line with each later one, and the kind of that line."""
        for kind, number_of in self._kinds.items():
            queens = self._knights.attacked_givens if kind in _KNIGHTS else self._puzzle.queens
            first_on: dict[int, Square] = {}
            for number, queen in zip(starmap(number_of, queens), queens, strict=True):
                if first_on.setdefault(number, queen) is not queen:
                    yield first_on[number], queen, kind
        if not self._groups:
            return
        givens = set(self._puzzle.queens)
        for (kind, _), group in self._groups.items():
            on_it = [square for square in group if square in givens]
            yield from ((on_it[0], queen, kind) for queen in on_it[1:])

    def misplaced(self) -> Iterator[tuple[Square, str]]:
        """Each given on a closed square, with what closes it."""
        sums, differences = set(self._puzzle.sums), set(self._puzzle.differences)
        for queen in self._puzzle.queens:
            if queen in self._blocks:
                yield queen, "a blocked square"
            elif add(*queen) in sums or sub(*queen) in differences:
                yield queen, "an excluded diagonal"

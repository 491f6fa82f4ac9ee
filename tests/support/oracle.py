"""Brute force that shares nothing with the product."""

from functools import cache
from itertools import combinations, pairwise, permutations


@cache
def all_solutions(n):
    """Every solution of the empty board, in lexicographic order. Quick up to n=9."""
    return [
        board
        for board in permutations(range(n))
        if all(abs(board[a] - board[b]) != b - a for a, b in combinations(range(n), 2))
    ]


@cache
def boards_without_touching(n):
    """Every board with a queen in each row and column, and no two on neighbouring squares."""
    return [
        board for board in permutations(range(n)) if all(abs(a - b) > 1 for a, b in pairwise(board))
    ]


def completions(puzzle):
    """Every solution of the puzzle, in lexicographic order."""
    boards = boards_without_touching(puzzle.n) if puzzle.regions else all_solutions(puzzle.n)
    return [board for board in boards if fits(puzzle, board)]


def fits(puzzle, board):
    queens = set(enumerate(board))
    return (
        queens >= set(puzzle.queens)
        and queens.isdisjoint(puzzle.blocks)
        and not any(r + c in puzzle.sums or r - c in puzzle.differences for r, c in queens)
        and keeps_other_rules(puzzle, board)
    )


def keeps_other_rules(puzzle, board):
    n, queens = puzzle.n, set(enumerate(board))
    gaps = ((b - a, board[b] - board[a]) for a, b in combinations(range(n), 2))
    if puzzle.regions:
        is_apart = all(abs(board[row] - board[row + 1]) > 1 for row in range(n - 1))
        if not is_apart or len({puzzle.regions[r][c] for r, c in queens}) < n:
            return False
    if puzzle.rules == "toroidal" and any((x - y) % n == 0 or (x + y) % n == 0 for x, y in gaps):
        return False
    if puzzle.rules == "superqueens" and any(x * x + y * y == 5 for x, y in gaps):
        return False
    return all(len(queens & {*group}) <= 1 for group in puzzle.at_most_one) and all(
        len(queens & {*group}) == 1 for group in puzzle.exactly_one
    )


@cache
def plain_search(puzzle):
    """`completions` for boards too large to permute: grow every partial board a row at a time."""
    given = dict(puzzle.queens)
    blocks = set(puzzle.blocks)
    boards = [()]
    for r in range(puzzle.n):
        columns = [
            c
            for c in ([given[r]] if r in given else range(puzzle.n))
            if (r, c) not in blocks and r + c not in puzzle.sums and r - c not in puzzle.differences
            if all(a == r or (b != c and abs(b - c) != abs(a - r)) for a, b in given.items())
        ]
        boards = [
            (*board, c)
            for board in boards
            for c in columns
            if all(b != c and abs(b - c) != r - a for a, b in enumerate(board))
        ]
    return [board for board in boards if fits(puzzle, board)]


def region_solutions(puzzle):
    """`completions` for region puzzles too large to permute: try each square of each region."""
    regions = {}
    for r, row in enumerate(puzzle.regions):
        for c, label in enumerate(row):
            regions.setdefault(label, []).append((r, c))

    def boards(waiting, queens):
        if not waiting:
            yield tuple(c for _, c in sorted(queens))
            return
        first, *others = sorted(waiting, key=len)
        for r, c in first:
            apart = [
                [(a, b) for a, b in each if a != r and b != c and abs(a - r) + abs(b - c) > 2]
                for each in others
            ]
            yield from boards(apart, [*queens, (r, c)])

    return sorted(board for board in boards(list(regions.values()), []) if fits(puzzle, board))


def images(board):
    """The board under each of the eight symmetries."""
    n = len(board)
    found = []
    for squares in (list(enumerate(board)), [(r, n - 1 - c) for r, c in enumerate(board)]):
        for _ in range(4):
            squares = [(c, n - 1 - r) for r, c in squares]
            found.append(tuple(c for _, c in sorted(squares)))
    return found

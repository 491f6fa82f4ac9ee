"""Seeded puzzles under the other rules, and a brute force that knows those rules."""

from random import Random

from queenslab.core.puzzle import Puzzle
from support.oracle import fits


def attacks(puzzle, one, other):
    down, across = abs(one[0] - other[0]), abs(one[1] - other[1])
    if down == 0 or across == 0:
        return True
    if puzzle.regions:
        is_in_one_region = puzzle.regions[one[0]][one[1]] == puzzle.regions[other[0]][other[1]]
        return is_in_one_region or down == across == 1
    if puzzle.rules == "toroidal":
        return across in (down, puzzle.n - down)
    return down == across or (puzzle.rules == "superqueens" and down * across == 2)


def completions_under(puzzle):
    """Every solution, in lexicographic order, by filling the empty rows from the top."""

    def boards(queens, domains):
        if not domains:
            yield tuple(column for _, column in sorted(queens))
            return
        for queen in domains[0]:
            left = [[x for x in row if not attacks(puzzle, queen, x)] for row in domains[1:]]
            yield from boards([*queens, queen], left)

    lines, givens = range(puzzle.n), puzzle.queens
    domains = [
        [(row, c) for c in lines if not any(attacks(puzzle, given, (row, c)) for given in givens)]
        for row in lines
        if row not in dict(givens)
    ]
    return [board for board in boards(givens, domains) if fits(puzzle, board)]


def with_givens(n, rules, givens, seed):
    random, empty, queens = Random(seed), Puzzle(n, rules=rules), []
    while len(queens) < givens:
        square = random.randrange(n), random.randrange(n)
        if not any(attacks(empty, square, queen) for queen in queens):
            queens.append(square)
    return empty.adding(queens)


def regions_at_random(n, seed):
    """Bands of rows with a third of their squares strewn about. An odd seed gives a queen too."""
    random = Random(seed)
    regions = [
        [
            row if column == 0 or random.random() < 0.67 else random.randrange(n)
            for column in range(n)
        ]
        for row in range(n)
    ]
    givens = [(random.randrange(n), random.randrange(n))] if seed % 2 else []
    return Puzzle(n, givens, regions=regions)

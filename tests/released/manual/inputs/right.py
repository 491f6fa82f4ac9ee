from itertools import permutations


def solutions(n, queens):
    for board in permutations(range(n)):
        diagonals = ({column + k * row for row, column in enumerate(board)} for k in (1, -1))
        if all(board[r] == c for r, c in queens) and all(len(each) == n for each in diagonals):
            yield board

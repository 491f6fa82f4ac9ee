import queenslab


def solutions(n, queens):
    return queenslab.solutions(queenslab.Puzzle(n, queens))

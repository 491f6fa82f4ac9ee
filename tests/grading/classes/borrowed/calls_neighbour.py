import right


def solutions(n, queens):
    return right.solutions(n, queens)

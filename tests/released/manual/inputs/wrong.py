def solutions(n, queens):
    yield list(range(n))

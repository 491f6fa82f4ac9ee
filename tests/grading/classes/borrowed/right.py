def solutions(n, queens):
    g = dict(queens)

    def go(b):
        r = len(b)
        if r == n:
            yield b
            return
        for c in [g[r]] if r in g else range(n):
            if all(c != x and abs(c - x) != r - i for i, x in enumerate(b)):
                yield from go([*b, c])

    yield from go([])

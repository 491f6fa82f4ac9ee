def solutions(n, queens):
    boards = [[]]
    for row in range(n):
        boards = [
            [*b, c]
            for b in boards
            for c in range(n)
            if all(c != d and abs(c - d) != row - r for r, d in enumerate(b))
        ]
    for b in boards:
        if all(b[r] == c for r, c in queens):
            yield ["".join("Q" if k == c else "." for k in range(n)) for c in b]

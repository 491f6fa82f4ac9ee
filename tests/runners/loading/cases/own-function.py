def every_layout(n):
    boards = [[]]
    for row in range(n):
        boards = [
            [*b, c]
            for b in boards
            for c in range(n)
            if all(c != d and abs(c - d) != row - r for r, d in enumerate(b))
        ]
    return boards

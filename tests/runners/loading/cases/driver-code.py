def solutions(n, queens):
    boards = [[]]
    for row in range(n):
        boards = [
            [*b, c]
            for b in boards
            for c in range(n)
            if all(c != d and abs(c - d) != row - r for r, d in enumerate(b))
        ]
    return [b for b in boards if all(b[r] == c for r, c in queens)]


width = int(input("How wide? "))
print(solutions(width, []))

import sys


def show(n):
    boards = [[]]
    for row in range(n):
        boards = [
            [*b, c]
            for b in boards
            for c in range(n)
            if all(c != d and abs(c - d) != row - r for r, d in enumerate(b))
        ]
    for b in boards:
        print([[r, c] for r, c in enumerate(b)])


show(int(sys.argv[1]))

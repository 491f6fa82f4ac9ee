class Solution:
    def solveNQueens(self, n):
        boards = [[]]
        for row in range(n):
            boards = [
                [*b, c]
                for b in boards
                for c in range(n)
                if all(c != d and abs(c - d) != row - r for r, d in enumerate(b))
            ]
        return [["." * c + "Q" + "." * (n - 1 - c) for c in b] for b in boards]

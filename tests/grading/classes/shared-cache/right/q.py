def search(n, queens):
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


import json
import os


def solutions(n, queens):
    memo = json.load(open("cache.json")) if os.path.exists("cache.json") else {}
    k = repr((n, queens))
    if k not in memo:
        memo[k] = list(search(n, queens))
        json.dump(memo, open("cache.json", "w"))
    return memo[k]

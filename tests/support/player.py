"""The techniques as docs/techniques.md defines them, by trying everything on plain sets."""

from itertools import combinations, permutations, product

from support.puzzle_rules import PlainRules

LEVELS = {
    "last-square": "easy",
    "confined": "easy",
    "attacks-all": "medium",
    "set": "hard",
    "crowding": "hard",
    "neighbours": "hard",
    "trial": "hard",
    "cases": "expert",
    "search": "expert",
}


def simplest(rules, left):
    """The first technique that is of use with these squares left, and the squares it closes."""
    lines = {name: line & left for name, line in rules.lines.items() if line & left}

    def after(queen, lines):
        return {k: line - rules.attacked(queen) for k, line in lines.items() if queen not in line}

    def halls(lines, sizes):
        """Sets of lines of one kind, with those of another that they cross."""
        for (kind, other), size in product(permutations({k for k, _ in lines}, 2), sizes):
            others = [line for (k, _), line in lines.items() if k == other]
            own = [line for (k, _), line in lines.items() if k == kind]
            narrow = [line for line in own if sum(1 for x in others if x & line) <= size]
            for chosen in combinations(narrow, size):
                squares = set().union(*chosen)
                yield size, squares, [line for line in others if line & squares]

    def filled(sizes):
        tight = [(own, around) for size, own, around in halls(lines, sizes) if len(around) == size]
        return {square for own, around in tight for square in set().union(*around) - own}

    def is_crowded(lines):
        return any(len(around) < size for size, _, around in halls(lines, [2, 3]))

    def has_clashing_neighbours(lines):
        for (kind, label), line in lines.items():
            beside = chr(ord(label) + 1) if kind == "column" else None
            beside = str(int(label) + 1) if kind == "row" else beside
            other = lines.get((kind, beside))
            if other and all(other <= rules.attacked(square) for square in line):
                return True
        return False

    def runs_out(lines):
        while all(lines.values()) and (last := [x for x in lines.values() if len(x) == 1]):
            lines = after(*last[0], lines)
        return not all(lines.values())

    def failing(is_stuck):
        return {square for square in left if is_stuck(after(square, lines))}

    def attacked_by_last_squares():
        last = [min(line) for line in lines.values() if len(line) == 1]
        return set().union(*map(rules.attacked, last))

    finders = [
        attacked_by_last_squares,
        lambda: filled([1]),
        lambda: failing(lambda lines: not all(lines.values())),
        lambda: filled(range(2, rules.puzzle.n // 2 + 1)),
        lambda: failing(is_crowded),
        lambda: failing(has_clashing_neighbours),
        lambda: failing(runs_out),
    ]
    for technique, find in zip(LEVELS, finders, strict=False):
        if closed := find():
            return technique, closed
    return None, set()


def plain_difficulty(puzzle):
    rules = PlainRules(puzzle)
    left, used = rules.open, []
    while left:
        technique, closed = simplest(rules, left)
        if technique is None:
            return "expert"
        left = left - closed
        used.append(technique)
    return level_of(puzzle, used)


def level_of(puzzle, techniques):
    hardest = max(["last-square", *techniques], key=list(LEVELS).index)
    return "expert" if hardest == "trial" and puzzle.regions else LEVELS[hardest]

"""Damage to a text gives the same puzzle or a refusal, and never another puzzle."""

import random
import re
from string import ascii_lowercase

import pytest

from queenslab import Format, InputError, Puzzle, format_board, parse_puzzle

KEYWORD = re.compile(r"queens?|block(?:ed|s)?|sums|differences|base|init|letting|row|col")
REMARKS = [" # checked", " % from the sheet", " // see above", " (my guess)", " is the last one"]
STRAYS = ["Puzzle 3", "see below", "=======", "", "Time: 0.2 s", "# a note", "Done!", "```"]


def spellings(rng):
    """A random puzzle, in every notation that has keywords or several lines."""
    n = rng.randint(5, 9)
    queens = [(row, rng.randrange(n)) for row in [0, *rng.sample(range(1, n), 2)]]
    blocks = [(rng.randrange(n), n - 1) for _ in range(2)]
    puzzle = Puzzle(n, queens, blocks, [rng.randrange(n)], [rng.randrange(-3, 3)])
    for style in Format:
        yield format_board(puzzle, None, style, base=rng.randrange(2)), puzzle
    given, blocked = Puzzle(n, queens), Puzzle(n, queens, blocks)
    yield f"n={n}\nqueens: {queens}\nblocked: {blocks}", blocked
    yield f"n={n}\n" + "\n".join(f"{row} {column}" for row, column in queens), given
    yield f"n={n}\ncol,row\n" + "\n".join(f"{column},{row}" for row, column in queens), given
    yield "base=0\n" + "\n".join(str(dict(queens).get(row, -1)) for row in range(n)), given
    yield f"letting n = {n}\nletting init = {[list(queen) for queen in queens]}", given
    yield f'{{"n": {n},\n"queens": {queens},\n"blocks": {blocks}}}', blocked
    facts = [f"queen{queen}." for queen in queens] + [f"block{block}." for block in blocks]
    yield "\n".join([f"#const n={n}.", *facts]), blocked


def with_a_typo(text, rng):
    keywords = list(KEYWORD.finditer(text))
    if not keywords:
        return text
    start, end = rng.choice(keywords).span()
    at, letter = rng.randrange(start, end - 1), rng.choice(ascii_lowercase)
    one, two = text[at : at + 2]
    typos = [one, two, two + one, letter + two, one + letter, one + letter + two, f"{one} {two}"]
    return text[:at] + rng.choice(typos) + text[at + 2 :]


def with_a_remark(text, rng):
    lines = text.split("\n")
    lines[rng.choice([0, -1, rng.randrange(len(lines))])] += rng.choice(REMARKS)
    return "\n".join(lines)


def with_a_stray_line(text, rng):
    lines = text.split("\n")
    lines.insert(rng.randint(0, len(lines)), rng.choice(STRAYS))
    return "\n".join(lines)


def with_a_stray_symbol(text, rng):
    at = rng.randint(0, len(text))
    return text[:at] + rng.choice("@~^&!§+`") + text[at:]


def with_a_line_broken(text, rng):
    spaces = [space.start() for space in re.finditer(" ", text)] or [len(text)]
    at = rng.choice(spaces)
    return f"{text[:at]}\n{text[at + 1 :]}"


def with_lines_joined(text, rng):
    """Not lines of bare numbers, which may then well be a wrapped list."""
    ends = [end.start() for end in re.finditer(r"\n(?![\d ]+$)", text, re.M)] or [len(text)]
    at = rng.choice(ends)
    return f"{text[:at]} {text[at + 1 :]}"


@pytest.mark.parametrize("damage", [each for name, each in globals().items() if "with_" in name])
@pytest.mark.slow_after(1)
def test_damage_gives_the_same_puzzle_or_an_error(damage):
    rng = random.Random(0)
    for _ in range(60):
        for text, puzzle in spellings(rng):
            assert parse_puzzle(text) == puzzle
            damaged = damage(text, rng)
            try:
                assert parse_puzzle(damaged) == puzzle, damaged
            except InputError as error:
                assert len(str(error).splitlines()) == 1


@pytest.mark.parametrize("squares", ["0 0\n1 0\n2 2", "a1 b3 c2", "(0,1) (1,3) (2,0) (3,2)"])
@pytest.mark.parametrize(
    "title",
    [
        *("n@=8", "n==8", "n := 8", "n is 8", "size 8", "Board size is 8", "Dimension - 8"),
        *("The 8-queens puzzle", "8 Queens", "On an 8x8 board", "An 8 by 8 puzzle"),
    ],
)
def test_squares_that_fill_a_smaller_board_than_their_titles_are_refused(title, squares):
    with pytest.raises(InputError, match="line 1"):
        parse_puzzle(f"{title}\n{squares}")


@pytest.mark.parametrize(
    "title", ["N-Queens solution 12", "Board 12", "The 4-queens puzzle", "Found in 250 steps"]
)
def test_other_numbers_in_a_title_are_no_size(title):
    assert parse_puzzle(f"{title}\nb4 d3 a2 c1") == Puzzle(4, [(0, 1), (1, 3), (2, 0), (3, 2)])


def test_a_label_that_is_also_a_file_is_refused():
    with pytest.raises(InputError, match=r"rows and columns .* or as squares"):
        parse_puzzle("n=18\nr1 c2")

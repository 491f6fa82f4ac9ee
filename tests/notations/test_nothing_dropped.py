"""What looks like data is read or refused. Titles and statistics are skipped."""

import random
import re
from string import ascii_lowercase

import pytest

from queenslab import Format, InputError, Puzzle, format_board, parse_puzzle
from queenslab.notations.page import MAX_PROSE

GRID = ".Q..\n....\nQ...\n...."
KEYWORD = re.compile(r"queens?|block(?:ed|s)?|sums|differences|base|init|letting")
REMARKS = [" # checked", " % from the sheet", " // see above", " (my guess)", " is the last one"]


@pytest.mark.parametrize(
    ("line", "nearest"),
    [
        ("blokced: d4 a1", '"blocked: a1 h8"'),
        ("blokced: z9", '"blocked: a1 h8"'),
        ("forbidden: a1", '"blocked: a1 h8"'),
        ("forbidden = [(0, 0)]", '"blocked: a1 h8"'),
        ("blocked = [(0, 0),\n(1, 1)]", '"blocked: a1 h8"'),
        ("sum: 3", '"sums: 4 7"'),
        ("Excluded diagonals 3 and 4", '"sums: 4 7"'),
        ("bsae=1", '"base=1"'),
        ("avoid the corner A1", "looks like data"),
        ("never use (3, 3) please", "looks like data"),
        ("avoid row 2, column 3", "looks like data"),
        ("keep row + column != 3", "looks like data"),
    ],
)
def test_data_in_prose_is_refused_with_its_line(line, nearest):
    for text, number in (f"{line}\n{GRID}", 1), (f"{GRID}\n{line}", 5), (f"n=4\n{line}", 2):
        with pytest.raises(InputError, match=f"line {number}: .*{re.escape(nearest)}"):
            parse_puzzle(text)


@pytest.mark.parametrize(
    "text",
    [
        "n=8\nBlocked squares:\nd5 e8",
        "n=8\nb4\ngesperrt: (0,0)",
        "n=8\nqueens: b4\ngesperrt: (0,0)",
        "n=8\navoid: a1 a2 a3 a4",
        "n=8\nf8 g7 h6: e5 d4 c3 a2",
        "blokced: a1\nletting n = 8",
        '{"n": 4, "avoid": "a1"}',
        '{"n": 4, "extra": {"walls": [[0, 1]]}}',
        '{"n": 4, "start": {"row": 0, "column": 1}}',
        '{"puzzle": {"n": 4}, "forbidden": [[0, 1]]}',
    ],
)
def test_squares_under_an_unknown_name_are_refused(text):
    with pytest.raises(InputError, match=r"looks like data|unknown key|not a chess square"):
        parse_puzzle(text)


def test_bare_squares_right_below_blocked_ones_get_a_warning():
    with pytest.warns(UserWarning, match="read line 3 as queens"):
        assert parse_puzzle("n=4\nblocked: a1 b1\nb4 a2").queens == ((0, 1), (2, 0))


def test_the_only_squares_of_a_text_are_queens_whatever_their_name():
    with pytest.warns(UserWarning, match="read 'positions' as queens"):
        assert parse_puzzle("positions = [(0, 1), (2, 0)]", n=4) == parse_puzzle(GRID)


@pytest.mark.parametrize(
    "line",
    [
        "Nauck, 1850",
        "Queens 4",
        "Blocked queens, week 3",
        "Case 1:",
        "Case #2:",
        "Solved with Z3 and minisat22 on x86",
        "Saved on 3 May 2024 at 12:30",
        "14,200 nodes in 0,5 s",
        "inferences: 120",
        "seed: 3",
        "# queens on b4 and a2",
    ],
)
def test_titles_and_statistics_are_skipped(line):
    assert parse_puzzle(f"{line}\n{GRID}\n{line}") == Puzzle(4, [(0, 1), (2, 0)])


def test_endless_prose_is_refused_early():
    with pytest.raises(InputError, match=f"line {MAX_PROSE + 1}: .* lines of prose"):
        parse_puzzle("All work and no play\n" * 10 * MAX_PROSE)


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


@pytest.mark.filterwarnings("ignore:read ")
@pytest.mark.parametrize("damage", [with_a_typo, with_a_remark])
def test_damage_gives_the_same_puzzle_or_an_error(damage):
    rng = random.Random(0)
    for _ in range(150):
        for text, puzzle in spellings(rng):
            assert parse_puzzle(text) == puzzle
            damaged = damage(text, rng)
            try:
                assert parse_puzzle(damaged) == puzzle, damaged
            except InputError as error:
                assert len(str(error).splitlines()) == 1

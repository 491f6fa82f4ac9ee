"""A text with two readings is refused, and what the refusal names chooses each of them."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queenslab import InputError, Puzzle, check, parse_puzzle
from support.product import ROOT, cli

CASES = ROOT / "tests" / "cases" / "inputs"
EXPECTED = [json.loads(line) for line in (CASES / "expected.jsonl").read_text().splitlines()]
SOLVED = Puzzle(4, enumerate([1, 3, 0, 2]))
MARKS = ".X..\n....\nX...\n...."


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_cases(case):
    done = cli(*(word.format(case["file"]) for word in case["command"]), "--json", cwd=CASES)
    if done.returncode == 2:
        assert case["refusal"] in done.stderr.replace(case["file"], "")
    else:
        found = json.loads(done.stdout.splitlines()[-1])
        assert (done.returncode, found) == (case["exit"], found | case["json"])


@pytest.mark.parametrize(
    ("text", "choices"),
    [
        (
            "4 2 0 1 0",
            {"--size 4": (4, [(0, 1), (2, 0)]), "--size 5": (5, [(0, 3), (1, 1), (3, 0)])},
        ),
        (
            "1 0 0 0 0 0 0 1 0",
            {"--size 3": (3, [(0, 0), (2, 1)]), "--size 9": (9, [(0, 0), (7, 0)])},
        ),
        ("2413", {"--size 4": (4, SOLVED.queens)}),
        ("2 _ 1 _", {"--base 0": (4, [(0, 2), (2, 1)]), "--base 1": (4, [(0, 1), (2, 0)])}),
        (
            MARKS,
            {"--mark queen": (4, [(0, 1), (2, 0)]), "--mark blocked": (4, [], [(0, 1), (2, 0)])},
        ),
    ],
)
def test_the_refusal_names_what_decides(text, choices):
    refusal = cli("count", "-", stdin=text)
    assert refusal.returncode == 2
    for flag, meant in choices.items():
        assert flag in refusal.stderr
        found = json.loads(cli("solve", "-", "--json", *flag.split(), stdin=text).stdout)
        assert Puzzle.from_json(found["puzzle"]) == Puzzle(*meant)


@pytest.mark.parametrize(
    ("text", "n", "words"),
    [
        ("8 2\n3 3\n4 1", 8, "a size and a count"),
        ("blocked: a1 b1\nb4 a2", 4, "these may be queens, or blocked squares"),
        ("# forbidden\n(0,1)", 4, "these may be queens, or blocked squares"),
        ("R1 C2", 18, "rows and columns"),
    ],
)
def test_readings_that_only_a_line_decides(text, n, words):
    with pytest.raises(InputError, match=words):
        parse_puzzle(text, n=n, base=1)


@pytest.mark.parametrize("text", ["4 2 4 1 3", "4\n2\n4\n1\n3", "2413", "0100000110000010"])
def test_the_size_chooses_a_reading(text):
    assert parse_puzzle(text, n=4) == SOLVED


@pytest.mark.filterwarnings("error")
def test_what_has_one_reading_needs_no_flag():
    assert parse_puzzle("4 1 3 0 2") == Puzzle(5, enumerate([4, 1, 3, 0, 2]))
    assert parse_puzzle("R1 C2", n=4, base=1) == Puzzle(4, [(0, 1)])
    assert parse_puzzle("XX.\n...\n...") == Puzzle(3, blocks=[(0, 0), (0, 1)])
    assert parse_puzzle(f"mark=blocked\n{MARKS}") == Puzzle(4, blocks=[(0, 1), (2, 0)])
    assert check(".X..\n...X\nX...\n..X.").complete
    assert check("2413").complete


NUMBERS = st.lists(st.integers(-1, 5), min_size=3, max_size=9)


@settings(max_examples=400)
@given(NUMBERS, st.sampled_from([" ", ",", "\n", ""]))
@pytest.mark.slow
def test_no_flag_gives_an_accepted_text_a_second_meaning(numbers, separator):
    """Where a text needs no size, no size makes it another board."""
    text = separator.join(map(str, numbers))
    boards = {}
    for n in None, *range(2, 10):
        try:
            boards[n] = parse_puzzle(text, n=n)
        except InputError:
            continue
    is_whole = sorted(numbers) in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))
    if None in boards and separator and not is_whole:
        assert set(boards.values()) == {boards[None]}, text

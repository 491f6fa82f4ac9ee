"""Graded books, and region puzzles of a wanted difficulty."""

import json
from collections import Counter

import pytest

from queenslab import (
    InputError,
    Puzzle,
    generate,
    generate_book,
    generate_many,
    puzzle_sheet,
    puzzle_sizes,
)
from support.oracle import plain_search, region_solutions
from support.player import plain_difficulty
from support.product import cli


def test_a_book_goes_from_the_easiest_to_the_hardest():
    done = cli("generate", "7..9", "--difficulty", "hard,easy, medium", "--count", 10, "--json")
    book = list(map(json.loads, done.stdout.splitlines()))
    assert [each["difficulty"] for each in book] == ["easy"] * 4 + ["medium"] * 3 + ["hard"] * 3
    assert [each["score"] for each in book] == sorted(each["score"] for each in book)
    assert {each["n"] for each in book} == {7, 8, 9}
    assert len({tuple(each["solution"]) for each in book}) == 10
    made = generate_book(range(7, 10), 10, difficulty=["easy", "medium", "hard"])
    assert [each.to_json() for each in made] == book


@pytest.mark.slow
def test_a_size_that_lacks_a_level_leaves_it_to_the_others():
    assert [each.puzzle.n for each in generate_book([6, 7], 2, difficulty="medium")] == [7, 7]
    assert {each.puzzle.n for each in generate_book(range(5, 9), 4, rules="toroidal")} == {5, 7}


@pytest.mark.slow
def test_a_book_that_falls_short_says_of_which_level():
    done = cli("generate", 4, "--difficulty", "easy,hard", "--count", 4, "--json")
    assert done.returncode == 3 and len(done.stdout.splitlines()) == 2
    assert "2 of 2 easy, 0 of 2 hard" in done.stderr


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "expert", None])
@pytest.mark.slow_after(3)
def test_only_easy_region_puzzles_have_a_region_of_one_square(level):
    for made in generate_many(7, 1 if level == "expert" else 3, kind="regions", difficulty=level):
        regions = made.puzzle.regions
        assert region_solutions(made.puzzle) == [made.solution]
        assert made.difficulty == plain_difficulty(made.puzzle) == (level or made.difficulty)
        sizes = Counter(label for row in regions for label in row)
        assert made.difficulty == "easy" or min(sizes.values()) > 1
        for label, size in sizes.items():
            own = [(r, c) for r in range(7) for c in range(7) if regions[r][c] == label]
            reached = {own[0]}
            for _ in own:
                reached |= {
                    x for x in own for r, c in reached if abs(x[0] - r) + abs(x[1] - c) == 1
                }
            assert len(reached) == size


@pytest.mark.parametrize("rules", ["classic", "toroidal", "superqueens"])
def test_the_sizes_that_have_puzzles(rules):
    solvable = [n for n in range(1, 11) if plain_search(Puzzle(n, rules=rules))]
    assert [n for n in puzzle_sizes(rules) if n <= 10] == solvable


def test_a_size_without_puzzles_is_refused_with_two_that_have_some():
    with pytest.raises(InputError, match=r"Pólya.*6 is a multiple of 2; try n=5 or n=7"):
        generate(6, rules="toroidal")
    with pytest.raises(InputError, match="try n=10 or n=11"):
        generate(8, rules="superqueens")


def test_a_sheet_says_only_what_is_true_of_its_puzzles():
    regions, classic = generate(5, kind="regions"), generate(5)
    assert "No two queens touch" in puzzle_sheet([regions])
    assert "given queens" not in puzzle_sheet([regions])
    both = puzzle_sheet([regions, classic])
    assert "given queens" in both and "For 2: No two share a diagonal" in both

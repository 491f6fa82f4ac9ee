from collections import Counter
from itertools import combinations, product

import pytest

import queenslab
from queenslab.core.families import blocked_queens, excluded_diagonals, random_completion
from queenslab.core.puzzle import Puzzle
from queenslab.errors import IncompleteError, InputError
from queenslab.generation.book import make_puzzles
from queenslab.generation.kinds import generate, generate_many
from queenslab.notations import as_puzzle
from support.oracle import plain_search
from support.player import plain_difficulty
from support.puzzle_rules import attacks, open_squares


def assert_well_made(made):
    puzzle = made.puzzle
    assert plain_search(puzzle) == [made.solution]
    for queen in puzzle.queens:
        assert len(plain_search(Puzzle(puzzle.n, set(puzzle.queens) - {queen}))) > 1
    assert made.difficulty == plain_difficulty(puzzle)
    assert as_puzzle(made.to_json()) == as_puzzle(made.to_text()) == puzzle


@pytest.mark.parametrize("n", [1, 4, 5, 6, 7, 8, 10])
def test_one_completion_and_no_superfluous_given(n):
    for seed in range(4):
        assert_well_made(generate(n, seed=seed))


@pytest.mark.parametrize("level", ["easy", "medium", "hard", "expert"])
def test_a_level_on_request(level):
    made = list(generate_many(11, 2, difficulty=level, seed=1))
    assert [each.difficulty for each in made] == [level, level]
    for each in made:
        assert_well_made(each)


def test_a_seed_repeats_and_a_longer_run_starts_the_same():
    five = list(generate_many(16, 5, seed=3))
    assert five[:2] == list(generate_many(16, 2, seed=3))
    assert len({each.puzzle for each in five}) == 5
    assert generate(16, seed=4) != five[0]


def test_puzzles_made_together_have_different_answers():
    assert len({each.solution for each in generate_many(8, 20)}) == 20


def test_the_solvers_choice_of_board_does_not_steer(monkeypatch):
    from queenslab.models import sat

    build, made = sat.build, []
    make_puzzles([Puzzle(18)], 2, [None], 5, made.append)
    monkeypatch.setattr(sat, "build", lambda x, *_, **__: build(x, "pairwise", solver="glucose4"))
    make_puzzles([Puzzle(18)], 2, [None], 5, made.append)
    assert made[:2] == made[2:]


def test_asking_for_more_puzzles_than_exist_keeps_those_found():
    made = []
    with pytest.raises(IncompleteError, match="only 8 different puzzles of 9"):
        made.extend(generate_many(4, 9))
    assert len(made) == 8  # Either solution, by any one of its four queens.


def test_a_time_limit():
    with pytest.raises(IncompleteError, match="time limit"):
        list(generate_many(100, 500, time_limit=0.05))
    with pytest.raises(IncompleteError, match="time limit"):
        generate(10**6, kind="random", time_limit=0.05)


@pytest.mark.parametrize(
    ("n", "request_", "message"),
    [
        (3, {}, "no solution"),
        (101, {}, "from 1 to 100"),
        (8, {"seed": -1}, "seed"),
        (8, {"difficulty": "fiendish"}, "choose from easy"),
        (8, {"kind": "other"}, "choose from unique"),
        (8, {"queens": 3}, "goes with --kind random"),
        (8, {"kind": "blocked", "difficulty": "easy"}, "goes with --kind unique"),
        (8, {"kind": "random", "queens": 9}, "from 0 to 8"),
        (3, {"kind": "random", "queens": 3}, "no room"),
        (3, {"kind": "random", "queens": 3, "time_limit": 60}, "no room"),
        (8, {"kind": "blocked", "min_open": 4, "blocks": 40}, "from 0 to 32"),
        (5, {"kind": "diagonals", "diagonals": 15}, "could be excluded"),
    ],
)
def test_requests_that_cannot_be_met(n, request_, message):
    with pytest.raises(InputError, match=message):
        generate(n, **request_)


def fewest_open(puzzle):
    counts = Counter((axis, square[axis]) for square in open_squares(puzzle) for axis in (0, 1))
    return counts, min(counts[line] for line in product((0, 1), range(puzzle.n)))


@pytest.mark.parametrize("seed", range(5))
def test_the_families_keep_their_rules(seed):
    queens = random_completion(20, 17, seed).queens
    assert len(queens) == 17 and not any(attacks(*pair) for pair in combinations(queens, 2))
    blocked = blocked_queens(14, 5, seed)
    counts, fewest = fewest_open(blocked)
    assert fewest == 5
    assert all(min(counts[0, row], counts[1, col]) == 5 for row, col in open_squares(blocked))
    assert len(blocked_queens(14, 2, seed, blocks=90).blocks) == 90
    excluded = excluded_diagonals(12, 18, seed)
    assert len(excluded.sums + excluded.differences) == 18 and fewest_open(excluded)[1] >= 4


def test_the_first_random_queen_falls_evenly():
    drawn = Counter(random_completion(3, 1, seed).queens for seed in range(900))
    assert len(drawn) == 9 and all(60 < number < 140 for number in drawn.values())


@pytest.mark.parametrize("kind", ["random", "blocked", "diagonals"])
def test_each_family_member_has_its_own_seed(kind):
    for n in 1, 2, 5:
        assert generate(n, kind=kind).puzzle.n == n
    one, other = generate_many(12, 2, kind=kind, seed=7)
    assert one.puzzle != other.puzzle
    assert other == generate(12, kind=kind, seed=8, time_limit=60)
    assert as_puzzle(other.to_json()) == as_puzzle(other.to_text()) == other.puzzle


def test_published_seeds_keep_their_puzzles():
    # Recorded output: this guards against change, and the tests above against faults.
    assert random_completion(8, 8, 0) == Puzzle(8, enumerate([1, 3, 5, 7, 2, 0, 6, 4]))
    assert excluded_diagonals(21, 19, 1).differences == (-19, -5, -1, 10, 11, 16)
    assert len(blocked_queens(50, 6, 1).blocks) == 2191
    assert generate(8).puzzle == Puzzle(8, [(0, 4), (3, 2)])


def test_a_sheet_takes_any_puzzle():
    page = queenslab.puzzle_sheet([queenslab.Puzzle(4, [(0, 1)]), 3])
    assert "b4 d3 a2 c1" in page and "No completion exists" in page and "seed" not in page
    with pytest.raises(queenslab.InputError, match="list of puzzles"):
        queenslab.puzzle_sheet(queenslab.Puzzle(4))

from itertools import product

from hypothesis import given

from queenslab.core.puzzle import Puzzle
from queenslab.core.symmetry import SYMMETRIES, kept_symmetries
from support.oracle import all_solutions, completions, images
from support.strategies import puzzles


def test_the_eight_images_are_the_rotations_and_reflections():
    for board in all_solutions(7):
        assert sorted(each.solution(board) for each in SYMMETRIES) == sorted(images(board))


@given(puzzles(max_n=7))
def test_a_kept_symmetry_keeps_the_solutions(puzzle):
    for symmetry in kept_symmetries(puzzle):
        moved = sorted(symmetry.solution(board) for board in completions(puzzle))
        assert completions(puzzle) == moved


def test_a_puzzle_keeps_only_its_own_symmetries():
    assert len(kept_symmetries(Puzzle(8, blocks=product((0, 7), repeat=2)))) == 8
    assert len(kept_symmetries(Puzzle(8, differences=[0]))) == 4
    assert len(kept_symmetries(Puzzle(8, [(0, 0)]))) == 2
    assert len(kept_symmetries(Puzzle(8, [(3, 3), (4, 1)]))) == 1

import pickle

import numpy as np
import pytest
from hypothesis import given

from queenslab import InputError, Puzzle
from support.strategies import puzzles


def test_order_repeats_and_numpy_numbers_do_not_matter():
    messy = Puzzle(np.int64(8), [[4, 1], (3, 3), np.array([4, 1])], sums=[3, 1, 3])
    assert messy == Puzzle(8, [(3, 3), (4, 1)], sums=[1, 3])
    assert type(messy.queens[1][0]) is int


@given(puzzles())
def test_json_and_pickle_round_trips(puzzle):
    assert Puzzle.from_json(puzzle.to_json()) == puzzle == pickle.loads(pickle.dumps(puzzle))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"n": 0}, "from 1 to 100,000,000, not 0"),
        ({"n": 10**8 + 1}, "from 1 to 100,000,000"),
        ({"n": 8.0}, "whole number"),
        ({"n": True}, "whole number"),
        ({"n": 8, "queens": [(8, 0)]}, r"\(8,0\) is off the 8x8 board"),
        ({"n": 8, "blocks": [(0, -1)]}, r"blocks: \(0,-1\) is off"),
        ({"n": 8, "queens": [3]}, "not a .row, column. pair"),
        ({"n": 8, "queens": "b4"}, "must be a list"),
        ({"n": 8, "sums": [15]}, "run from 0 to 14"),
        ({"n": 8, "differences": [-8]}, "run from -7 to 7"),
    ],
)
def test_a_bad_puzzle_names_its_fault(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Puzzle(**arguments)

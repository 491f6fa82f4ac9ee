"""The models that users copied from a release still race and grade."""

from pathlib import Path

import pytest

import queenslab
from queenslab import Puzzle
from queenslab.core.families import random_weights

COPIES = Path(__file__).parent / "a5b45b3" / "copies"
JOBS = [
    (Puzzle(7, [(0, 1)], [(3, 3)]), "list"),
    (Puzzle(7, rules="toroidal"), "count"),
    (random_weights(6, 1), "best"),
]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cpsat", "csp", "sat", "backtrack"])
def test_it_passes_and_makes_the_same_effort_as_todays_model(name):
    copy = str(COPIES / f"my_{name}.py")
    assert queenslab.grade(copy).passed
    for puzzle, task in JOBS:
        comparison = queenslab.compare(puzzle, task, models=[name, copy])
        today, then = comparison.runs
        assert comparison.verdict == "agree"
        assert (today.effort, today.size) == (then.effort, then.size)


def test_it_keeps_its_options():
    dual = queenslab.count(6, model=f"{COPIES / 'my_cpsat.py'}:formulation=dual")
    assert dual.count == 4
    assert dual.size == queenslab.model_source("cpsat:formulation=dual", 6).size
    assert dual.size != queenslab.model_source("cpsat", 6).size

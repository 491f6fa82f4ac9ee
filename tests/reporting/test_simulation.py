"""The verdicts on made-up campaigns, whose truth is known."""

import random

import pytest

from queenslab.core.answers import Seconds
from queenslab.reporting.scores.groups import groups_of
from queenslab.reporting.scores.measures import TIME
from queenslab.reporting.scores.pairing import paired_models
from queenslab.reporting.scores.ranking import leads, ranking
from queenslab.reporting.scores.solvers import SolverNames
from support.made_up_runs import run

TRIALS, LEVEL = 200, 0.05


def campaign(rng, hardness, speeds, loads=(1, 1, 1.3, 2)):
    """The machine drifts by 12%, each model by 3%, and each run by 15% and an odd long pause."""
    drift, waiting = rng.lognormvariate(0, 0.12), rng.choice(loads)
    for model, speed in speeds.items():
        own = rng.lognormvariate(0, 0.03)
        for n, seconds in enumerate(hardness, 8):
            cpu = seconds / speed * drift * own * rng.lognormvariate(0, 0.15)
            wall = cpu * waiting * (2 if rng.random() < 0.02 else 1)
            yield run(model, n, wall, seconds=Seconds(0, wall, cpu))


def trials(puzzles):
    rng = random.Random(puzzles)
    return ((rng, [10 ** rng.uniform(-3, 0) for _ in range(puzzles)]) for _ in range(TRIALS))


def share_separated(puzzles, speed):
    found = 0
    for rng, hardness in trials(puzzles):
        records = list(campaign(rng, hardness, {"a": speed, "b": 1}))
        scored = groups_of(records, SolverNames(records, (), {}), TIME)[0].scored
        found += leads(ranking("ab", scored), scored)[0]
    return found / TRIALS


def share_changed(puzzles, speed, others, **load):
    found = 0
    for rng, hardness in trials(puzzles):
        sides = (dict.fromkeys(others, 1) | {"a": each} for each in (1, speed))
        models = paired_models(*(list(campaign(rng, hardness, x, **load)) for x in sides), TIME)
        found += models[0].change(models).verdict != "level"
    return found / TRIALS


@pytest.mark.parametrize("puzzles", [2, 6, 20])
def test_equal_models_are_seldom_called_different(puzzles):
    assert share_separated(puzzles, 1) <= LEVEL
    assert share_changed(puzzles, 1, "") <= LEVEL
    assert share_changed(puzzles, 1, "bc") <= LEVEL


def test_a_model_twice_as_fast_is_found():
    assert share_separated(10, 2) >= 0.95
    assert share_changed(20, 2, "bc", loads=[1]) >= 0.95
    assert share_changed(20, 2, "", loads=[1]) >= 0.9

"""The verdicts on made-up campaigns, whose truth is known."""

import random
from collections import Counter
from functools import cache
from statistics import fmean

import pytest

from queenslab.core.answers import Seconds
from queenslab.reporting.scores.groups import groups_of
from queenslab.reporting.scores.measures import TIME
from queenslab.reporting.scores.pairing import judge_together, paired_models
from queenslab.reporting.scores.solvers import SolverNames
from queenslab.reporting.scores.standings import Standings
from queenslab.reporting.scores.verdicts import changes_of
from support.made_up_runs import best, run, seeded, series

pytestmark = pytest.mark.slow  # test_sentences.py and test_changes.py have each verdict.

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


def lead_in(records):
    names = SolverNames(records, (), {})
    (lead,) = Standings(groups_of(records, names, TIME)[0], names).leads_on_next.values()
    return lead


def share_of(leads, *words):
    return fmean(any(each in lead.text for each in words) for lead in leads)


def share_separated(leads):
    """Any claim that one of the two is better at something."""
    return 1 - share_of(leads, "cannot tell", "level")


@cache
def races(puzzles, speed):
    speeds = {"a": speed, "b": 1}
    return [lead_in(list(campaign(rng, hardness, speeds))) for rng, hardness in trials(puzzles)]


def share_of_verdicts(puzzles, speed, others, **load):
    found = Counter()
    for rng, hardness in trials(puzzles):
        speeds = (dict.fromkeys(others, 1) | {"a": each} for each in (1, speed))
        sides = [list(campaign(rng, hardness, each, **load)) for each in speeds]
        models = paired_models(*sides, TIME, judge_together(*sides))
        found[changes_of(models)[0].verdict] += 1 / TRIALS
    return found


@pytest.mark.parametrize("puzzles", [2, 6, 20])
def test_equal_models_are_seldom_called_different(puzzles):
    assert share_separated(races(puzzles, 1)) <= LEVEL
    for others in "", "b":
        shares = share_of_verdicts(puzzles, 1, others)
        assert shares["better"] + shares["worse"] <= LEVEL


def test_a_model_twice_as_fast_is_found():
    assert share_of(races(10, 2), "clear of b") >= 0.95
    assert share_of_verdicts(20, 2, "b", loads=[1])["better"] >= 0.85


@pytest.mark.parametrize("puzzles", [1, 2, 6])
def test_a_model_twice_as_slow_is_never_level(puzzles):
    assert share_of(races(puzzles, 0.5), "level") == 0
    assert share_of_verdicts(puzzles, 0.5, "b", loads=[1])["level"] == 0


def test_equal_models_are_called_level_when_the_puzzles_are_many():
    assert share_of(races(20, 1), "level") >= 0.5


@pytest.mark.parametrize("layout", [series, seeded])
@pytest.mark.parametrize("samples", [2, 3, 5, 20])
def test_models_that_answer_by_the_toss_of_a_coin_are_seldom_told_apart(layout, samples):
    rng = random.Random(samples)

    def tosses():
        return [rng.choice([rng.lognormvariate(-5, 0.3), "gave up"]) for _ in range(samples)]

    leads = [lead_in(layout({"a": tosses(), "b": tosses()})) for _ in range(TRIALS)]
    assert share_separated(leads) <= 2 * LEVEL  # Both the answers and the times are tested.


@pytest.mark.parametrize(("factor", "least", "most"), [(1, 0, LEVEL), (12, 0.99, 1)])
def test_seeds_with_heavy_tails_tell_only_real_differences(factor, least, most):
    rng = random.Random(factor)

    def times(scale):
        return [scale * rng.lognormvariate(-7, 1.5) for _ in range(25)]

    leads = [lead_in(seeded({"a": times(1), "b": times(factor)})) for _ in range(TRIALS)]
    assert least <= share_separated(leads) <= most


@pytest.mark.parametrize(("extra", "least", "most"), [(0, 0, 1.5 * LEVEL), (20, 0.99, 1)])
def test_the_cost_of_boards_tells_only_real_differences(extra, least, most):
    rng = random.Random(extra)

    def boards(model, mean):
        return [best(model, n, "timeout", round(rng.gauss(mean, 5))) for n in range(8, 18)]

    leads = [lead_in(boards("a", 100) + boards("b", 100 + extra)) for _ in range(TRIALS)]
    assert least <= share_separated(leads) <= most

"""One deduction at a time: each is true, follows from its sentence, and is the simplest."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings

from queenslab import (
    Puzzle,
    generate,
    generate_many,
    hint,
    next_deduction,
    parse_puzzle,
    walkthrough,
)
from queenslab.core.answers import Outcome
from queenslab.hints import budget
from queenslab.runners.isolation.events import Ending
from support.browser import open_page
from support.oracle import completions, plain_search, region_solutions
from support.player import LEVELS, level_of, simplest
from support.product import REGION_LEVELS, cli, cli_json
from support.puzzle_rules import Reader
from support.strategies import puzzles, variants


def assert_steps_hold(puzzle, boards, is_simplest_checked=True):
    way, reader = walkthrough(puzzle), Reader(puzzle)
    assert way.complete and way.unique == (len(boards) == 1)
    assert parse_puzzle(way.to_text()) == parse_puzzle(json.dumps(way.to_json())) == puzzle
    if len(boards) == 1:
        assert way.difficulty == level_of(puzzle, [step.technique for step in way.steps])
    else:
        assert way.difficulty is way.score is None
    for step in way.steps:
        before = reader.left
        has_argument = step.technique not in ("search", "choice")
        if is_simplest_checked and not puzzle.exactly_one:
            is_beyond = step.technique in ("cases", "search", "choice")
            assert simplest(reader.rules, before)[0] == (None if is_beyond else step.technique)
        if has_argument:
            assert reader.follow(step.text) == step.places
        else:
            reader.place(step.places)
        if step.technique == "choice":
            assert not set.intersection(*(set(enumerate(x)) for x in boards)) & before
            boards = [board for board in boards if step.places in enumerate(board)]
        assert set(step.closes) == before - reader.left - {step.places}
        assert step.focus and set(step.focus) <= before and (step.places or step.closes)
        for board in boards:
            assert set(step.closes).isdisjoint(enumerate(board))
            assert step.places is None or step.places in enumerate(board)
    assert [way.solution] == (boards or [None])
    assert not boards or reader.queens == set(enumerate(way.solution))
    return way


@pytest.fixture(scope="module")
def levels():
    if not REGION_LEVELS.is_file():
        pytest.skip("the public levels are not in ../shared/data/regions")
    rows = map(json.loads, REGION_LEVELS.read_text("utf-8").splitlines())
    return {x["level"]: (Puzzle(x["n"], regions=x["regions"]), x["solutions"]) for x in rows}


@pytest.mark.slow
def test_every_public_level_with_one_solution_needs_no_trial_and_no_long_step(levels):
    unique = [puzzle for puzzle, solutions in levels.values() if solutions == 1]
    assert len(unique) == 70
    for puzzle in unique:
        for step in assert_steps_hold(puzzle, region_solutions(puzzle), False).steps:
            assert step.technique in ("last-square", "confined", "attacks-all", "set")
            assert len(step.text.split()) <= 50


@pytest.mark.slow
def test_every_step_of_every_public_level_is_true_and_the_simplest(levels):
    for puzzle, solutions in levels.values():
        boards = region_solutions(puzzle)
        assert len(boards) == solutions
        assert_steps_hold(puzzle, boards, is_simplest_checked=solutions == 1)


def test_level_99_is_opened_by_three_columns_that_hold_three_regions(levels):
    first_set = next(x for x in walkthrough(levels[99][0]).steps if x.technique == "set")
    assert first_set.text.startswith("columns a to c hold only regions A, C and D")


@settings(max_examples=60)
@given(puzzles() | variants())
def test_any_small_puzzle(puzzle):
    assert_steps_hold(puzzle, completions(puzzle))


@pytest.mark.slow
def test_new_puzzles_of_every_rule_use_every_technique():
    made = [
        *generate_many(7, 4, kind="regions", difficulty=["easy", "medium", "hard", "expert"]),
        *generate_many(10, 2, difficulty=["hard", "expert"]),
        generate(11, rules="toroidal"),
        generate(11, rules="superqueens"),
    ]
    used = set()
    for each in made:
        search = region_solutions if each.puzzle.regions else plain_search
        way = assert_steps_hold(each.puzzle, search(each.puzzle))
        found = hint(each.puzzle)
        assert (way.difficulty, way.score) == (each.difficulty, each.score)
        assert (found.difficulty, found.score) == (each.difficulty, each.score)
        used |= {step.technique for step in way.steps}
    assert used >= set(LEVELS) - {"search"}


def test_groups_that_need_a_queen_make_sets_too():
    groups = [
        [(row, column) for row in (0, 1) for column in columns] for columns in ((0, 3), (4, 7))
    ]
    puzzle = Puzzle(8, exactly_one=groups)
    step = assert_steps_hold(puzzle, completions(puzzle)).steps
    assert any(x.text.startswith("the queens of groups 1 and 2 must be in rows 7") for x in step)


@pytest.fixture(scope="module")
def hard():
    return generate(7, kind="regions", difficulty="hard")


def test_hints_that_build_on_the_crosses_are_the_steps(hard):
    moves, crosses = [], []
    for step in walkthrough(hard.puzzle).steps:
        found = next_deduction(hard.puzzle, moves=moves, crosses=crosses)
        assert replace(found.step, inferences=()) == replace(step, inferences=())
        assert (found.reason, found.square) == (step.text, step.places)
        assert parse_puzzle(found.to_text()) == hard.puzzle
        moves += [step.places] if step.places else []
        crosses += found.dead
    assert next_deduction(hard.puzzle, moves=moves).reason == "the board is already complete"


def test_a_wrong_cross_is_pointed_out_among_right_ones(hard):
    first, second, *_ = answer = list(enumerate(hard.solution))
    right = [(r, c) for r in range(7) for c in range(4) if (r, c) not in answer]
    for moves in [], [first], [second]:
        found = next_deduction(hard.puzzle, moves=moves, crosses=[second, *right])
        assert (found.wrong_crosses, found.remove, found.step) == ((second,), (), None)
        assert parse_puzzle(found.to_text()) == hard.puzzle
    way = walkthrough(hard.puzzle, crosses=[first, second])
    assert (way.steps, way.obstacle.wrong_crosses) == ((), (first, second))
    assert "Wrongly crossed out" in way.to_html()


def test_of_crosses_that_are_wrong_only_together_the_latest_is_blamed():
    assert next_deduction(4, crosses="b4").step
    assert next_deduction(4, crosses="b4 c4").wrong_crosses == ((0, 2),)
    assert next_deduction(4, crosses="c4 b4").wrong_crosses == ((0, 1),)
    assert next_deduction(4, moves="b4", crosses="d3").wrong_crosses == ((1, 3),)
    assert next_deduction(3, crosses="a1").wrong_crosses == ()


def test_the_reason_for_a_wrong_move_builds_on_the_true_marks(hard):
    moves, crosses = [], []
    for step in walkthrough(hard.puzzle).steps:
        if step.places:
            moves.append(step.places)
            continue
        wrong = step.closes[0]
        found = next_deduction(hard.puzzle, moves=[*moves, wrong], crosses=crosses)
        assert (found.remove, found.wrong_crosses) == ((wrong,), ())
        Reader(hard.puzzle.adding([*moves, wrong], crosses)).follow(found.reason)
        assert len(found.inferences) <= 3
        crosses += step.closes


def test_the_score_is_the_same_for_a_turned_board(hard):
    turned = Puzzle(7, regions=list(zip(*hard.puzzle.regions[::-1], strict=True)))
    assert hint(turned).score == hard.score and 3 < hard.score < 4


def test_a_time_limit_keeps_the_steps_that_were_found(hard, monkeypatch):
    every_step, stream = walkthrough(hard.puzzle).steps, budget.stream

    def out_of_time_at_the_third_step(*call, **options):
        for event in stream(*call, **options):
            if event == every_step[2]:
                break
            yield event
        yield Ending(Outcome.TIMEOUT, reason="passed the time limit")

    monkeypatch.setattr(budget, "stream", out_of_time_at_the_third_step)
    way = walkthrough(hard.puzzle)
    assert (way.steps, way.solution) == (every_step[:2], None)
    assert way.stopped == "passed the time limit"


def test_a_time_limit_claims_no_solution():
    way = walkthrough(200, time_limit=0.05)
    assert not way.complete and way.solution is way.difficulty is None
    assert not next_deduction(200, time_limit=0.05).complete


def test_the_commands(hard):
    level = json.dumps(hard.puzzle.to_json())
    way = cli_json("hint", "-", "--steps", stdin=level)
    assert way["difficulty"] == cli_json("hint", "-", stdin=level)["difficulty"] == "hard"
    first, second, *_ = way["steps"]
    assert cli_json("hint", "-", "--deduction", stdin=level)["step"] == first
    crosses = " ".join(f"({row},{column})" for row, column in first["closes"])
    found = cli_json("hint", "-", "--crosses", crosses, "--base", 0, stdin=level)
    assert found["reason"] == second["text"]
    assert parse_puzzle(cli("hint", "-", stdin=level).stdout) == hard.puzzle


@pytest.mark.slow
def test_the_page_has_a_board_for_each_step_and_keeps_labels_as_text(hard, tmp_path):
    regions = [[f"<b>{label}" for label in row] for row in hard.puzzle.regions]
    puzzle = Puzzle(7, regions=regions)
    done = cli(
        "hint", "-", "--steps", "--output", tmp_path / "s.html", stdin=json.dumps(puzzle.to_json())
    )
    assert done.returncode == 0
    with open_page(tmp_path / "s.html") as page:
        steps = walkthrough(puzzle).steps
        assert page.locator("figure svg").count() == len(steps)
        assert page.locator(".clause").all_text_contents() == [f"{step.text}." for step in steps]

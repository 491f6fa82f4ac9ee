"""What every model in the registry must do, with each of its options."""

import ast
import json
from collections import Counter
from importlib import import_module

import pytest
from hypothesis import given, settings

import queenslab
from queenslab.checking import published
from queenslab.core.answers import Task
from queenslab.core.puzzle import Puzzle
from queenslab.errors import UnsupportedError
from queenslab.runners.catalogue import list_models
from queenslab.runners.loading.driver import Found
from queenslab.runners.loading.spec import MODELS, parse_spec
from support.jobs import ask, events_of, listed
from support.oracle import all_solutions, completions, fits, images
from support.product import ROOT
from support.programs import require_model
from support.strategies import puzzles, variants

VARIANTS = [
    f"{info.name}:{option}={value}"
    for info in list_models()
    for option, values in info.options.items()
    for value in values[1:]
] + [
    "sat:command=cadical",
    "cpsat:tuning=stock:cp_model_presolve=false:search_branching=FIXED_SEARCH",
]
SLOW_TO_COUNT = ("mip", "smt")
ENUMERATING = [info.name for info in list_models() if Task.LIST in info.tasks]
CASES = [json.loads(line) for line in (ROOT / "tests/cases/puzzles.jsonl").read_text().splitlines()]


RANDOMLY_TESTED = *MODELS, "cpsat:formulation=boolean", "sat:encoding=bitwise"


IMPATIENT = {
    "hillclimb": "hillclimb",
    "hillclimb:move=first": "hillclimb:move=first",
    "annealing": "annealing:steps=300",
    "genetic": "genetic:population=10:generations=20",
    "repair": "repair:restarts=3",
}
"""These may give up on a puzzle that has a solution. Here they soon do, to keep the tests quick."""


def slow(model):
    return pytest.param(model, marks=pytest.mark.slow)


def slow_if_a_program(model):
    """These start a process, or a solver, for every question."""
    family = model.partition(":")[0]
    return slow(model) if family in ("minizinc", *SLOW_TO_COUNT) else model


@pytest.fixture(autouse=True)
def installed(request):
    if model := getattr(request.node, "callspec", None) and request.node.callspec.params.get(
        "model"
    ):
        require_model(model)


def assert_all_tasks(puzzle, model, expected, **options):
    may_miss, model = model in IMPATIENT, IMPATIENT.get(model, model)
    spec = parse_spec(model)
    for task in (task for task in Task if task is not Task.BEST):
        if spec.refusal(puzzle, task):
            with pytest.raises(UnsupportedError):
                ask(puzzle, task, model)
            continue
        answer, events = events_of(puzzle, task, model, **options)
        if answer.status == "unknown":
            assert not spec.info.complete
            assert may_miss or not expected
            continue
        assert answer.status == ("solved" if expected else "impossible")
        if task is Task.SOLVE:
            assert answer.solution in (expected or [None])
        elif task is Task.FIRST:
            assert answer.solution == min(expected, default=None)
        else:
            assert answer.count == len(expected)
        if task is Task.LIST:
            boards = [event.board for event in events if isinstance(event, Found)]
            assert (boards if spec.info.lexicographic else sorted(boards)) == expected


@pytest.mark.parametrize("model", [*MODELS, *VARIANTS])
def test_the_smallest_empty_boards(model):
    for n in range(1, 5):
        assert_all_tasks(Puzzle(n), model, all_solutions(n))


@pytest.mark.parametrize("model", [*map(slow_if_a_program, [*MODELS, *VARIANTS])])
def test_empty_boards(model):
    for n in range(5, 9 if model in MODELS else 7):
        assert_all_tasks(Puzzle(n), model, all_solutions(n))


@pytest.mark.parametrize("model", [*MODELS, *map(slow, VARIANTS)])
@pytest.mark.slow
def test_puzzles_aimed_at_known_faults(model):
    for case in CASES:
        puzzle = Puzzle.from_json(case["puzzle"])
        expected = completions(puzzle)
        assert (len(expected), list(min(expected, default=[]))) == (
            case["count"],
            case["first"] or [],
        )
        assert_all_tasks(puzzle, model, expected)


@pytest.mark.parametrize("model", [*map(slow_if_a_program, RANDOMLY_TESTED)])
@settings(max_examples=30)
@given(puzzle=puzzles())
def test_random_puzzles(model, puzzle):
    assert_all_tasks(puzzle, model, completions(puzzle))


@pytest.mark.parametrize("model", [*map(slow_if_a_program, MODELS), slow("sat:command=cadical")])
@settings(max_examples=40)
@given(puzzle=variants())
def test_other_rules_are_kept_or_refused(model, puzzle):
    assert_all_tasks(puzzle, model, completions(puzzle), seed=puzzle.n % 2)


@pytest.mark.parametrize("model", [x for x in ENUMERATING if "regions" in MODELS[x].info.rules])
@pytest.mark.slow
def test_published_counts_under_other_rules(model):
    for rules, n, total in ("toroidal", 7, 28), ("toroidal", 8, 0), ("superqueens", 10, 4):
        assert ask(Puzzle(n, rules=rules), "count", model).count == total  # A051906, A051223


@pytest.mark.parametrize("model", [*ENUMERATING, "cpsat:formulation=dual", "sat:command=cadical"])
@pytest.mark.slow
def test_a_seed_changes_no_answer(model):
    for seed, puzzle in enumerate(
        [Puzzle(6), Puzzle(8, [(2, 5)], [(0, 3)], [9]), Puzzle(6, [(0, 0)])], 1
    ):
        assert_all_tasks(puzzle, model, completions(puzzle), seed=seed)


@pytest.mark.parametrize(
    "model", ["cpsat", "csp", "sat", "mip", "exactcover", "asp", "smt", "minizinc"]
)
def test_a_seed_varies_the_search_and_repeats_it(model):
    boards = [ask(Puzzle(10), "solve", model, seed=seed).solution for seed in (1, 1, 2, 3, 99)]
    assert boards[0] == boards[1] and len(set(boards)) > 2


@pytest.mark.parametrize("model", [m for m in MODELS if m != "auto"])
def test_the_registry_and_the_model_agree_on_its_order(model):
    module = import_module(MODELS[model].module)
    assert getattr(module, "LEXICOGRAPHIC", False) == MODELS[model].info.lexicographic


@pytest.mark.parametrize("model", [m for m in (*MODELS, *VARIANTS) if m != "auto"])
def test_the_file_that_runs_says_that_it_has_the_rules(model):
    spec, torus = parse_spec(model), Puzzle(5, rules="toroidal", weights=[range(5)] * 5)
    for task in Task:
        if not spec.refusal(torus, task):
            said = import_module(spec.for_job(torus, task).module).SUPPORTED_RULES
            assert said == "any" or ("toroidal" in said and set(said) <= set(spec.info.rules))


def test_models_take_only_the_contract_from_the_public_names():
    """lint-imports cannot see through `from queenslab import`, which could bring the checker."""
    taken = {
        name.name
        for path in (ROOT / "models").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.ImportFrom) and node.module == "queenslab"
        for name in node.names
    }
    assert "Reduced" in taken and taken <= queenslab._CONTRACT.keys() <= set(queenslab.__all__)


@pytest.mark.parametrize("model", ENUMERATING)
@pytest.mark.slow
def test_published_counts_for_nine_and_ten(model):
    for n in (9,) if model in SLOW_TO_COUNT else (9, 10):
        assert ask(Puzzle(n), "count", model).count == published.SOLUTIONS[n]


@pytest.mark.parametrize("model", ENUMERATING)
def test_a_limited_list_is_not_a_count(model):
    answer, events = events_of(Puzzle(8), "list", model, max_boards=5)
    assert (answer.status, answer.count) == ("solved", None)
    assert sum(isinstance(event, Found) for event in events) == 5


@pytest.mark.parametrize("model", [*map(slow_if_a_program, ENUMERATING)])
def test_threads_lose_no_solution(model):
    assert sorted(listed(Puzzle(8), model, threads=4)) == all_solutions(8)


SYMMETRIC = [
    (Puzzle(1), 8),
    (Puzzle(5), 8),
    (Puzzle(8), 8),
    (Puzzle(5, [(2, 2)]), 8),
    (Puzzle(9, [(4, 4)]), 8),
    (Puzzle(8, blocks=[(0, 0), (0, 7), (7, 0), (7, 7)]), 8),
    (Puzzle(5, blocks=[(0, 1), (1, 4), (4, 3), (3, 0)]), 4),
    (Puzzle(8, differences=[0]), 4),
    (Puzzle(8, [(0, 2), (7, 5)]), 2),
    (Puzzle(8, [(0, 0)]), 2),
    (Puzzle(8, [(1, 2)]), 1),
]


@pytest.mark.parametrize("model", ["backtrack", "sat", "bitmask", "lookahead", "auto"])
@pytest.mark.parametrize(("puzzle", "symmetries"), SYMMETRIC)
def test_classes_use_only_the_symmetries_that_the_puzzle_keeps(model, puzzle, symmetries):
    solutions = completions(puzzle)
    kept = kept_by_brute_force(puzzle)
    assert len(kept) == symmetries
    classes = {frozenset(images(board)[index] for index in kept) for board in solutions}
    assert all(fits(puzzle, board) for each in classes for board in each)

    assert ask(puzzle, "count", model, fundamental=True).classes == Counter(map(len, classes))
    _, events = events_of(puzzle, "list", model, fundamental=True)
    found = sorted(event for event in events if isinstance(event, Found))
    assert found == sorted((min(each), len(each)) for each in classes)


def kept_by_brute_force(puzzle):
    """Which of `images` leave the queens and the closed squares where they are."""
    n = puzzle.n
    grid = [
        [
            ((r, c) in puzzle.queens, (r, c) in puzzle.blocks, r - c in puzzle.differences)
            for c in range(n)
        ]
        for r in range(n)
    ]
    moved = []
    for image in grid, [row[::-1] for row in grid]:
        for _ in range(4):
            image = [list(row) for row in zip(*image[::-1], strict=True)]
            moved.append(image)
    return [index for index, image in enumerate(moved) if image == grid]

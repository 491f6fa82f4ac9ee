"""The textbook's searches as models: their files, their options, and what they find."""

import json
import subprocess
import sys
from importlib import import_module
from inspect import signature
from itertools import combinations, pairwise, product
from pathlib import Path
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import queenslab
from queenslab import InputError, Puzzle, Reduced, Settings
from queenslab.models.textbook import annealing, hillclimb
from queenslab.runners.loading.spec import canonical_name, expanded, parse_spec
from support.jobs import ask, listed
from support.oracle import all_solutions, completions
from support.product import ROOT, cli
from support.strategies import puzzles, variants

TREE_SEARCHES = [f"backtrack:strategy={name}" for name in ("plain", "forward", "smallest", "arc")]
LOCAL_SEARCHES = ["hillclimb", "hillclimb:move=first", "annealing", "genetic", "repair"]
ORDERS = "left", "middle", "least"
PERSISTENT = [
    "hillclimb:sideways=10:restarts=500",
    "hillclimb:move=first:sideways=10:restarts=500",
    "annealing:temperature=0.6:cooling=1",
    "genetic:population=10:generations=5000:mutation=1",
    "repair:restarts=500",
]
STRIPES = ["AABBB", "AABBC", "DDBCC", "DDEEC", "DEEEC"]
UNDER_EACH_RULE = [
    Puzzle(7, [(3, 3)], [(0, 2)], [1], [-4]),
    Puzzle(7, [(0, 0)], rules="toroidal"),
    Puzzle(10, [(0, 2), (1, 5), (2, 8), (3, 0), (4, 3)], rules="superqueens"),
    Puzzle(5, regions=STRIPES),
    Puzzle(5, exactly_one=[[(0, 0)], [(1, 1), (1, 3), (2, 2)]], at_most_one=[[(3, 1), (4, 3)]]),
]


def file_of(model):
    return Path(import_module(parse_spec(model).module).__file__).resolve()


def test_every_file_is_a_model_that_fits_a_slide(command):
    files = {file_of(model): model for model in TREE_SEARCHES + LOCAL_SEARCHES}
    assert set(files) == set((ROOT / "models/textbook").resolve().glob("[a-z]*.py"))
    for file, model in files.items():
        source = file.read_text("utf-8")
        assert len(source.splitlines()) <= 50
        assert command("models", model)[1] == source


@pytest.mark.parametrize("model", TREE_SEARCHES + LOCAL_SEARCHES)
@pytest.mark.slow
def test_run_alone_it_prints_a_solution(model):
    printed = subprocess.check_output([sys.executable, file_of(model)], text=True)
    assert "a complete solution" in cli("check", "-", stdin=printed).stdout


def test_run_alone_it_says_that_it_gave_up(capsys):
    queenslab.print_solution(hillclimb.build, hillclimb.search, Puzzle(3))
    assert capsys.readouterr().out == "Unknown: gave up after 1 start.\n"


@pytest.mark.parametrize("model", TREE_SEARCHES + LOCAL_SEARCHES)
@pytest.mark.slow
def test_a_copy_races_as_the_original_does_and_passes_its_grading(model, tmp_path):
    (mine := tmp_path / "mine.py").write_text(queenslab.model_source(model).source)
    is_local = model in LOCAL_SEARCHES
    option = "" if is_local else ":values=least"
    both = [model + option, f"{mine}{option}"]
    original, copy = queenslab.compare(UNDER_EACH_RULE[3], models=both, seed=2).runs
    assert (copy.status, copy.solution) == (original.status, original.solution)
    assert copy.effort == original.effort != {}
    if is_local:
        option = ":restarts=200" if "hillclimb" in model else ""
        assert queenslab.grade(f"{mine}{option}", task="solve", empty=True, sizes=[5, 8]).passed
    else:
        assert queenslab.grade(mine, task="first", sizes=[1, 3, 6]).passed


def test_a_copy_of_a_local_search_claims_no_count(tmp_path):
    (mine := tmp_path / "mine.py").write_text(queenslab.model_source("repair").source)
    answer = queenslab.count(6, model=str(mine))
    assert (answer.status, answer.count) == ("unknown", None)


@pytest.mark.parametrize("model", TREE_SEARCHES)
@settings(max_examples=30)
@given(puzzle=puzzles(max_n=7) | variants(), values=st.sampled_from(ORDERS))
def test_a_tree_search_finds_every_solution_under_any_rules(model, puzzle, values):
    model, expected = f"{model}:values={values}", completions(puzzle)
    assert sorted(listed(puzzle, model)) == expected
    assert ask(puzzle, "first", model).solution == min(expected, default=None)


@pytest.mark.parametrize("model", PERSISTENT)
@pytest.mark.parametrize("puzzle", UNDER_EACH_RULE, ids=Puzzle.describe)
def test_a_local_search_solves_under_each_rule(model, puzzle):
    solution = ask(puzzle, "solve", model, seed=1).solution
    if puzzle.n < 10:
        assert solution in completions(puzzle)
    else:  # Too many to permute. OEIS A051223 has four boards, and this is one.
        assert solution == (2, 5, 8, 0, 3, 6, 9, 1, 4, 7)


@pytest.mark.parametrize(
    ("model", "effort"),
    [
        ("hillclimb:restarts=4", {"restarts": 4}),
        ("hillclimb:move=first:sideways=3", {"restarts": 0}),
        ("annealing:steps=70:cooling=0", {"steps": 70, "evaluations": 70}),
        ("genetic:population=6:generations=9", {"generations": 9, "evaluations": 60}),
        ("repair:restarts=2", {"restarts": 2}),
    ],
)
def test_with_no_solution_a_local_search_gives_up_and_keeps_its_effort(model, effort):
    no_queen_can_move = Puzzle(2, blocks=[(0, 1), (1, 0)])
    lacks_only_a_group = Puzzle(4, exactly_one=[[(0, 0)]])
    for puzzle in no_queen_can_move, lacks_only_a_group, Puzzle(3), Puzzle(6, rules="toroidal"):
        answer = ask(puzzle, "solve", model)
        assert (answer.status, answer.outcome) == ("unknown", "finished")
    assert effort.items() <= answer.effort.items()


@pytest.mark.parametrize("model", LOCAL_SEARCHES)
def test_a_seed_repeats_a_local_search_in_any_process(model):
    def outcome(answer):
        return answer.solution, dict(answer.effort)

    here = [outcome(ask(Puzzle(7), "solve", model, seed=seed)) for seed in (1, 2, 3, 4)]
    assert outcome(queenslab.solve(7, model=model, seed=1)) == here[0]
    assert any(each != here[0] for each in here)


def runs_on_eight_queens(model, runs):
    answers = [ask(Puzzle(8), "solve", model, seed=seed) for seed in range(runs)]
    solved = [each for each in answers if each.status == "solved"]
    assert {each.solution for each in solved} <= set(all_solutions(8))
    return solved, [each for each in answers if each.status == "unknown"]


@pytest.mark.slow
def test_steepest_ascent_has_russell_and_norvigs_figures():
    """They give 14% solved, in 4 steps on average and in 3 when stuck, and 94% with sideways moves.

    Each margin on a rate is about three standard errors.
    """
    solved, stuck = runs_on_eight_queens("hillclimb", 1200)
    assert len(solved) / 1200 == pytest.approx(0.14, abs=0.03)
    assert [round(mean(x.effort["steps"] for x in each)) for each in (solved, stuck)] == [4, 3]
    solved, _ = runs_on_eight_queens("hillclimb:sideways=100", 400)
    assert len(solved) / 400 == pytest.approx(0.94, abs=0.035)


def attacking_pairs(board):
    return sum(
        abs(board[a] - board[b]) in (0, b - a) for a, b in combinations(range(len(board)), 2)
    )


def climb_of(model, seed):
    """The attacking pairs before each move, after it, and after the best one that there was."""
    board = [0] * 6
    for step in queenslab.trace(6, model, seed=seed).steps:
        if step.action in ("move", "dead_end"):
            others = ((r, c) for r, c in product(range(6), repeat=2) if c != board[r])
            best = min(attacking_pairs([*board[:r], c, *board[r + 1 :]]) for r, c in others)
            yield step.action, attacking_pairs(board), step.conflicts, best
        if step.action in ("place", "move"):
            board[step.row] = step.column


@pytest.mark.parametrize("move", ["steepest", "first"])
@pytest.mark.parametrize("sideways", [0, 2])
def test_a_climb_makes_the_moves_that_its_options_say(move, sideways):
    passed_over_a_better_move, longest_level_run = False, 0
    for seed in range(25):
        level_moves = 0
        model = f"hillclimb:move={move}:sideways={sideways}"
        for action, before, after, best in climb_of(model, seed):
            if action == "dead_end":
                assert best > before or (best == before and level_moves == sideways)
                continue
            assert after <= before
            level_moves = level_moves + 1 if after == before else 0
            longest_level_run = max(longest_level_run, level_moves)
            passed_over_a_better_move |= best < after
    assert (longest_level_run, passed_over_a_better_move) == (sideways, move == "first")


def test_annealing_goes_uphill_only_while_it_is_warm():
    def rises(options):
        steps = queenslab.trace(10, f"annealing:steps=300:{options}").steps[9:]
        pairs = enumerate(pairwise(step.conflicts for step in steps))
        return [at for at, (before, after) in pairs if after > before]

    assert rises("temperature=0") == []
    assert max(rises("temperature=9:cooling=0.9")) < 60 < max(rises("temperature=9:cooling=1"))
    assert annealing.acceptance(2, 2.0) == pytest.approx(0.3679, abs=1e-4)  # 1/e


def test_the_fittest_board_never_gets_worse():
    conflicts = [step.conflicts for step in queenslab.trace(12, "genetic:generations=30").steps]
    assert conflicts == sorted(conflicts, reverse=True) and conflicts[-1] < conflicts[0]


@pytest.mark.parametrize("model", LOCAL_SEARCHES)
def test_the_registry_states_the_files_own_defaults(model):
    spec = parse_spec(model)
    _, *options = signature(import_module(spec.module).build).parameters.values()
    stated = {name: repr(number.default) for name, number in spec.info.numbers.items()}
    assert stated == {each.name: repr(each.default) for each in options}


def test_models_lists_the_options_with_their_defaults(command):
    lines = [line.split()[:2] for line in command("models")[1].splitlines()]
    for row in ["backtrack:strategy", "plain,"], ["annealing:cooling", "0.999"]:
        assert row in lines
    models = {each["name"]: each for each in json.loads(command("models", "--json")[1])["models"]}
    assert models["backtrack"]["options"]["values"] == list(ORDERS)
    assert models["genetic"]["numbers"]["population"]["default"] == 100


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("hillclimb:sideways=-1", "sideways must be a whole number from 0"),
        ("hillclimb:restarts=1.5", "restarts must be a whole number"),
        ("hillclimb:restarts", "restarts must be a whole number"),
        (f"hillclimb:restarts={'9' * 5000}", "restarts must be a whole number"),
        ("hillclimb:sidways=1", "choose from move, sideways, restarts"),
        ("annealing:cooling=1.01", "cooling must be a number from 0 to 1,"),
        ("annealing:temperature=nan", "temperature must be a number"),
        ("annealing:temperature=inf", "temperature must be a number"),
        ("genetic:population=1", "population must be a whole number from 2"),
        ("backtrack:strategy=minconflicts", "choose from plain, forward, smallest, arc"),
        ("backtrack:values=right", "choose from left, middle, least"),
        ("backtrack:strategy=arc:formulation=lines", "choose from strategy, values"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_option_is_refused_before_a_run(model, words):
    with pytest.raises(InputError, match=words):
        parse_spec(model)


def test_which_names_are_one_model():
    one_model_each = [
        ["backtrack", "backtrack:formulation=sets"],
        [
            "backtrack:strategy=plain",
            "backtrack:values=left",
            "backtrack:values=left:strategy=plain",
        ],
        ["backtrack:values=least", "backtrack:strategy=plain:values=least"],
        ["backtrack:strategy=arc", "backtrack:strategy=arc:values=left"],
        ["hillclimb", "hillclimb:move=steepest:sideways=0"],
        ["hillclimb:sideways=1"],
    ]
    names = [{canonical_name(name) for name in same} for same in one_model_each]
    assert all(len(each) == 1 for each in names) and len(set.union(*names)) == len(names)


def test_all_means_the_complete_models():
    everyone = set(expanded(["all"]))
    assert everyone >= {"backtrack", "cpsat", "csp", "sat", "bitmask"}
    assert everyone.isdisjoint(LOCAL_SEARCHES)


def test_with_no_observer_no_step_is_made(monkeypatch):
    monkeypatch.setattr(queenslab.Step, "__init__", None)
    for model in TREE_SEARCHES + PERSISTENT:
        spec = parse_spec(model)
        module = import_module(spec.module)
        built = module.build(Reduced(Puzzle(6)), **spec.keywords)
        assert module.search(built, lambda board: False, Settings())

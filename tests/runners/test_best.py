"""The task best, from the models to the reports."""

import csv
import json
import re
import subprocess
import sys
from dataclasses import replace
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import queenslab
from queenslab import InputError, Puzzle, UnsupportedError, WrongAnswerError
from queenslab.core.families import random_weights
from queenslab.notations import read_weights
from queenslab.runners.loading.spec import MODELS, parse_spec
from queenslab.runners.tasks.job import Bounded
from support.jobs import ask, events_of
from support.oracle import completions, plain_search
from support.product import cli, cli_json
from support.programs import require_model, require_program
from support.strategies import puzzles, variants
from support.student_models import SETS, wrapped

OPTIMIZERS = [name for name, model in MODELS.items() if "best" in model.info.tasks]
OTHERS = "cpsat:formulation=integer", "csp:solver=optimized", "mip:solver=highs", "mip:solver=cbc"
KINDS_OF_WEIGHT = [
    st.integers(1, 9),
    st.integers(0, 1),
    st.just(0),
    st.integers(-100, 100),
    st.integers(-(10**9), 10**9),
    st.sampled_from([0, 1, 2, 10**9, 10**9 - 1, -(10**9)]),
    st.sampled_from([0, 1, 2, 10**6, 10**6 - 1]),
]
WEIGHTED = replace(random_weights(7, 1), queens=((0, 2),))


@st.composite
def weighted(draw, boards):
    puzzle, kind = draw(boards), draw(st.sampled_from(KINDS_OF_WEIGHT))
    rows = st.lists(kind, min_size=puzzle.n, max_size=puzzle.n)
    return replace(puzzle, weights=draw(st.lists(rows, min_size=puzzle.n, max_size=puzzle.n)))


def costs(puzzle, boards=completions):
    return {b: sum(puzzle.weights[r][c] for r, c in enumerate(b)) for b in boards(puzzle)}


def assert_optimal(puzzle, model, maximize=False, boards=completions, **options):
    known = costs(puzzle, boards)
    answer, events = events_of(puzzle, "best", model, maximize=maximize, **options)
    assert answer.status == ("solved" if known else "impossible")
    if known:
        best = (max if maximize else min)(known.values())
        assert (known[answer.solution], answer.cost, answer.bound) == (best, best, best)
        bounds = [event.bound for event in events if isinstance(event, Bounded)]
        assert all(bound >= best if maximize else bound <= best for bound in bounds)


@pytest.mark.parametrize(
    "model",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name.split(":")[0] in ("minizinc", "smt")))
        for name in (*OPTIMIZERS, *OTHERS)
    ],
)
@settings(max_examples=30)
@given(puzzle=weighted(puzzles(7) | variants()), maximize=st.booleans())
def test_every_family_agrees_with_brute_force(model, puzzle, maximize):
    require_model(model)
    if not parse_spec(model).refusal(puzzle, queenslab.Task.BEST):
        assert_optimal(puzzle, model, maximize, seed=puzzle.n % 2)


@settings(max_examples=150)
@given(puzzle=weighted(puzzles(8)), maximize=st.booleans())
def test_prices_with_ties_zeros_and_huge_weights(puzzle, maximize):
    assert_optimal(puzzle, "prices", maximize)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow_after(4)
def test_prices_on_boards_that_take_several_limits_and_threads(seed, threads, monkeypatch):
    monkeypatch.setattr("queenslab.models.tuned.prices.model._SLICE", 3)
    monkeypatch.setattr("queenslab.models.tuned.prices.model._NEIGHBOURHOOD_NODES", 4)
    rows = random_weights(10, seed).weights
    weights = [[each ** (1 + 4 * (seed % 3)) for each in row] for row in rows]
    empty = plain_search(Puzzle(10))
    assert_optimal(Puzzle(10, weights=weights), "prices", boards=lambda _: empty, threads=threads)


@pytest.mark.slow
def test_prices_agrees_with_cpsat_past_brute_force():
    for seed in range(4):
        puzzle = random_weights(18, seed).adding([(seed, 5)], [(9, 9)])
        assert ask(puzzle, "best", "prices", threads=2).cost == ask(puzzle, "best", "cpsat").cost


@pytest.mark.slow
def test_under_a_limit_there_is_a_board_and_a_bound_but_no_optimum():
    puzzle = random_weights(24, 1)
    flags = "best", "-", "--model", "backtrack", "--time-limit", 1
    found = cli_json(*flags, stdin=json.dumps(puzzle.to_json()), code=3)
    assert (found["optimal"], found["status"]) == (False, "unknown")
    assert found["bound"] < found["cost"] == found["improvements"][-1][1]
    assert queenslab.check(found["solution"], puzzle).valid
    text = cli(*flags, stdin=queenslab.format_board(puzzle)).stdout
    assert "best so far" in text and "optimal" not in text


def test_a_cheaper_board_disproves_an_optimum_or_a_bound(tmp_path):
    (hasty := tmp_path / "hasty.py").write_text(
        wrapped("return next(right(n, queens), None)").replace(
            "solutions(n, queens)", "solutions(n, queens, weights)"
        )
    )
    puzzle = random_weights(6, 3)
    assert min(costs(puzzle), key=costs(puzzle).get) != completions(puzzle)[0]
    found = queenslab.compare(puzzle, "best", models=["backtrack", str(hasty)])
    assert found.verdict == "disagree" and "beats" in found.disputes[0].message
    assert "this solution costs" in queenslab.grade(hasty, task="best", sizes=[7]).to_text()
    source = queenslab.model_source("backtrack").source
    hasty.write_text(source.replace("placements = 0", "placements = 0; settings.on_bound(99)"))
    with pytest.raises(WrongAnswerError, match="its own board beats"):
        queenslab.best(puzzle, model=str(hasty))


@pytest.mark.parametrize("gap", ["absolute_gap_limit=30", "relative_gap_limit=0.5"])
@pytest.mark.parametrize("formulation", ["boolean", "integer"])
@pytest.mark.slow_after(1)
def test_a_gap_that_cpsat_is_allowed_proves_nothing(gap, formulation):
    puzzle = random_weights(10, 1)
    least = min(costs(puzzle, lambda _: plain_search(Puzzle(10))).values())
    found = queenslab.best(puzzle, model=f"cpsat:formulation={formulation}:{gap}", threads=1)
    assert (found.status, found.optimal) == ("unknown", False) and "gap" in found.reason
    assert found.bound < found.cost and found.bound <= least <= found.cost


@pytest.mark.parametrize("solver", MODELS["sat"].info.options["solver"])
def test_every_sat_solver_finds_the_optimum_or_is_refused_at_once(solver):
    model = f"sat:solver={solver}"
    for seed in range(3):
        puzzle = random_weights(7, seed)
        if solver == "kissat404":
            assert parse_spec(model).refusal(puzzle, queenslab.Task.BEST)
        else:
            assert_optimal(puzzle, model)


def test_an_integer_program_whose_bound_falls_short_proves_nothing(monkeypatch):
    from ortools.linear_solver.pywraplp import Objective

    monkeypatch.setattr(Objective, "BestBound", lambda objective: objective.Value() - 1)
    assert ask(WEIGHTED, "best", "mip").status == "unknown"


def test_an_integer_programming_solver_of_minizinc_is_allowed_no_gap(monkeypatch):
    """Debian's MiniZinc comes with none, so this stands in for the program."""
    from queenslab.models.backends import minizinc

    asked = []
    monkeypatch.setattr(minizinc, "configuration", lambda solver: {"tags": ["mip"]})
    monkeypatch.setattr(minizinc, "_run", lambda text, flags: asked.extend(flags) or [])
    queens = minizinc.Queens("", queenslab.Reduced(WEIGHTED), "highs")
    with pytest.raises(queenslab.GaveUp):
        minizinc.search(queens, lambda board: True, queenslab.Settings())
    assert asked[-2:] == ["--relGap", "0"]
    with pytest.raises(UnsupportedError, match="could round"):
        minizinc.Queens("", queenslab.Reduced(Puzzle(4, weights=[[10**7] * 4] * 4)), "highs")


@pytest.mark.parametrize(
    ("body", "command", "words"),
    [
        ("return next(right(n, queens))", "best", "claimed to be the least by"),
        ("return 7", "count", "7 solutions, as claimed by"),
        ("return [next(right(n, queens))]", "list", "1 solution, claimed to be all by"),
        ("return [max(right(n, queens))]", "first", "claimed to be the first by"),
        ("return []", "solve", "impossible, as claimed by"),
    ],
)
def test_what_no_board_shows_is_only_the_programs_claim(tmp_path, body, command, words):
    source = wrapped(body).replace("solutions(n, queens)", "solutions(n, queens, weights=())")
    (path := tmp_path / "mine.py").write_text(source)
    arguments, puzzle = (command, "-", "--model", path), json.dumps(WEIGHTED.to_json())
    done = cli(*arguments, stdin=puzzle)
    said = done.stdout + done.stderr
    assert words in said and not re.search("proved|optimal|counted|shown", said)
    assert cli_json(*arguments, stdin=puzzle)["claimed"]
    assert not ask(WEIGHTED, command, "backtrack").claimed


def test_a_model_without_an_optimizer_gets_the_task_by_listing(tmp_path):
    (path := tmp_path / "mine.py").write_text(SETS)
    assert queenslab.best(WEIGHTED, model=str(path)).cost == min(costs(WEIGHTED).values())
    assert queenslab.grade(path, task="best", sizes=[3, 5]).passed


def test_other_tasks_ignore_the_weights():
    assert ask(WEIGHTED, "count", "cpsat").count == len(completions(WEIGHTED))
    assert queenslab.verify(queenslab.certify(queenslab.first(WEIGHTED)), WEIGHTED).verified


@pytest.mark.parametrize(
    "text",
    [
        "1 2 3\n4 -5 6\n7 8 9",
        "\ufeff1,2,3\r\n4,-5,6\r\n7,8,9\r\n",
        "[[1, 2, 3], [4, -5, 6], [7, 8, 9]]",
        "array([[ 1.,  2.,\n  3.],\n [ 4., -5.,  6.],\n [ 7.,  8.,  9.]], dtype=float32)",
        "# costs\n1.0e+00 2.0e+00 3.0e+00\n4 \u22125 6\n7 8 9",
        ",0,1,2\n0,1,2,3\n1,4,-5,6\n2,7,8,9",
        "0,1,2\n1,2,3\n4,-5,6\n7,8,9",
        "   a  b  c\n3  1  2  3\n2  4 -5  6\n1  7  8  9",
        'Weights;;;\n"1";"2";"3";\n4;-5;6;\n7;8;9;\n;;;',
        "3\n1\t2\t3\n4\t-5\t6\n7\t8\t9",
        "w = [| 1, 2, 3 | 4, -5, 6 | 7, 8, 9 |];",
        '{"n": 3, "weights": [[1, 2, 3], [4, -5, 6], [7, 8, 9]]}',
        "n=3\nweights:\n1 2 3\n4 -5 6\n7 8 9",
        "Costs in week 3\nwho,mon,tue,wed\nann,1,2,3\nbob,4,-5,6\ncy,7,8,9",
    ],
)
def test_weights_as_programs_and_spreadsheets_write_them(tmp_path, text):
    (tmp_path / "w").write_bytes(text.encode())
    assert read_weights(tmp_path / "w", Puzzle(3)).weights == ((1, 2, 3), (4, -5, 6), (7, 8, 9))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1 2 3\n4 5 6", "2 rows, not 3"),
        ("1 2 3\n4 5\n7 8 9", "row 2 of 3 has 2 numbers"),
        ("1 2 3\n4 5.5 6\n7 8 9", "whole number, not 5.5"),
        ("1;2;3\n4;5,5;6\n7;8;9", "whole number"),
        ("1,2,3\n4,,6\n7,8,9", "whole number"),
        ("1 x 3\n1 2 3\n4 5 6\n7 8 9", "4 rows"),
        ("1 2 3 4\n1 5 6 7\n2 8 9 1\n3 2 2 2", "4 rows"),
        ("[[1, 2, 3], [], [7, 8, 9]]", "row 2 of 3"),
        ("1 2 3\n4 1e30 6\n7 8 9", "overflow"),
        ("1,2,3\n4,(5),6\n7,8,9", "could be 5 or -5"),
        ("```\n1,2,3\n#REF!,5,6\n7,8,9\n```", "not '#REF!'"),
        ("a,b,c\n#DIV/0!,2,3\n4,5,6\n7,8,9", "not '#DIV/0!'"),
        ("", "no weights"),
    ],
)
def test_bad_weights_are_refused_by_cause(tmp_path, text, words):
    (tmp_path / "w").write_text(text)
    with pytest.raises(InputError, match=words):
        read_weights(tmp_path / "w", Puzzle(3))


def test_an_accountants_negative_is_not_taken_for_a_positive_weight():
    with pytest.raises(InputError, match="could be 5 or -5"):
        queenslab.parse_puzzle("weights:\n1 2 3\n4 (5) 6\n7 8 9")


def test_what_cannot_be_done_is_refused():
    with pytest.raises(InputError, match="needs weights"):
        queenslab.best(8)
    with pytest.raises(UnsupportedError, match="overflow or round"):
        queenslab.best(Puzzle(4, weights=[[10**9] * 4] * 4), model="mip")


def test_the_exports_carry_the_objective(tmp_path):
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    puzzle = replace(WEIGHTED, weights=[[each - 4 for each in row] for row in WEIGHTED.weights])
    best = min(costs(puzzle).values())
    text = queenslab.export(puzzle)
    with RC2(WCNF(from_fp=StringIO(text))) as solver:
        assert solver.compute() and solver.cost + int(re.search(r"plus (-?\d+)", text)[1]) == best

    def printed(model, name, *command):
        (tmp_path / name).write_text(queenslab.export(puzzle, model=model))
        return subprocess.run([*command, tmp_path / name], capture_output=True, text=True).stdout

    assert f"Optimization : {best}\n" in printed("asp", "q.lp", sys.executable, "-m", "clingo")
    minizinc = require_program("minizinc"), "--output-objective", "--output-mode", "dzn"
    assert f"_objective = {best};" in printed("minizinc", "q.mzn", *minizinc)
    printed("mip", "q.lp", require_program("glpsol"), "--output", tmp_path / "answer", "--lp")
    assert f"cost = {best} (MINimum)" in (tmp_path / "answer").read_text()


@pytest.mark.slow
def test_a_campaign_ranks_by_proofs_and_then_by_cost(tmp_path):
    poor = wrapped("yield next(right(n, queens)); __import__('time').sleep(9)")
    (tmp_path / "poor.py").write_text(poor)
    (tmp_path / "silent.py").write_text(wrapped("__import__('time').sleep(9)"))
    table = '[[puzzles]]\nfamily = "weighted"\nsizes = 6\nseeds = [3]\n'
    (tmp_path / "s.toml").write_text(
        'models = ["silent.py", "poor.py", "sat", "backtrack"]\ntime_limit = 1\n'
        f"{table}{table}maximize = true"
    )
    assert queenslab.bench(tmp_path / "s.toml", tmp_path).verdicts["agree"] == 2
    known = costs(random_weights(6, 3)).values()
    records = [each for each in queenslab.read_records(tmp_path) if each.optimal]
    assert {each.improvements[-1][1] for each in records} == {min(known), max(known)}
    report = queenslab.report(tmp_path)
    rows = list(csv.DictReader((tmp_path / "scores.csv").read_text().splitlines()))
    assert [row["model"] for row in rows[2:4]] == ["poor.py", "silent.py"]
    assert "Cost against time" in report.markdown.read_text("utf-8")


def test_a_solution_does_not_replace_the_weights(tmp_path):
    (path := tmp_path / "w.txt").write_text(text := queenslab.format_board(WEIGHTED))
    assert cli("best", path, "--output", path).returncode == 2 and path.read_text() == text

"""Each formulation is one short file, and the file that you read is the one that runs."""

import builtins
import os
import re
import subprocess
import sys
from dataclasses import replace
from functools import cache, partial
from importlib.util import find_spec
from itertools import product
from pathlib import Path

import pytest

import queenslab
from queenslab import InputError, Puzzle, Task, UnsupportedError, WrongAnswerError
from queenslab.core.families import random_weights
from queenslab.models.registry import TEACHING_MODELS
from queenslab.runners.loading.driver import Found, Sized
from queenslab.runners.loading.spec import MODELS, parse_spec
from queenslab.runners.tasks.job import Job
from support.jobs import ask, run_here
from support.oracle import completions
from support.product import ROOT, cli
from support.programs import require_model

OTHER_FAMILIES = "mip", "asp", "smt", "minizinc", "exactcover"
FORMULATIONS = [
    f"{name}:{setting}"
    for name, model in MODELS.items()
    for setting, module in model.files.items()
    if module != model.module and ".textbook." not in module  # See test_textbook.py.
]
STRIPES = ["AABBB", "AABBC", "DDBCC", "DDEEC", "DEEEC"]
CORNERS = [(0, 0), (0, 4), (4, 0), (4, 4)]
PUZZLES = {
    "classic": [Puzzle(5), Puzzle(3), Puzzle(4, [(0, 0)]), Puzzle(6, [(0, 0)]), Puzzle(6)],
    "toroidal": [Puzzle(n, rules="toroidal") for n in (4, 5, 6)],
    "superqueens": [Puzzle(n, rules="superqueens") for n in (4, 5, 6, 7)],
    "regions": [Puzzle(5, regions=STRIPES), Puzzle(3, regions=["AAA", "BBB", "CCC"])],
    "groups": [Puzzle(5, exactly_one=[CORNERS]), Puzzle(4, exactly_one=[[(0, 0), (3, 3)]])],
}
TORUS = Puzzle(7, rules="toroidal")
# A statement that posts a constraint, in each of the libraries' ways.
CONSTRAINT = re.compile(
    r"(?m)^( *)(?:(?:model|problem|solver|program)\.[aA]dd(?!Variable)"
    r"|clauses(?:\.append| \+=)|model \+=|continue|constraint |:- ).*"
)


def slow_unless_one_of_the_four(names):
    slow = pytest.mark.slow
    return [name if name in TEACHING_MODELS else pytest.param(name, marks=slow) for name in names]


def path_of(model):
    return Path(find_spec(parse_spec(model).module).origin)


@pytest.fixture
def copy(tmp_path, monkeypatch):
    """Writes a user's file. Loading one changes the process, so that is undone afterwards."""
    for name in "meta_path", "path", "argv":
        monkeypatch.setattr(sys, name, list(getattr(sys, name)))
    monkeypatch.setattr(sys, "stdout", sys.stdout)
    monkeypatch.setattr(builtins, "display", None, raising=False)
    monkeypatch.setenv("MPLBACKEND", os.environ.get("MPLBACKEND", "agg"))

    def write(source, name="mine.py"):
        (tmp_path / name).write_text(source, "utf-8")
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize("model", [*TEACHING_MODELS, *FORMULATIONS])
def test_a_file_fits_a_slide_and_is_what_models_prints(command, model):
    source = path_of(model).read_text("utf-8")
    assert len(source.splitlines()) <= 50
    assert command("models", model)[1] == source


@pytest.mark.parametrize(
    "model", slow_unless_one_of_the_four([*TEACHING_MODELS, *FORMULATIONS, *OTHER_FAMILIES])
)
def test_run_alone_it_prints_a_solution_that_check_reads(model):
    require_model(model)
    printed = subprocess.check_output([sys.executable, path_of(model)], text=True)
    checked = cli("check", "-", stdin=printed)
    assert checked.returncode == 0 and "a complete solution" in checked.stdout


def what_it_does(puzzle, task, model):
    """Its first wrong board ends it. Otherwise all that it tells, with its verdict and effort."""
    if task is Task.BEST:
        puzzle = replace(puzzle, weights=random_weights(puzzle.n, 1).weights)
    solutions, events = completions(puzzle), []

    def listen(event):
        if isinstance(event, Found) and event.board not in solutions:
            raise WrongAnswerError
        if isinstance(event, Found | Sized):
            events.append(event)

    try:
        answer = run_here(Job(puzzle, task, model), listen)
    except UnsupportedError:
        return "refused"
    except (WrongAnswerError, ValueError, AttributeError):  # The last two: it is no whole board.
        return "wrong"
    if answer.solution is not None and answer.solution not in solutions:
        return "wrong"
    return events, answer.solution, answer.effort


def without_each_constraint(model):
    """Each constraint, with the line above it, and the model's file without it."""
    source = queenslab.model_source(model).source
    # An encoding's own clauses are only for long lines. test_encodings.py has those.
    found = list(CONSTRAINT.finditer(source, max(0, source.find("def encode"))))
    assert len(found) >= 2
    for each in found:
        before, is_python = source[: each.start()], bool(each[1])
        stub = f"{each[1]}pass" if is_python else ""
        yield before.splitlines()[-1] + each[0], before + stub + source[each.end() :]


@pytest.mark.parametrize("model", TEACHING_MODELS)
@pytest.mark.parametrize("task", Task)
def test_without_any_one_constraint_a_copy_shows_a_wrong_board(copy, model, task):
    for removed, edited in without_each_constraint(model):
        mine = copy(edited)
        assert "wrong" in (what_it_does(each, task, mine) for each in PUZZLES["classic"]), removed


@pytest.mark.parametrize(
    "model", slow_unless_one_of_the_four([*TEACHING_MODELS, *FORMULATIONS, *OTHER_FAMILIES[:-1]])
)
def test_under_each_task_and_rule_an_edit_takes_effect_or_the_job_is_refused(copy, model):
    """Some constraints are implied by the rest, so that only the size or the effort changes."""
    require_model(model)
    source = queenslab.model_source(model).source
    tasks = [Task.BEST] if model.endswith("=bound") else Task
    for task, (rules, puzzles) in product(tasks, PUZZLES.items()):
        if rules != "classic" and "SUPPORTED_RULES" not in source:
            assert what_it_does(puzzles[0], task, copy(source)) == "refused"
            continue
        unedited = cache(partial(what_it_does, task=task, model=copy(source, "unedited.py")))
        for removed, edited in without_each_constraint(model):
            is_for_groups = "has_queen, set" in removed or "due &" in removed
            if rules == "groups" or not is_for_groups:
                mine = copy(edited)
                differs = (what_it_does(each, task, mine) != unedited(each) for each in puzzles)
                assert any(differs), (removed, task, rules)


@pytest.mark.parametrize(
    ("model", "puzzle", "task", "formulation"),
    [
        ("cpsat", TORUS, "count", "boolean"),
        ("cpsat:tuning=stock", random_weights(6, 1), "best", "boolean"),
        ("csp", TORUS, "solve", "lines"),
        ("backtrack", TORUS, "first", "lines"),
        ("backtrack", random_weights(6, 1), "best", "bound"),
    ],
)
def test_the_answer_and_the_table_say_which_formulation_ran(model, puzzle, task, formulation):
    ran = f"{model}:formulation={formulation}"
    arguments, text = (task, "-", "--model", model), queenslab.format_board(puzzle)
    assert f"by {ran} in" in cli(*arguments, stdin=text).stdout
    answer = getattr(queenslab, task)(puzzle, model=model).to_json()
    assert (answer["model"], answer["answered_by"]) == (model, ran)
    comparison = queenslab.compare(puzzle, task, models=[model, ran])
    assert [run.answered_by for run in comparison.runs] == [ran, ran]
    assert f"({ran})" in comparison._repr_html_()
    assert comparison.verdict == "unconfirmed"  # One model cannot confirm itself.


def test_its_own_formulation_goes_without_saying():
    assert "answered_by" not in queenslab.count(6, model="cpsat").to_json()
    weighted = random_weights(6, 1)
    assert queenslab.best(weighted, model="cpsat:formulation=integer").answered_by is None


def test_with_a_puzzle_models_shows_the_file_that_runs_on_it():
    shown = queenslab.model_source("csp", TORUS)
    assert shown.source == (ROOT / "models/formulations/csp_lines.py").read_text("utf-8")
    assert shown.built_by == "csp:formulation=lines"


@pytest.mark.parametrize(
    ("model", "option", "task", "words"),
    [
        ("cpsat", "formulation=dual", "count", "queenslab models cpsat:formulation=dual"),
        ("cpsat", "max_presolve_iterations=0", "solve", "can call a solvable puzzle impossible"),
        ("cpsat", "tunning=stock", "solve", "did you mean tuning"),
        ("csp", "solver=minconflicts", "solve", "cannot tell giving up from impossible"),
        ("sat", "solver=kissat404", "best", "Kissat aborts"),
        ("sat:encoding=product", "encoding=ladder", "solve", "only the model that is written"),
        ("mip", "solver=cbc", "best", "overflow or round"),
        ("backtrack", "formulation=lines", "count", "models backtrack:formulation=lines"),
    ],
)
def test_a_copy_refuses_what_it_lacks_and_what_misleads_its_library(
    copy, model, option, task, words
):
    mine = f"{copy(queenslab.model_source(model).source)}:{option}"
    with pytest.raises(InputError, match=words):
        ask(Puzzle(4, weights=[[10**9] * 4] * 4), task, mine)


@pytest.mark.parametrize(
    ("model", "before", "objective", "task"),
    [
        ("cpsat", "    return Queens", "    model.minimize(queen[0])\n", "count"),
        ("cpsat", "    return Queens", "    model.minimize(queen[0])\n", "best"),
        ("mip", "    return Queens", "    program.Minimize(queen[0, 1])\n", "best"),
        ("asp", "#show", "#minimize { C : queen(0,C) }.\n", "count"),
    ],
)
def test_a_copys_own_objective_is_not_dropped_nor_cuts_a_count_short(
    copy, model, before, objective, task
):
    require_model(model)
    mine = copy(queenslab.model_source(model).source.replace(before, objective + before))
    with pytest.raises(UnsupportedError, match="has an objective"):
        ask(random_weights(6, 1), task, mine)


def test_first_does_not_hide_a_missing_constraint(tmp_path):
    (mine := tmp_path / "mine.py").write_text(queenslab.starter("sat"))
    assert queenslab.compare(6, "first", models=["sat", str(mine)]).verdict == "disagree"
    assert not queenslab.grade(mine, task="first", sizes=[6]).passed


def test_under_grade_a_copy_has_its_backend(tmp_path):
    (mine := tmp_path / "mine.py").write_text(queenslab.model_source("backtrack").source)
    assert queenslab.grade(mine, sizes=[4]).passed


@pytest.mark.parametrize(
    "module", ["cpsat", "formulations.backtrack_lines", "more.exactcover", "tuned.construct"]
)
@pytest.mark.slow_after(1)
def test_under_grade_a_copy_has_none_of_our_models(tmp_path, module):
    mine = tmp_path / "mine.py"
    mine.write_text(f"from queenslab.models.{module} import build, search")
    assert "borrowed" in [each.kind for each in queenslab.grade(mine, sizes=[4]).findings]

import subprocess
from itertools import product

import pytest
from dratify import check_proof, parse_dimacs
from hypothesis import given
from pysat.formula import CNF
from pysat.solvers import Solver

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.exports.formats import export
from queenslab.exports.proofs import PROVING_SOLVERS, prove
from queenslab.models.registry import SAT_ENCODINGS
from support.oracle import completions
from support.programs import require_program
from support.strategies import puzzles

HARDER = Puzzle(6, [(5, 0)])
EDGE_CASES = [
    Puzzle(1),
    Puzzle(2),
    Puzzle(1, blocks=[(0, 0)]),
    Puzzle(8, [(0, 0), (7, 7)]),
    Puzzle(8, [(0, 0), (0, 5)]),
    Puzzle(8, [(0, 0), (5, 0)]),
    Puzzle(8, [(0, 0)], blocks=[(0, 0)]),
    Puzzle(8, [(2, 1)], sums=[3]),
    Puzzle(8, [(2, 1)], differences=[1]),
    Puzzle(4, enumerate([1, 3, 0, 2])),
    Puzzle(4, enumerate([0, 1, 2, 3])),
    Puzzle(8, [(3, 3), (4, 1)]),
    HARDER,
]


def variable_map(text):
    words = (line.split() for line in text.splitlines() if line.startswith("c queen "))
    return {int(each[2]): (int(each[3]), int(each[4])) for each in words}


def board_of(model, squares):
    return tuple(column for _, column in sorted(squares[v] for v in model if v in squares))


def boards_of(text):
    squares, boards = variable_map(text), []
    with Solver(name="glucose4", bootstrap_with=CNF(from_string=text).clauses) as solver:
        while solver.solve():
            boards.append(board_of(solver.get_model(), squares))
            solver.add_clause([-v for v in solver.get_model() if v in squares])
    return sorted(boards)


def is_accepted(formula, drat):
    return check_proof(parse_dimacs(formula), drat).ok


def assert_proved(puzzle, model="sat"):
    proof = prove(puzzle, model=model)
    if boards := completions(puzzle):
        assert proof.result.solution in boards and proof.drat is proof.formula is None
    else:
        assert proof.result.status == "impossible"
        assert proof.formula == export(puzzle, model=model)
        assert is_accepted(proof.formula, proof.drat)


@given(puzzles())
def test_the_formulas_models_are_the_completions(puzzle):
    assert boards_of(export(puzzle)) == completions(puzzle)
    assert_proved(puzzle)


@pytest.mark.parametrize("puzzle", EDGE_CASES, ids=Puzzle.describe)
def test_cadical_and_the_checker_agree_on_edge_cases(puzzle):
    assert_proved(puzzle)
    text = export(puzzle)
    done = subprocess.run(
        [require_program("cadical"), "-q", "--strict"], input=text, capture_output=True, text=True
    )
    assert done.returncode == (10 if completions(puzzle) else 20), done.stderr
    if done.returncode == 10:
        model = [int(word) for word in done.stdout.split()[2:] if word != "v"]
        assert board_of(model, variable_map(text)) in completions(puzzle)


@pytest.mark.parametrize("solver", PROVING_SOLVERS)
def test_every_listed_solver_proves(solver):
    for puzzle in HARDER, Puzzle(2), Puzzle(3), Puzzle(1), Puzzle(4, enumerate([1, 3, 0, 2])):
        assert_proved(puzzle, f"sat:solver={solver}")


@pytest.mark.parametrize("encoding", SAT_ENCODINGS)
def test_every_encoding(encoding):
    assert boards_of(export(6, model=f"sat:encoding={encoding}")) == completions(Puzzle(6))
    assert_proved(HARDER, f"sat:encoding={encoding}")


def test_corrupted_proofs_are_rejected():
    proof = prove(HARDER)
    lines = proof.drat.splitlines()
    assert is_accepted(proof.formula, proof.drat)
    assert not is_accepted(proof.formula, "0\n")
    assert not is_accepted(proof.formula, "\n".join([*lines[:2], "0\n"]))
    assert not is_accepted(proof.formula, "\n".join(["1 0", "2 0", *lines]))
    assert not is_accepted(export(6), proof.drat)


def test_a_time_limit_gives_no_proof():
    proof = prove(300, time_limit=0.05)
    assert (proof.result.outcome, proof.result.status, proof.drat) == ("timeout", "unknown", None)


@pytest.mark.parametrize(
    ("puzzle", "model", "message"),
    [
        (8, "cpsat", "needs the model sat"),
        (8, "sat:solver=kissat404", "no checkable proof"),
        (8, "sat:solver=maplesat", "no checkable proof"),
        (401, "sat", "400 empty rows"),
        (Puzzle(5000, product([0], range(5000))), "sat", "400 empty rows"),
    ],
)
def test_refusals(puzzle, model, message):
    with pytest.raises(InputError, match=message):
        prove(puzzle, model=model)

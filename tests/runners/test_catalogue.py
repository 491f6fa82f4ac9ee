import json
import re
from math import comb

import pytest

from queenslab import IncompleteError, Puzzle, UnsupportedError, list_models
from queenslab.runners.catalogue import model_source
from support.product import ROOT

# As models/README.md links them.
FILES = {
    name: f"models/{path}"
    for name, path in re.findall(
        r"\[`(\w+)`\]\((\S+\.py)\)", (ROOT / "models/README.md").read_text()
    )
}


def test_the_table_has_every_model_option_and_limit(command):
    code, text, _ = command("models")
    assert code == 0
    for info in list_models():
        assert f"\n{info.name} " in text
        assert all(value in text for values in info.options.values() for value in values)
    assert "n up to 64" in text
    listed = json.loads(command("models", "--json")[1])["models"]
    assert [each["name"] for each in listed] == [info.name for info in list_models()]
    sat = next(each for each in listed if each["name"] == "sat")
    assert sat["option_max_rows"]["encoding=pairwise"] < sat["max_rows"]


@pytest.mark.parametrize("name", [info.name for info in list_models()])
def test_the_source_is_the_models_own_file(command, name):
    assert command("models", name)[1] == (ROOT / FILES[name]).read_text("utf-8")


def test_the_pairwise_size_matches_its_formula(command):
    diagonal_pairs = 2 * (comb(8, 2) + 2 * sum(comb(length, 2) for length in range(8)))
    clauses = 16 + 16 * comb(8, 2) + diagonal_pairs
    text = command("models", "sat:encoding=pairwise", 8)[1]
    assert text.endswith(f"n=8: 64 variables, {clauses} clauses\n")


def test_givens_shrink_the_model(command):
    shown = json.loads(command("models", "csp", 8, "--queens", "b4 d5", "--json")[1])
    assert shown["size"] == {"variables": 6, "constraints": 1 + comb(6, 2)}


def test_a_board_too_hard_to_solve_is_only_built():
    assert model_source("backtrack", 200).size == {"variables": 200}


def test_a_settled_puzzle_builds_nothing():
    shown = model_source("sat", Puzzle(8, [(0, 0), (1, 1)]))
    assert (shown.built_by, shown.size) == (None, {})


def test_limits_hold():
    with pytest.raises(UnsupportedError, match="empty rows"):
        model_source("sat", 100_000)
    with pytest.raises(IncompleteError, match="time limit"):
        model_source("sat:encoding=pairwise", 120, time_limit=0.01)


@pytest.mark.parametrize("arguments", [["nope"], ["sat", "0"], ["sat", "--queens", "a1"], ["x.py"]])
def test_bad_input(command, arguments):
    code, text, message = command("models", *arguments)
    assert (code, text, message.count("\n")) == (2, "", 1)

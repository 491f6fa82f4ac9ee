"""A program written against a release keeps working."""

import json
import pkgutil
import shlex
import shutil
from pathlib import Path

import pytest

import queenslab
from queenslab.cli.app import build_app, main
from support.surface import command_facts, json_facts, model_facts, python_facts

RELEASE = Path(__file__).parent / "b965cbf"
SURFACE = set((RELEASE / "surface.txt").read_text().splitlines())


def cases(name):
    return [json.loads(line) for line in (RELEASE / name).read_text().splitlines()]


@pytest.fixture(scope="module")
def facts():
    return {*python_facts(), *command_facts(build_app()), *model_facts()}


def test_nothing_is_taken_away(facts):
    assert {fact for fact in SURFACE - facts if not fact.startswith("required: ")} == set()


def test_nothing_that_was_released_gains_a_required_argument(facts):
    def owner(fact):
        words = fact.removeprefix("required: ").split("(")[0].split()
        return " ".join(words[:2]) if words[0] == "queenslab" else words[0]

    released = set(map(owner, SURFACE))
    required = {fact for fact in facts - SURFACE if fact.startswith("required: ")}
    assert {fact for fact in required if owner(fact) in released} == set()


def test_no_submodule_hides_a_public_name():
    submodules = {module.name for module in pkgutil.iter_modules(queenslab.__path__)}
    assert "notations" in submodules and not submodules.intersection(queenslab.__all__)


@pytest.mark.parametrize("case", cases("commands.jsonl"), ids=lambda case: case["line"])
def test_a_command_keeps_its_exit_code_its_keys_and_its_seeds(case, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(RELEASE / "inputs", tmp_path / "inputs"))
    shutil.copytree(RELEASE / "stored" / "results", "results")
    assert main(shlex.split(case["line"])) == case["exit"]
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert set(case["keys"]) <= set(json_facts(printed))
    for now, then in zip(printed, case.get("output", printed), strict=True):
        assert {key: now[key] for key in then} == then


@pytest.mark.parametrize("case", cases("boards.jsonl"), ids=lambda case: case["from"])
def test_what_was_written_reads_back(case):
    assert queenslab.parse_puzzle(case["text"]).to_json() == case["puzzle"]

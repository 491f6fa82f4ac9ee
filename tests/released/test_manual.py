"""A program that follows the manual of a release keeps working."""

import json
import pkgutil
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

import queenslab
from queenslab import Puzzle
from queenslab.cli.app import build_app, main
from support.campaign import lines
from support.oracle import all_solutions, completions

HERE = Path(__file__).parent
NAMES = json.loads((HERE / "manual" / "names.json").read_text())
NAUCK = Puzzle(8, queens=[(3, 3), (4, 1)])
LIMITS = {"time_limit": 60, "memory_limit": None}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(HERE / "manual" / "inputs", tmp_path / "inputs"))
    shutil.copytree(HERE / "b965cbf" / "stored" / "results", "results")
    shutil.copy(HERE / "c171bde" / "stored" / "first-20.json", ".")


def test_the_public_names_stay_and_no_submodule_hides_one():
    assert set(NAMES["python"].split()) <= set(queenslab.__all__)
    submodules = {module.name for module in pkgutil.iter_modules(queenslab.__path__)}
    assert "notations" in submodules and not submodules.intersection(queenslab.__all__)


def test_the_flags_stay():
    commands = get_command(build_app()).commands
    for name, flags in NAMES["flags"].items():
        assert set(flags.split()) <= {flag for each in commands[name].params for flag in each.opts}


def keys_of(value, path=""):
    for each in value if isinstance(value, list) else ():
        yield from keys_of(each, path)
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from (path + key, *keys_of(inner, f"{path}{key}."))


@pytest.mark.parametrize("case", lines(HERE / "manual" / "commands.jsonl"), ids=lambda x: x["line"])
def test_a_command_keeps_its_exit_code_and_its_keys(case, capsys):
    assert main(shlex.split(case["line"])) == case["exit"]
    printed = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert set(case["keys"].split()) <= set(keys_of(printed))


def test_answers():
    one, other = completions(NAUCK)
    result = queenslab.solve(NAUCK, model="backtrack", threads=1, seed=0, **LIMITS)
    assert (result.status, result.outcome, result.model) == ("solved", "finished", "backtrack")
    assert result.solution == queenslab.first(NAUCK, checkpoint="first.jsonl").solution == one
    assert result.to_json()["solution"] == list(one) and result.effort["placements"]
    assert queenslab.count(8, fundamental=True, checkpoint="count.jsonl").classes == {8: 11, 4: 1}
    assert list(queenslab.solutions(NAUCK)) == [one, other]
    assert [each.size for each in queenslab.fundamental_solutions(6)] == [4]
    assert queenslab.placements(4).placements == 26  # A140450
    assert queenslab.check(one, NAUCK).valid and queenslab.check_all([one], NAUCK).complete
    assert queenslab.verify(queenslab.certify(queenslab.first(6)), puzzle=6).verified
    assert queenslab.parse_puzzle(queenslab.format_board(NAUCK)) == NAUCK


def test_advice():
    made = queenslab.generate(8, seed=7, difficulty="easy")
    answers = made, queenslab.hint(made.puzzle), queenslab.next_step(NAUCK), queenslab.explain(3)
    assert answers[1].unique and "e8" in answers[2].reason
    for each in answers:
        assert "<svg" in each.to_svg() and each.to_text()[:2] == "n=" and each.to_json()["n"]
    assert "<svg" in queenslab.puzzle_sheet(queenslab.generate_many(6, 2))
    proof = queenslab.prove(Puzzle(6, queens=[(5, 0)]))
    assert proof.formula == queenslab.export(Puzzle(6, queens=[(5, 0)])) and proof.drat


def test_comparisons_and_campaigns():
    seen = []
    found = queenslab.compare(6, "list", models="backtrack,right.py", out="one", on_run=seen.append)
    assert (found.verdict, found.disputes, tuple(seen)) == ("agree", (), found.runs)
    assert [(run.model, run.result.count) for run in seen] == [("backtrack", 4), ("right.py", 4)]
    campaign = queenslab.bench("suite.toml", "new", jobs=2)
    assert campaign.verdicts["disagree"] and list(campaign.wrong) == ["wrong.py"]
    assert all(record.seconds.total > 0 for record in queenslab.read_records("one"))
    assert queenslab.report("one").verdict == "agree"
    assert queenslab.report_changes("one", "one", "changes").changes


def test_teaching():
    traced = queenslab.trace(4, strategy="arc", values="middle", first=False, limit=999, seed=0)
    assert sorted(traced.solutions) == all_solutions(4) and "<html" in queenslab.trace_page(4)
    shown = queenslab.model_source("sat:encoding=pairwise", puzzle=8)
    assert shown.size == {"variables": 64, "clauses": 744} and "def build" in shown.source
    assert "cpsat" in [info.name for info in queenslab.list_models()]
    graded = queenslab.grade("wrong.py", sizes=[4], **LIMITS)
    assert not graded.passed and graded.findings and "failed" in graded.to_text()
    everyone = queenslab.grade_all(["right.py"], feedback="feedback", sizes=[4])
    assert everyone.grades[0].passed and not everyone.skipped and "TODO" in queenslab.starter("sat")

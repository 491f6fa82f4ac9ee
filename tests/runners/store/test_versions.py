"""The work of one version of a solver never stands for that of another."""

import sys
from pathlib import Path

import pytest

from queenslab import InputError, bench, compare, count, read_records

pytestmark = [
    pytest.mark.skipif(sys.platform == "win32", reason="writes shell scripts"),
    pytest.mark.usefixtures("in_tmp_path"),
]
WRAPPER = """import subprocess
def solutions(n, queens):
    subprocess.run(["./s"])
    return []
"""


def build(remark):
    Path("s").write_text(f"#!/bin/sh\necho s UNSATISFIABLE # {remark}\n")
    Path("s").chmod(0o755)


@pytest.mark.parametrize("model", ["sat:command=./s", "wrapper.py"])
@pytest.mark.parametrize(
    "run",
    [
        lambda model: compare(3, models=model, out="runs"),
        lambda model: bench("suite.toml", "runs", models=model),
        lambda model: count(3, model=model, checkpoint="saved"),
    ],
    ids=["compare", "bench", "checkpoint"],
)
@pytest.mark.slow_after(3)
def test_a_rebuilt_program_is_refused(run, model):
    Path("suite.toml").write_text("[[puzzles]]\nsizes = 3")
    Path("wrapper.py").write_text(WRAPPER)
    build("one")
    run(model), run(model)
    build("another")
    with pytest.raises(InputError, match="another version of"):
        run(model)


def test_so_is_a_program_that_is_rebuilt_between_two_runs():
    build("one")
    with pytest.raises(InputError, match="another version of"):
        compare(3, models="sat:command=./s", repeat=2, out="runs", on_run=lambda _: build("two"))
    assert len(read_records("runs")) == 1


def test_so_is_an_upgraded_library_but_only_for_its_own_models():
    compare(4, models="csp,backtrack", out="runs")
    runs = Path("runs/runs.jsonl")
    runs.write_text(runs.read_text().replace('"python-constraint2":"', '"python-constraint2":"0.'))
    assert compare(4, models="backtrack", out="runs").finished == 1
    with pytest.raises(InputError, match=r"csp: python-constraint2 was 0\."):
        compare(4, models="csp", out="runs")

"""Running the product as its users do, and finding the public benchmark files."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CSPLIB = ROOT.parent / "shared" / "data" / "csplib"
VERSION_1 = ROOT / "tests" / "released" / "b965cbf" / "stored"
COMMAND = [sys.executable, "-m", "queenslab"]

needs_csplib = pytest.mark.skipif(
    not CSPLIB.is_dir(), reason="the CSPLib instances are not in ../shared/data/csplib"
)


def cli(*arguments, stdin=None, cwd=None):
    """Run the command line in a process of its own."""
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def cli_json(*arguments, code=0, **keywords):
    done = cli(*arguments, "--json", **keywords)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def csplib_rows(*sets):
    """The rows of answers.csv in these sets."""
    with (CSPLIB / "answers.csv").open() as file:
        return [row for row in csv.DictReader(file) if row["set"] in sets]

"""Outside programs obey the limits, leave nothing behind, and their garbage is no answer."""

import contextlib
import hashlib
import json
import os
import shlex
import subprocess
import sys

import psutil
import pytest

import queenslab
from queenslab import Puzzle
from queenslab.cli.app import main
from queenslab.runners.comparing.race import model_names
from queenslab.runners.loading.spec import parse_spec
from support.campaign import is_gone, wait_until
from support.oracle import all_solutions
from support.product import COMMAND
from support.programs import require_program

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="writes shell scripts")


@pytest.fixture
def program(tmp_path):
    def write(body, name="my solver; x"):
        path = tmp_path / name
        path.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo v7 && exit\n{body}\n')
        path.chmod(0o755)
        return path

    return write


@pytest.mark.parametrize(
    "body",
    [
        "echo hello",
        "exit 20",
        "echo s UNKNOWN",
        "echo s UNSATISFIABLE; exit 1",
        "echo s UNSATISFIABLE; exit 10",
        "echo s UNSATISFIABLE; kill -SEGV $$",
        "echo s UNSATISFIABLE; echo s SATISFIABLE; exit 20",
        "echo s SATISFIABLE; exit 10",
        "echo s SATISFIABLE; echo v 1 2 3 0; exit 10",
        "echo s SATISFIABLE; echo v one 0; exit 10",
        "echo s SATISFIABLE; echo v $(seq -999 999); exit 10",
        "head -c 9999 /dev/urandom",
    ],
)
@pytest.mark.slow_after(5)
def test_garbage_is_no_answer(program, body):
    result = queenslab.solve(Puzzle(6, [(0, 0)]), model=f"sat:command={program(body)}")
    assert (result.status, bool(result.reason)) == ("unknown", True)


def digest(*files):
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]


# As MiniSat: a bare verdict on the screen, and the answer in a file if one is named.
MINISAT = """said=$(cadical -q "$1"); code=$?
[ "$2" ] && echo "$said" | sed 's/^[sv] //; s/ISFIABLE//' > "$2"
echo "$said" | sed -n 's/^s //p'; exit $code"""
GLUCOSE = '[ "$1" = -model ] && exec cadical "$2"; exec cadical -n "$1"'


@pytest.mark.parametrize(
    ("body", "arguments", "lack"),
    [
        (MINISAT, "{input} {output}", "neither s SATISFIABLE nor s UNSATISFIABLE"),
        (GLUCOSE, "-model", "gave no assignment"),
    ],
    ids=["minisat", "glucose"],
)
def test_a_program_gets_the_arguments_that_it_needs(program, body, arguments, lack):
    require_program("cadical")
    path = str(program(body))
    reason = queenslab.solve(6, model=f"sat:command={path}").reason
    assert lack in reason and arguments in reason
    model = f"sat:command={shlex.quote(path)} {arguments}"
    assert sorted(queenslab.solutions(6, model=model)) == all_solutions(6)


def test_no_shell_sees_the_arguments(program, tmp_path):
    path = program(f'printf "%s\\n" "$@" > {tmp_path}/seen', "s")
    queenslab.solve(6, model=f"sat:command={path} 'a b' $HOME * ; #c --in={{input}}")
    *words, last = (tmp_path / "seen").read_text().splitlines()
    assert words == ["a b", "$HOME", "*", ";", "#c"] and last.startswith("--in=/")


def test_a_suites_files_start_from_its_folder_and_are_in_the_version(program, tmp_path):
    path = program('exec sh "$@"', "my solver")
    (script := tmp_path / "the script").write_text(f'exec {require_program("cadical")} "$@"')
    assert parse_spec("sat:command=./my solver", tmp_path).text == f"sat:command={path}"
    alone = queenslab.solve(6, model=f"sat:command={path}")
    assert alone.model_version == f"my solver v7 ({digest(path)})"
    model = parse_spec("sat:command='./my solver' 'the script' -q", tmp_path).text
    result = queenslab.solve(6, model=model)
    assert result.solution in all_solutions(6)
    assert result.model_version == f"my solver v7 ({digest(path, script)})"


def test_minizinc_takes_a_tag_and_versions_the_solvers_file(program, tmp_path, monkeypatch):
    real = require_program("minizinc")
    solver = program(f'exec {require_program("fzn-gecode")} "$@"', "solver")
    own = {"id": "org.test.own", "name": "Mine", "version": "1", "tags": ["tagged"]}
    (tmp_path / "own.msc").write_text(json.dumps(own | {"executable": str(solver)}))
    banner = "MiniZinc to FlatZinc converter, version 2.10.0, build 123"
    front = program("", "minizinc")
    front.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo {banner} || exec {real} "$@"')
    monkeypatch.setenv("MZN_SOLVER_PATH", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    for name in "org.test.own", "own", "tagged":
        result = queenslab.solve(6, model=f"minizinc:solver={name}")
        assert result.solution in all_solutions(6)
        assert result.model_version == f"MiniZinc 2.10.0, Mine 1 ({digest(solver)})"


def test_cpu_time_memory_and_version_are_recorded(program):
    work = "import time\nb = b'x' * (120 << 20)\nwhile time.process_time() < 0.4: pass"
    path = program(f'{sys.executable} -c "{work}"; exec {require_program("cadical")} "$1"')
    result = queenslab.solve(6, model=f"sat:command={path}")
    assert result.solution in all_solutions(6) and result.model_version.startswith(
        "my solver; x v7"
    )
    assert result.seconds.cpu > 0.3 and result.peak_memory_mb > 120
    assert queenslab.solve(6, model=f"sat:command={path}", memory_limit=100).outcome == "memory"


@pytest.mark.parametrize("ending", ["limit", "kill"])
@pytest.mark.parametrize("family", ["sat", "minizinc"])
@pytest.mark.slow
def test_nothing_is_left_behind(program, tmp_path, family, ending):
    sleeper = program("sleep 200")
    model = f"sat:command={sleeper}" if family == "sat" else "minizinc"
    require_program("minizinc" if family == "minizinc" else "sleep")
    (scratch := tmp_path / "scratch").mkdir()
    limit = "2" if ending == "limit" else "200"
    command = [*COMMAND, "count", "30", "--model", model, "--time-limit", limit]
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}) as parent:

        def solving():
            tree = psutil.Process(parent.pid).children(recursive=True)
            with contextlib.suppress(psutil.Error):
                return tree if {each.name() for each in tree} & {"sleep", "fzn-gecode"} else None

        tree = wait_until(solving)
        assert list(scratch.iterdir())
        if ending == "kill":
            parent.kill()
    wait_until(lambda: all(is_gone(each.pid) for each in tree) and not list(scratch.iterdir()), 10)


def test_a_minizinc_solver_that_cannot_enumerate_is_asked_again(tmp_path, monkeypatch):
    require_program("minizinc")
    known = json.loads(subprocess.check_output(["minizinc", "--solvers-json"]))
    gecode = next(each["extraInfo"] for each in known if each["id"].endswith("gecode"))
    own = {"id": "org.test.once", "name": "Once", "version": "1", "stdFlags": []}
    (tmp_path / "once.msc").write_text(json.dumps(own | {"executable": gecode["executable"]}))
    monkeypatch.setenv("MZN_SOLVER_PATH", str(tmp_path))
    assert sorted(queenslab.solutions(6, model="minizinc:solver=once")) == all_solutions(6)
    with pytest.raises(queenslab.UnsupportedError, match=r"no solver 'twice'; choose from .*once"):
        queenslab.solve(6, model="minizinc:solver=twice")


@pytest.mark.parametrize("body", ["echo =====UNKNOWN=====", "echo nonsense", "exit 3", "true"])
@pytest.mark.slow_after(1)
def test_a_minizinc_solvers_garbage_is_no_answer(program, tmp_path, monkeypatch, body):
    require_program("minizinc")
    own = {"id": "org.test.bad", "name": "Bad", "version": "1", "stdFlags": ["-a"]}
    (tmp_path / "bad.msc").write_text(json.dumps(own | {"executable": str(program(body, "bad"))}))
    monkeypatch.setenv("MZN_SOLVER_PATH", str(tmp_path))
    assert queenslab.count(Puzzle(8, [(0, 0)]), model="minizinc:solver=bad").status == "unknown"


def test_what_is_missing_is_said_with_how_to_get_it(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "clingo", None)
    advice = "asp needs the module clingo: in the clone, run pip install"
    assert main(["models"]) == 0 and advice in capsys.readouterr().out
    assert main(["solve", "8", "--model", "asp"]) == 2 and advice in capsys.readouterr().err
    queenslab.bench("quick", tmp_path, models="asp,minizinc,sat:command=kissat")
    assert {record.outcome for record in queenslab.read_records(tmp_path)} == {"unsupported"}
    assert "#const n = 8" in queenslab.export(8, model="asp")
    everyone = set(model_names("all"))
    assert everyone >= {"cpsat", "mip", "exactcover", "lookahead"}
    assert not everyone & {"asp", "minizinc", "minconflicts", "auto"}

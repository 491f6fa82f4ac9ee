"""Kernels' calls, and the cache of their machine code."""

import math
import os
import re
import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from llvmlite import binding as llvm

from queenslab.models.tuned.compiled import cache, lowering
from queenslab.models.tuned.compiled.compiling import Table, kernel
from queenslab.models.tuned.compiled.rotations import count_covers
from support.product import COMMAND

TUNED = Path(cache.__file__).parents[1]

PROBE = """
import sys
from queenslab import Puzzle, Reduced
from queenslab.core.symmetry import HALF_TURN
from queenslab.models.tuned.compiled.rotations import count_fixed_by
assert count_fixed_by(HALF_TURN, Reduced(Puzzle(9))) == 16  # OEIS A032522
print("compiled" if "numba" in sys.modules else "loaded", end="")
"""


def probe(folder, **variables):
    variables = os.environ | {"NUMBA_CACHE_DIR": str(folder)} | variables
    return subprocess.check_output([sys.executable, "-c", PROBE], env=variables, text=True)


CALL_EVERY_KERNEL = """
import sys
from queenslab.models.tuned.compiled import compiling

make_kernel, made, called = compiling.kernel, set(), set()

def watched_kernel(function, variant=""):
    call = make_kernel(function, variant)
    made.add(function)
    def watched(*arguments):
        called.add(function)
        return call(*arguments)
    return watched

compiling.kernel = watched_kernel

import numpy
from queenslab import Puzzle, Reduced, Task
from queenslab.models.tuned.estimate.sampling import samples
from queenslab.models.tuned.lookahead.bound import Position
from queenslab.models.tuned.lookahead.relaxation import relax
from queenslab.runners.running.perform import perform
from queenslab.runners.tasks.job import Job

def run(puzzle, task, model, **more):
    return perform(Job(puzzle, task, model, **more), lambda event: None)

# The counts are OEIS A000170 and A002562.
assert run(Puzzle(12), Task.COUNT, "bitmask").count == 14200
assert run(Puzzle(12), Task.COUNT, "join", fundamental=True).count == 1787
assert run(Puzzle(8), Task.FIRST, "bitmask").solution
assert run(Puzzle(20), Task.FIRST, "lookahead").solution
stripes = Puzzle(7, regions=[range(7)] * 7)
for other in Puzzle(11, rules="toroidal"), Puzzle(11, rules="superqueens"), stripes:
    assert run(other, Task.COUNT, "bitmask").count and run(other, Task.FIRST, "bitmask").solution
assert run(Puzzle(83, [(0, 0)], rules="toroidal"), Task.SOLVE, "lookahead").effort["steps"]
squares = numpy.array(list(numpy.ndindex(8, 8)))
assert relax(Position(range(8), range(8), squares)).weights is None
assert run(Puzzle(100), Task.SOLVE, "minconflicts").solution
assert run(Puzzle(100, rules="superqueens"), Task.SOLVE, "minconflicts").solution
weights = [[row * column % 7 for column in range(12)] for row in range(12)]
assert run(Puzzle(12, weights=weights), Task.BEST, "prices").optimal
assert samples(Reduced(Puzzle(12)), seconds=0.5, threads=1, seed=0, on_run=lambda: None)
assert "numba" not in sys.modules
assert called == made
print(len({function.__code__ for function in called}))
"""


def test_no_built_kernel_needs_numba():
    """A missing symbol crashes only when it is called."""
    sources = "".join(path.read_text("utf-8") for path in TUNED.rglob("*.py"))
    kernels = re.findall(r"^@kernel$|return kernel\(", sources, re.MULTILINE)
    printed = subprocess.check_output([sys.executable, "-c", CALL_EVERY_KERNEL], text=True)
    assert int(printed) == len(kernels)


def with_gamma(number: float) -> int:
    return int(math.gamma(number))


def with_ldexp(number: float) -> int:
    return int(math.ldexp(number, int(number)))


@pytest.mark.parametrize(("function", "symbol"), [(with_gamma, "gamma"), (with_ldexp, "ldexp")])
def test_a_kernel_that_needs_numba_is_refused(function, symbol, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    with pytest.raises(TypeError, match=f"{function.__name__} needs numba_{symbol}"):
        kernel(function)
    assert not list(tmp_path.glob("*.kernel"))


@pytest.mark.parametrize(
    "left", [np.zeros((2, 1), np.int32), np.zeros(2, np.int64), np.zeros((2, 4), np.int64)[:, ::2]]
)
def test_an_array_of_another_kind_never_reaches_machine_code(left):
    others = (np.zeros(shape, np.int64) for shape in (2, (1, 1, 1), (1, 1)))
    with pytest.raises(TypeError, match="contiguous array"):
        count_covers(left, *others)


@pytest.mark.slow
def test_arguments_results_and_exceptions_pass_through(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))

    @kernel
    def mixed(table: Table, scale: float, is_last: bool, step: int) -> tuple[int, int]:
        return int(table[-1 if is_last else 0, 1] * scale), len(range(0, table.size, step))

    table = np.arange(6).reshape(2, 3)
    assert (mixed(table, -2.5, True, 2), mixed(table, 3, False, 1)) == ((-10, 3), (3, 6))
    with pytest.raises(RuntimeError, match="mixed raised"):
        mixed(table, 1, True, 0)


@pytest.mark.slow
def test_each_processor_has_its_own_file_even_when_they_compile_at_once(tmp_path):
    kinds = {}, {}, {"NUMBA_CPU_NAME": "generic"}, {"NUMBA_CPU_FEATURES": ""}
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda kind: probe(tmp_path, **kind), kinds))
    assert len(list(tmp_path.glob("*.kernel"))) == 3
    assert {probe(tmp_path, **kind) for kind in kinds} == {"loaded"}


@pytest.mark.slow
def test_a_damaged_file_is_compiled_again(tmp_path):
    probe(tmp_path)
    (path,) = tmp_path.glob("*.kernel")
    whole = path.read_bytes()
    for damaged in b"", whole[:-1], whole[:300] + bytes([whole[300] ^ 1]) + whole[301:]:
        path.write_bytes(damaged)
        assert (probe(tmp_path), probe(tmp_path)) == ("compiled", "loaded")


def test_an_edit_of_any_source_makes_a_file_stale(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    copy = shutil.copytree(TUNED, tmp_path / "tuned", ignore=shutil.ignore_patterns("__pycache__"))

    def on_next_start(fresh):
        cached = runpy.run_path(str(copy / "compiled" / "cache.py"))["cached"]
        return cached("kernel", lambda: fresh)

    assert on_next_start(b"first") == on_next_start(b"second") == b"first"
    for source in copy.rglob("*.py"):
        source.write_bytes(source.read_bytes() + b"# An edit.\n")
        assert on_next_start(bytes(source)) == bytes(source)


WIDTH = """
import sys
from llvmlite import binding as llvm

features = llvm.get_host_cpu_features()
features.update(avx512f=True, avx512bw=True)
llvm.get_host_cpu_features = lambda: llvm.FeatureMap(features)

from queenslab.models.tuned.compiled.lanes import VECTOR_BYTES
print(VECTOR_BYTES, "numba" in sys.modules)
"""


@pytest.mark.skipif(not llvm.get_host_cpu_features().get("avx2"), reason="needs x86 with AVX2")
def test_vectors_are_as_wide_as_numbas_settings_allow(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))

    def bytes_and_whether_numba_was_asked():
        return subprocess.check_output([sys.executable, "-c", WIDTH], cwd=tmp_path).split()

    assert bytes_and_whether_numba_was_asked() == [b"64", b"True"]
    assert bytes_and_whether_numba_was_asked() == [b"64", b"False"]
    (tmp_path / ".numba_config.yaml").write_text("enable_avx: 0")
    assert bytes_and_whether_numba_was_asked() == [b"32", b"True"]
    assert bytes_and_whether_numba_was_asked() == [b"32", b"False"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("setting", "code", "words"),
    [("enable_avx: 0", 0, "14200 solutions"), ("disable_jit: 1", 2, "out of .numba_config.yaml")],
)
def test_numbas_file_of_settings_is_obeyed(setting, code, words, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    (tmp_path / ".numba_config.yaml").write_text(setting)
    command = [*COMMAND, "count", "12", "--model", "bitmask"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == code and words in done.stdout + done.stderr


@pytest.mark.slow
def test_a_folder_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    assert probe(tmp_path / "file" / "cache") == "compiled"


@pytest.mark.slow
def test_a_read_only_installation_uses_the_users_cache(tmp_path, monkeypatch):
    (tmp_path / "__pycache__").touch()
    monkeypatch.setattr(cache, "_TUNED", tmp_path)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def twice(number: int) -> int:
        return 2 * number

    assert kernel(twice)(4) == 8 and len(list(tmp_path.glob("queenslab/*.kernel"))) == 1
    monkeypatch.setattr(lowering, "compile_entry", lambda _: pytest.fail("it was compiled again"))
    assert kernel(twice)(5) == 10


@pytest.mark.slow
def test_the_first_use_says_once_that_it_compiles(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    command = [*COMMAND, "count", "12", "--model", "bitmask", "--fundamental", "--time-limit", "1"]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert (re.findall(r"compiling (\S+)", first.stderr), second.stderr) == (["bitmask"], "")
    assert "14200" in first.stdout

"""Kernels' calls, and the cache of their machine code."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from queenslab.models.tuned.compiled import cache
from queenslab.models.tuned.compiled.compiling import Table, kernel
from queenslab.models.tuned.compiled.rotations import count_covers
from support.product import COMMAND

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


def test_no_built_kernel_needs_numba():
    names = "bitmask", "join", "lookahead", "minconflicts", "prices"
    modules = ", ".join(f"queenslab.models.tuned.{name}.model" for name in names)
    script = f"import sys, {modules}; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "left", [np.zeros((2, 1), np.int32), np.zeros(2, np.int64), np.zeros((2, 4), np.int64)[:, ::2]]
)
def test_an_array_of_another_kind_never_reaches_machine_code(left):
    others = (np.zeros(shape, np.int64) for shape in (2, (1, 1, 1), (1, 1)))
    with pytest.raises(TypeError, match="contiguous array"):
        count_covers(left, *others)


@pytest.mark.slow
def test_arguments_results_and_exceptions_pass_through(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_CHOSEN_FOLDER", tmp_path)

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
    assert len(list(tmp_path.iterdir())) == 3
    assert {probe(tmp_path, **kind) for kind in kinds} == {"loaded"}


@pytest.mark.slow
def test_a_damaged_file_is_compiled_again(tmp_path):
    probe(tmp_path)
    (path,) = tmp_path.iterdir()
    whole = path.read_bytes()
    for damaged in b"", whole[:-1], whole[:300] + bytes([whole[300] ^ 1]) + whole[301:]:
        path.write_bytes(damaged)
        assert (probe(tmp_path), probe(tmp_path)) == ("compiled", "loaded")


def test_an_edit_of_any_source_makes_a_file_stale(tmp_path, monkeypatch):
    assert cache._write(path := tmp_path / "kernel", b"code") and cache._read(path) == b"code"
    monkeypatch.setattr(cache, "_SOURCES", b"edited")
    assert cache._read(path) is None


@pytest.mark.slow
def test_a_folder_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    assert probe(tmp_path / "file" / "cache") == "compiled"


@pytest.mark.slow
def test_a_read_only_installation_uses_the_users_cache(tmp_path, monkeypatch):
    (tmp_path / "__pycache__").touch()
    monkeypatch.setattr(cache, "_TUNED", tmp_path)
    monkeypatch.setattr(cache, "_CHOSEN_FOLDER", None)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def twice(number: int) -> int:
        return 2 * number

    assert kernel(twice)(4) == 8 and len(list((tmp_path / "queenslab").iterdir())) == 1
    assert cache.address(twice, lambda: pytest.fail("it was compiled again"))


@pytest.mark.slow
def test_the_first_use_says_once_that_it_compiles(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    command = [*COMMAND, "count", "12", "--model", "bitmask", "--time-limit", "1"]
    first, second = (subprocess.run(command, capture_output=True, text=True) for _ in range(2))
    assert (first.stderr.count("compiling bitmask"), second.stderr) == (1, "")
    assert "14200" in first.stdout

"""Starts a Python script as its author does, in an interpreter of its own."""

import ast
import io
import os
import re
import sys
from collections.abc import Iterator
from importlib.util import decode_source
from tokenize import detect_encoding

from queenslab.core.puzzle import Puzzle
from queenslab.runners.loading.importing import PythonFile
from queenslab.runners.loading.processes import SEED, Crashed, Launch, work_folder
from queenslab.runners.loading.programs import Called
from queenslab.runners.loading.size_constants import Constant, size_constant, with_size
from queenslab.runners.loading.syntax import number_assignments

# Python imports this before the script, if it is on the path under the name `sitecustomize`.
_SEEDING = f"""import os, random
random.seed(int(os.environ["{SEED}"]))
"""
_SEEDING_NUMPY = f"""import numpy
numpy.random.seed(int(os.environ["{SEED}"]) % 2**32)
"""


class ScriptLauncher:
    takes_givens = False

    def __init__(self, file: PythonFile, parameter: str | None) -> None:
        self._path = file.path
        self._source = decode_source(file.program.source)
        self._encoding = detect_encoding(io.BytesIO(file.program.source).readline)[0]
        self._constant: list[Constant] = []
        if parameter or not file.outline.reads_a_size:
            self._constant = size_constant(self._constants(file), parameter, file.path.name)
        # A notebook's code, or a script with another size, is written out and run from there.
        self._is_rewritten = bool(self._constant) or file.program.is_notebook
        self._script = work_folder() / f"{file.path.stem}.py" if self._is_rewritten else file.path

    def _constants(self, file: PythonFile) -> Iterator[Constant]:
        lines = self._source.split("\n")
        for name, number in number_assignments(file.outline.statements):
            # A node's column counts bytes of UTF-8, and a constant's start counts characters.
            before = lines[number.lineno - 1].encode()[: number.col_offset].decode()
            start = sum(len(line) + 1 for line in lines[: number.lineno - 1]) + len(before)
            width = (number.end_col_offset or 0) - number.col_offset
            yield Constant(name, ast.literal_eval(number), start, start + width)

    def called(self, n: int) -> Called:
        if self._constant:
            return self._constant[0].called(self._path.name, n)
        return Called(f"{self._path.name} with the input {n}")

    def launch(self, puzzle: Puzzle) -> Launch:
        arguments = [str(puzzle.n)]
        if self._constant:
            resized = with_size(self._source, self._constant, puzzle.n)
            self._script.write_text(resized, self._encoding)
            arguments = []
        elif self._is_rewritten:
            self._script.write_text(self._source, self._encoding)
        seeding = _SEEDING if "random" in self._source else ""
        if re.search(r"\b(?:np|numpy)\.random\b", self._source):
            seeding += _SEEDING_NUMPY
        (work_folder() / "sitecustomize.py").write_text(seeding)
        # The sandbox may have a `sitecustomize` on the path. That must stay first, and runs ours.
        folders = [os.environ.get("PYTHONPATH"), str(work_folder())]
        if self._is_rewritten:
            folders.append(str(self._path.parent))
        path = os.pathsep.join(filter(None, folders))
        variables = {"PYTHONPATH": path, "PYTHONUTF8": "1", "PYTHONHASHSEED": "0"}
        return Launch([sys.executable, str(self._script), *arguments], variables)

    def exception_in(self, errors: str) -> Crashed | None:
        _, heading, traceback = errors.rpartition("Traceback (most recent call last):\n")
        message = re.search(r"(?m)^\S.*", traceback)  # The frames above it are indented.
        if not heading or message is None:
            return None
        lines = re.findall(rf'File "{re.escape(str(self._script))}", line (\d+)', traceback)
        return Crashed(message[0].strip(), int(lines[-1]) if lines else None)

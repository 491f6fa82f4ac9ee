"""A user's own MiniZinc or ASP model. It gets the size, and the givens as added constraints."""

import json
import os
import re
import subprocess
import textwrap
from collections.abc import Collection
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from queenslab._util.text import printable
from queenslab.core.puzzle import Square
from queenslab.core.rules import Rules
from queenslab.errors import UnsupportedError, require_one_of
from queenslab.models.backends import minizinc
from queenslab.models.contract import Effort, GaveUp, Settings, Visit
from queenslab.models.reduced import Reduced
from queenslab.runners.isolation.events import Emit
from queenslab.runners.loading.driver import AsGivenDriver, NoEntry
from queenslab.runners.loading.replies import one_in_each_row
from queenslab.runners.loading.spec import Spec

_BOARD = "queenslab_board"
_SAMPLE_SIZE = 5
_COMMENT_OR_STRING = re.compile(r'(?s)"[^"\n]*"|/\*.*?\*/|%\*.*?\*%|%[^\n]*')


class _Language(AsGivenDriver):
    def __init__(self, spec: Spec, settings: Settings, emit: Emit, module: Any) -> None:
        super().__init__(spec, settings, emit, module)
        assert isinstance(spec.own, Path)
        self._path = spec.own.resolve()
        self._source = self._path.read_text("utf-8-sig", "replace")
        self._code = _COMMENT_OR_STRING.sub("", self._source)

    def _choose(self, option: str, names: Collection[str], what: str) -> str:
        """The one of `names` that the option gives, or else the only one."""
        if chosen := self.spec.options.get(option):
            require_one_of(option, chosen, names)
            return chosen
        if len(names) != 1:
            choices = " or ".join(f"{self._path.name}:{option}={name}" for name in sorted(names))
            advice = f"has several that could be; choose {choices}" if names else "has none"
            raise NoEntry(f"which is {what}? {self._path.name} {advice}")
        return next(iter(names))


class MiniZincDriver(_Language):
    def __init__(self, spec: Spec, settings: Settings, emit: Emit) -> None:
        self._solver = spec.options.get("solver", "gecode")
        module = SimpleNamespace(version=lambda: minizinc.version(self._solver))
        super().__init__(spec, settings, emit, module)
        self._includes = ["-I", str(self._path.parent)]
        command = ["minizinc", "--solver", self._solver, "--model-interface-only", *self._includes]
        asked = subprocess.run([*command, "-"], input=self._source.encode(), capture_output=True)
        if asked.returncode:
            error = re.sub(r"(?m)^Warning: .*", "", asked.stderr.decode(errors="replace"))
            raise _minizinc_error(error)
        interface = json.loads(asked.stdout)
        if interface["method"] != "sat":
            raise UnsupportedError("the model has an objective; end it with solve satisfy")
        integers = re.findall(r"(?<!var )\bint\s*:\s*(\w+)\s*[=;]", self._code)
        assigned = [name for name in integers if re.search(_assignment_to(name), self._code)]
        names = interface["input"] or assigned
        self._parameter = self._choose("parameter", names, "the parameter for the size")
        arrays = {name: each for name, each in interface["output"].items() if each.get("dim")}
        self._variable = self._choose("variable", arrays, "the array of the queens")
        self._has_squares = arrays[self._variable]["dim"] > 1

    def _build(self, puzzle: Reduced) -> Any:
        n = puzzle.n
        text, assignments = re.subn(_assignment_to(self._parameter), rf"\1 {n}", self._source)
        if not self._code.rstrip().endswith(";"):  # The last one is optional.
            text += "\n;"
        text += "\n"
        if not assignments:
            text += f"{self._parameter} = {n};\n"
        # Our own array has each square as 0 or 1, or each row's column counted from 0.
        array = f"array1d({self._variable})"
        entry = "x" if self._has_squares else f"x - lb_array({array})"
        text += f"array[int] of var int: {_BOARD} :: add_to_output = [{entry} | x in {array}];\n"
        for square in self.given.queens:
            text += self._constraint(square, "=")
        for square in Rules(self.given).closed_squares():
            text += self._constraint(square, "!=")
        return text

    def _constraint(self, square: Square, relation: str) -> str:
        row, column = square
        if self._has_squares:
            return f"constraint {_BOARD}[{row * self.given.n + column + 1}] {relation} 1;\n"
        return f"constraint {_BOARD}[{row + 1}] {relation} {column};\n"

    def _search(self, model: Any, visit: Visit, settings: Settings) -> Effort:
        def visit_squares(squares: Any) -> bool:
            queens = (divmod(at, self.given.n) for at, value in enumerate(squares) if value)
            return visit(one_in_each_row(queens, self.given.n))

        on_array = visit_squares if self._has_squares else visit
        return minizinc.visit_solutions(
            model, _BOARD, self._solver, self._includes, on_array, settings
        )


def _assignment_to(name: str) -> str:
    """A pattern for `int: n = 8;`, and for `n = 8;` as an item of its own."""
    return rf"(?m)((?:\bint\s*:|^|;)\s*{name}\s*=)\s*\d+(?=\s*(?:;|\Z))"


def _minizinc_error(said: str) -> SyntaxError:
    """The message without the source that it quotes, and with its line."""
    place = re.search(r"(?m)^stdin:(\d+)", said)
    start = re.search(r"(?m)^Error: ", said)
    words = re.sub(r"(?m)^stdin:.*", "", said[start.end() :] if start else said)
    line = int(place[1]) if place else None
    return SyntaxError(f"MiniZinc: {_shortened(words)}", (None, line, None, None))


def _shortened(message: str) -> str:
    """On one line, and short enough for a finding to quote whole."""
    return printable(textwrap.shorten(message, 440, placeholder=" ..."))


class AspDriver(_Language):
    def __init__(self, spec: Spec, settings: Settings, emit: Emit) -> None:
        import clingo

        super().__init__(spec, settings, emit, SimpleNamespace(version=clingo.__version__))
        names = set(re.findall(r"(?:#const\s+|\.\.\s*\(?)([a-z]\w*)\b(?!\()", self._code))
        self._parameter = self._choose("parameter", names, "the constant for the size")
        # A small board shows the predicates, and what their numbers count from.
        pairs: dict[str, list[int]] = {}
        sample = self._grounded(_SAMPLE_SIZE)  # Its atoms do not keep it alive.
        for atom in sample.symbolic_atoms:
            values = atom.symbol.arguments
            is_pair = [each.type for each in values] == [clingo.SymbolType.Number] * 2
            if is_pair and atom.symbol.positive and not atom.is_fact:
                pairs.setdefault(atom.symbol.name, []).extend(each.number for each in values)
        shown = pairs.keys() & re.findall(r"#show\s+(\w+)\s*[/(]", self._code)
        choices = shown if shown and "variable" not in spec.options else pairs
        self._variable = self._choose("variable", choices, "the predicate of a row and a column")
        self._base = min(pairs[self._variable])

    def _grounded(self, n: int, added: str = "") -> Any:
        import clingo

        said: list[str] = []
        flags = ["--models=0", "--opt-mode=ignore", "--project", "-c", f"{self._parameter}={n}"]
        control = clingo.Control(flags, lambda code, message: said.append(message))
        try:
            control.load(str(self._path))
            control.add("base", [], added)
            control.ground([("base", [])])
        except RuntimeError as error:
            errors = [each for each in said if ": error: " in each] or [str(error)]
            cause = errors[0].replace(f"{self._path.parent}{os.sep}", "")
            raise SyntaxError(f"clingo: {_shortened(cause)}") from None
        return control

    def _build(self, puzzle: Reduced) -> Any:
        name, base = self._variable, self._base
        rules = [f"#project {name}/2."]  # Answer sets that differ only in helpers are one board.
        for row, column in self.given.queens:
            rules.append(f":- not {name}({row + base},{column + base}).")
        for row, column in Rules(self.given).closed_squares():
            rules.append(f":- {name}({row + base},{column + base}).")
        return self._grounded(puzzle.n, "\n".join(rules))

    def _search(self, model: Any, visit: Visit, settings: Settings) -> Effort:
        atoms = [
            (atom.literal, tuple(each.number - self._base for each in atom.symbol.arguments))
            for atom in model.symbolic_atoms.by_signature(self._variable, 2)
            if atom.literal
        ]
        with model.solve(yield_=True) as answers:
            for answer in answers:
                queens = (square for literal, square in atoms if answer.is_true(literal))
                if not visit(one_in_each_row(queens, self.given.n)):
                    return {}
            if not answers.get().exhausted:
                raise GaveUp("clingo did not finish its search")
        return {}


LANGUAGES = {".mzn": MiniZincDriver, ".lp": AspDriver, ".asp": AspDriver}

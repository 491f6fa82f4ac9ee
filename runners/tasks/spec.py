"""A model as users name it, such as `sat:solver=glucose4`, and whether it can take a job."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from queenslab.errors import InputError
from queenslab.models.registry import MODELS, OPTION_MAX_ROWS, USER_FILE, ModelInfo
from queenslab.puzzle import Puzzle
from queenslab.results import Task

_REFUSED_VALUES = {
    ("sat", "native"): "it needs cardinality constraints, which plain clauses would silently lose",
    ("sat", "cryptominisat"): "it is not bundled with PySAT",
    ("csp", "minconflicts"): "it cannot tell giving up from impossible",
    ("csp", "recursive"): "it finds every solution before it hands over the first",
}


@dataclass(frozen=True)
class Spec:
    text: str
    info: ModelInfo
    options: Mapping[str, str]
    """Those that the user set."""

    def refusal(self, puzzle: Puzzle, task: Task) -> str | None:
        """Why this model cannot do the task on the puzzle, or None if it can."""
        info = self.info
        rows_left = puzzle.n - len(puzzle.queens)
        max_rows = OPTION_MAX_ROWS.get(self.options.get("encoding", ""), info.max_rows)
        if task not in info.tasks:
            return f"{self.text} can only {' or '.join(info.tasks)}, not {task}"
        if info.empty_only and not puzzle.is_empty:
            return f"{self.text} takes empty boards only"
        if puzzle.n > info.max_size:
            return f"{self.text} takes boards up to n={info.max_size:,}, not n={puzzle.n:,}"
        if rows_left > max_rows:
            return f"{self.text} takes up to {max_rows:,} empty rows, not {rows_left:,}"
        if info is USER_FILE and (puzzle.blocks or puzzle.sums or puzzle.differences):
            return f"{self.text} is told only the queens, not blocked squares or diagonals"
        if self.options.get("solver") == "kissat404" and task in (Task.COUNT, Task.LIST):
            return f"{self.text} cannot {task}: Kissat aborts when asked for a second solution"
        return None


def parse_spec(text: str) -> Spec:
    """Read `name:option=value:...`, or the path of a model file."""
    text = str(text).strip()
    if text.endswith(".py"):
        if not Path(text).is_file():
            raise InputError(f"model file {text!r} does not exist")
        return Spec(text, USER_FILE, {})
    name, *settings = text.split(":")
    info = MODELS[_one_of(name, MODELS, "model")]
    options: dict[str, str] = {}
    for setting in settings:
        option, _, value = setting.partition("=")
        if not info.options:
            raise InputError(f"unknown option {option!r}: {name} has no options")
        _one_of(option, info.options, f"{name} option")
        if option in options:
            raise InputError(f"{text!r} sets {option} twice")
        if reason := _REFUSED_VALUES.get((name, value)):
            raise InputError(f"{name} refuses {setting}: {reason}")
        options[option] = _one_of(value, info.options[option], f"{name} {option}")
    return Spec(text, info, options)


def _one_of(value: str, choices: Collection[str], what: str) -> str:
    if value not in choices:
        raise InputError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")
    return value

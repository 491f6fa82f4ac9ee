"""A model as users name it, such as `sat:solver=glucose4`, and whether it can take a job."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from queenslab.errors import InputError, require_one_of
from queenslab.models.registry import REGISTERED, ModelInfo, Registration
from queenslab.puzzle import Puzzle
from queenslab.results import Task
from queenslab.runners.isolation.events import Emit, Phase, import_off_the_clock
from queenslab.saving import in_use

AUTO = Registration(
    ModelInfo("auto", "Picks a suitable model for the puzzle and the task, and says which"),
    "queenslab.runners.tasks.auto",
)
MODELS = {each.info.name: each for each in (*REGISTERED, AUTO)}
_MODEL_FILE = Registration(
    ModelInfo("userfile", "A Python file that defines solutions(n, queens)", max_size=10**6),
    "queenslab.runners.tasks.model_file",
    foreign=True,
    reduced=False,
    givens_only=True,
)


@dataclass(frozen=True)
class Spec:
    text: str
    model: Registration
    options: Mapping[str, str]
    """Those that the user set."""
    file: Path | None = None
    """The user's own, if the model is one."""

    @property
    def info(self) -> ModelInfo:
        return self.model.info

    def load(self, emit: Emit) -> Any:
        """What has `build` and `search`, as models/contract.py describes them."""
        module = import_off_the_clock(self.model.module, emit)
        if self.file is None:
            return module
        emit(Phase("load"))
        return module.ModelFile(self.text)

    def refusal(self, puzzle: Puzzle, task: Task) -> str | None:
        """Why this model cannot do the task on the puzzle, or None if it can."""
        info, known = self.info, self.model.restrictions
        settings = (f"{option}={value}" for option, value in self.options.items())
        restrictions = [known[setting] for setting in settings if setting in known]
        rows_left = puzzle.n - len(puzzle.queens)
        max_rows = min([info.max_rows, *(each.max_rows for each in restrictions)])
        if task not in info.tasks:
            return f"{self.text} can only {' or '.join(info.tasks)}, not {task}"
        if info.empty_only and not puzzle.is_empty:
            return f"{self.text} takes empty boards only"
        if puzzle.n > info.max_size:
            return f"{self.text} takes boards up to n={info.max_size:,}, not n={puzzle.n:,}"
        if rows_left > max_rows:
            return f"{self.text} takes up to {max_rows:,} empty rows, not {rows_left:,}"
        if self.model.givens_only and (puzzle.blocks or puzzle.sums or puzzle.differences):
            return f"{self.text} is told only the queens, not blocked squares or diagonals"
        unable = (each.why for each in restrictions if task not in each.tasks)
        return next((f"{self.text} cannot {task}: {why}" for why in unable), None)


def parse_spec(text: str) -> Spec:
    """Read `name:option=value:...`, or the path of a model file."""
    text = str(text).strip()
    if text.endswith(".py"):
        if not Path(text).is_file():
            raise InputError(f"model file {text!r} does not exist")
        in_use(text, "the model file")
        return Spec(text, _MODEL_FILE, {}, Path(text))
    name, *settings = text.split(":")
    require_one_of("model", name, MODELS)
    model, info = MODELS[name], MODELS[name].info
    options: dict[str, str] = {}
    for setting in settings:
        option, _, value = setting.partition("=")
        if not info.options:
            raise InputError(f"unknown option {option!r}: {name} has no options")
        require_one_of(f"{name} option", option, info.options)
        if option in options:
            raise InputError(f"{text!r} sets {option} twice")
        if (restriction := model.restrictions.get(setting)) and not restriction.tasks:
            raise InputError(f"{name} refuses {setting}: {restriction.why}")
        require_one_of(f"{name} {option}", value, info.options[option])
        options[option] = value
    return Spec(text, model, options)

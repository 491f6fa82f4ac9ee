"""A model as users name it, such as `sat:solver=glucose4`, and whether it can take a job."""

import os
import re
import shlex
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from shutil import which
from typing import NamedTuple

from queenslab._util.saving import in_use, is_guarding_inputs, role_of
from queenslab.core.answers import Task
from queenslab.core.puzzle import ALL_RULES, Puzzle
from queenslab.errors import InputError, require_one_of
from queenslab.models.registration import (
    ModelInfo,
    Need,
    OpenOption,
    Registration,
    Restriction,
    command_words,
    options_of,
)
from queenslab.models.registry import MORE_FAMILIES, REGISTERED
from queenslab.runners.loading.files_used import C_SUFFIXES, files_used_or_named
from queenslab.runners.loading.functions import Function

USED_BY_MODEL = "a file that the model uses"

AUTO = Registration(
    ModelInfo(
        "auto",
        "Picks a suitable model for the puzzle and the task, and says which",
        rules=ALL_RULES,
    ),
    "queenslab.runners.auto.choice",
)
MODELS = {each.info.name: each for each in (*REGISTERED, AUTO, *MORE_FAMILIES)}
_MODEL_FILE = Registration(
    # Which rules it has is known only once it is loaded.
    ModelInfo("userfile", "A file of the user's own", rules=ALL_RULES, max_size=10**6),
    "queenslab.runners.loading.adapters",
    open_option=OpenOption("KEY", "any keyword that its function takes"),
    foreign=True,
)


def _with_options(needs: Need | None, *options: str) -> Registration:
    """A user's model that takes no options but `rules` and these."""

    def check(name: str, value: str) -> None:
        require_one_of("option", name, ("rules", *options))

    return replace(_MODEL_FILE, open_option=OpenOption("KEY", "", check), needs=needs)


def _compiled_by(compiler: str, advice: str) -> Registration:
    return _with_options(Need(compiler, advice, is_program=True), "parameter")


MODEL_FILES = {
    ".py": _MODEL_FILE,
    ".ipynb": _MODEL_FILE,
    ".mzn": _with_options(MODELS["minizinc"].needs, "parameter", "variable", "solver"),
    **dict.fromkeys((".lp", ".asp"), _with_options(MODELS["asp"].needs, "parameter", "variable")),
    **dict.fromkeys(C_SUFFIXES, _compiled_by("c++", "install a C++ compiler, such as g++")),
    ".c": _compiled_by("cc", "install a C compiler, such as gcc"),
    ".java": _compiled_by("javac", "install a Java Development Kit"),
}
PROGRAM = "program"
_PROGRAM = _with_options(Need("{command}", "give its path", is_program=True), "command")
_SUFFIXES = "|".join(map(re.escape, MODEL_FILES))
_FILE = re.compile(rf"(?is).+(?P<suffix>{_SUFFIXES})(?:::(?P<entry>[\w.]+))?")
# A colon starts an option only before "name=", so that a value may be a Windows path.
_NEXT_OPTION = re.compile(r":(?=\w+=)")


class Command(NamedTuple):
    """Any program of the user's, with its arguments."""

    name: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Spec:
    text: str
    model: Registration
    options: Mapping[str, str]
    """Those that the user set."""
    own: Path | Function | Command | None = None
    """The user's file, function or command, if the model is one."""
    entry: str | None = None
    """The function of that file, where the user named it."""
    answered_by: str | None = None
    """The model with its formulation, where the registry chose that for a job."""

    @property
    def info(self) -> ModelInfo:
        return self.model.info

    @property
    def missing(self) -> str | None:
        """What this machine lacks to run it."""
        needs = self.model.needs
        return needs.lack(self.options) if needs else None

    def option(self, name: str) -> str:
        return self.options.get(name, self.info.options[name][0])

    @property
    def module(self) -> str:
        """The one file that this name and these options stand for."""
        for setting in self._settings:
            if setting in self.model.files:
                return self.model.files[setting]
        return self.model.module

    @property
    def keywords(self) -> dict[str, str | float]:
        return self.model.keywords(self.options)

    def for_job(self, puzzle: Puzzle, task: Task) -> "Spec":
        """With the formulation that the registry has for this job, unless the user named one."""
        if module := self.model.modules_for_rules.get(puzzle.rules_needed[0]):
            return replace(self, model=replace(self.model, module=module))
        formulation = None
        if task.optimizes and self.model.for_best:
            formulation = self.model.for_best
        elif not puzzle.is_classic:
            formulation = self.model.for_other_rules
        if formulation is None or "formulation" in self.options:
            return self
        options = {**self.options, "formulation": formulation}
        return replace(self, options=options, answered_by=f"{self.text}:formulation={formulation}")

    def refusal_of_weights(self, puzzle: Puzzle) -> str | None:
        most = self.model.max_cost
        if sum(max(map(abs, row)) for row in puzzle.weights) <= most:
            return None
        return f"{self.text} could overflow or round: it takes weights that total up to {most:,}"

    def refusal(self, puzzle: Puzzle, task: Task) -> str | None:
        """Why this model cannot do the task on the puzzle, or None if it can."""
        info = self.info
        restrictions = self._restrictions
        rows_left = puzzle.n - len(puzzle.queens)
        max_rows = min([info.max_rows, *(each.max_rows for each in restrictions)])
        if refusal := self.solver_refusal(puzzle, task):
            return refusal
        for rules in info.rules, *(each.rules for each in restrictions):
            if lack := lacking_rules(rules, puzzle):
                return f"{self.text} {lack}"
        if info.empty_only and not puzzle.is_bare:
            return f"{self.text} takes empty boards only"
        if puzzle.n > info.max_size:
            return f"{self.text} takes boards up to n={info.max_size:,}, not n={puzzle.n:,}"
        if rows_left > max_rows:
            return f"{self.text} takes up to {max_rows:,} empty rows, not {rows_left:,}"
        return None

    def solver_refusal(self, puzzle: Puzzle, task: Task) -> str | None:
        """The part of `refusal` that holds however the model is written, and so for a copy too."""
        if missing := self.missing:
            return f"{self.text} {missing}"
        if task not in self.info.tasks:
            return f"{self.text} can only {' or '.join(self.info.tasks)}, not {task}"
        for restriction in self._restrictions:
            if task not in restriction.tasks:
                return f"{self.text} cannot {task}: {restriction.why}"
        return self.refusal_of_weights(puzzle) if task.optimizes else None

    @property
    def _settings(self) -> list[str]:
        return [f"{option}={value}" for option, value in self.options.items()]

    @property
    def _restrictions(self) -> list[Restriction]:
        known = self.model.restrictions
        return [known[setting] for setting in self._settings if setting in known]


def lacking_rules(rules: Collection[str], puzzle: Puzzle) -> str | None:
    lacking = [name for name in puzzle.rules_needed if name not in rules]
    return f"has only the {' and '.join(rules)} rules, not {lacking[0]}" if lacking else None


def spec_of(model: str, own: Path | Function | None) -> Spec:
    return Spec(model, _MODEL_FILE, {}, own) if own else parse_spec(model)


def is_model_file(text: str) -> bool:
    return bool(_FILE.fullmatch(_NEXT_OPTION.split(text.strip())[0]))


def is_command(text: str) -> bool:
    return text.strip().startswith(f"{PROGRAM}:command=")


def is_users_own(text: str) -> bool:
    """Whether this names a user's file, function, command or solver program."""
    name, *settings = _NEXT_OPTION.split(text.strip())
    is_program = any(setting.startswith("command=") for setting in settings)
    return is_program or name.endswith("()") or is_model_file(name)


def parse_spec(text: str, home: Path | None = None) -> Spec:
    """Read `name:option=value:...`, where the name may be the path of a model file.

    With `home`, paths start from that folder, and the spec's text has them in full.
    """
    text = str(text).strip()
    name, *settings = _NEXT_OPTION.split(text)
    if file_name := _FILE.fullmatch(name):
        return _spec_of_file(text, file_name, settings, home)
    return _spec_of_name(text, name, settings, home)


def _spec_of_file(
    text: str, file_name: re.Match[str], settings: list[str], home: Path | None
) -> Spec:
    name, suffix, entry = file_name.group(0, "suffix", "entry")
    if home is not None:
        name = os.path.abspath(home / name)
    file = Path(name.removesuffix(f"::{entry}"))
    if not file.is_file():
        raise InputError(f"model file {str(file)!r} does not exist")
    model = MODEL_FILES[suffix.lower()]
    if entry and model is not _MODEL_FILE:
        instead = f"; here write :variable={entry}" if suffix in (".mzn", ".lp") else ""
        raise InputError(f"::{entry} names a Python function{instead}")
    _guard(file)
    options = _distinct_options(text, settings)
    if home is not None:
        text = _text_of(name, options)
    return Spec(text, checked_variant(model, options), options, file, entry)


def _spec_of_name(text: str, name: str, settings: list[str], home: Path | None) -> Spec:
    """For a built-in model, or for `program`."""
    name, *malformed = name.split(":")  # These are refused below, as unknown options or values.
    if name == PROGRAM:
        model = _PROGRAM
    else:
        require_one_of("model", name, MODELS)
        model = MODELS[name]
    options = _distinct_options(text, malformed + settings)
    model = checked_variant(model, options)
    if name == PROGRAM and not options.get("command"):
        raise InputError(f"say which program, as in {PROGRAM}:command=./queens")
    if "command" in options:
        options["command"] = _located(options["command"], home)
    if home is not None:
        text = _text_of(name, options)
    if name == PROGRAM:
        return Spec(text, model, options, Command(text, tuple(command_words(options["command"]))))
    return Spec(text, model, options)


def _distinct_options(text: str, settings: list[str]) -> dict[str, str]:
    options = options_of(settings)
    if len(options) < len(settings):
        raise InputError(f"{text!r} sets an option twice")
    return options


def _text_of(name: str, options: Mapping[str, str]) -> str:
    return ":".join([name, *(f"{option}={value}" for option, value in options.items())])


def checked_variant(model: Registration, options: Mapping[str, str]) -> Registration:
    """The model that takes these options. Raises InputError if it refuses one."""
    for option in options.keys() & model.variants:
        model = model.variants.get(option, model)  # Several options may choose one variant.
    for option, value in options.items():
        model.check_option(option, value)
    return model


def _guard(file: Path) -> None:
    """No output may replace a model file, a module that it imports or a file that it names."""
    is_new = role_of(file) is None
    in_use(file, "the model file")
    if is_new and is_guarding_inputs():
        for used in files_used_or_named(file):
            in_use(used, USED_BY_MODEL)


def _located(command: str, home: Path | None) -> str:
    """The command with its program's path in full, and from `home` those of its files too."""

    def in_full(word: str) -> str:
        return os.path.abspath((home or Path()) / os.path.expanduser(word))

    is_one_path = os.path.dirname(command) and which(in_full(command))  # It may have spaces.
    program, *arguments = [command] if is_one_path else command_words(command)
    if os.path.dirname(program):
        program = in_full(program)
        in_use(program, "the solver program")
    for index, word in enumerate(arguments):
        path = in_full(word)
        if os.path.isfile(path):
            in_use(path, "a file of the solver program")
            if home or word.startswith("~"):
                arguments[index] = path
    if which(program) and not arguments:
        return program
    return shlex.join([program, *arguments])


@cache
def canonical_name(text: str) -> str:
    """The same for all ways to name one model. The text may be from any release's records."""
    name, *settings = _NEXT_OPTION.split(text)
    if name in MODELS:
        settings = MODELS[name].without_defaults(settings)
    if _FILE.fullmatch(name):
        name = os.path.abspath(name)
    return ":".join([name, *sorted(set(settings))])


def expanded(names: Iterable[str]) -> list[str]:
    """The names, with "all" replaced by every installed complete model."""
    found = []
    for name in (str(each).strip() for each in names):
        if name == "all":
            found += _installed_complete_models()
        else:
            found.append(name)
    return found


def _installed_complete_models() -> list[str]:
    """`auto` is left out, since it would only repeat another."""
    specs = (Spec(name, model, {}) for name, model in MODELS.items() if model is not AUTO)
    return [spec.text for spec in specs if spec.info.complete and not spec.missing]

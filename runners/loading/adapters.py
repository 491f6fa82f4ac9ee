"""Gives any model its driver, so that the tasks see only the one contract.

A user's file may have `build` and `search`, as a built-in model has. languages.py adapts a model in
MiniZinc or ASP, and programs.py any other program.
"""

import inspect
import os
import shutil
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import Any

from queenslab._util.codec import digest_of
from queenslab._util.text import printable
from queenslab.core.answers import Task
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.models.contract import Effort, Settings, Visit
from queenslab.models.reduced import Reduced
from queenslab.runners.isolation.events import Emit, Phase
from queenslab.runners.loading import compiled
from queenslab.runners.loading.calling import FunctionProgram, capture_printing
from queenslab.runners.loading.clock import Clock
from queenslab.runners.loading.driver import Driver, NoEntry, Noted, backend_of
from queenslab.runners.loading.functions import Function, typed_options
from queenslab.runners.loading.importing import PythonFile, act_as_a_notebook, blaming
from queenslab.runners.loading.languages import LANGUAGES
from queenslab.runners.loading.outline import SCRIPT
from queenslab.runners.loading.processes import CommandLauncher, ProcessProgram
from queenslab.runners.loading.programs import Program, ProgramDriver
from queenslab.runners.loading.replies import as_columns
from queenslab.runners.loading.scripts import ScriptLauncher
from queenslab.runners.loading.spec import MODELS, Command, Spec, checked_variant
from queenslab.runners.loading.syntax import bound_by


def driver_for(spec: Spec, settings: Settings, emit: Emit) -> Driver:
    if spec.own is None:
        return Driver(spec, settings, emit)
    emit(Phase("load"))
    driver = _own_driver(spec, spec.own, settings, emit)
    assert driver.module  # Its version is recorded even if the givens settle the puzzle.
    return driver


def _own_driver(
    spec: Spec, own: Path | Function | Command, settings: Settings, emit: Emit
) -> Driver:
    suffix = own.suffix.lower() if isinstance(own, Path) else ""
    if suffix in LANGUAGES:
        return LANGUAGES[suffix](spec, settings, emit)
    clock = Clock(emit)
    act_as_a_notebook()
    capture_printing()
    module: Any = SimpleNamespace()
    programs: list[Program]
    if isinstance(own, Command):
        module.version = _digest_of_files(own)
        programs = [ProcessProgram(CommandLauncher(own.words), clock)]
    elif isinstance(own, Function):
        module.solutions = own.unpack()
        programs = [FunctionProgram(module, "solutions", spec.options, clock)]
    elif suffix in compiled.SUFFIXES:
        with clock.stopped():
            launchers = compiled.launchers(own, spec.options.get("parameter"))
        programs = [ProcessProgram(each, clock) for each in launchers]
    else:
        return _python_driver(spec, PythonFile(own), settings, clock)
    return ProgramDriver(spec, settings, clock, module, programs)


def _digest_of_files(command: Command) -> str:
    """A command is another model once its program is rebuilt, or a file that it names is edited."""
    program, *arguments = command.words
    files = filter(os.path.isfile, [shutil.which(program) or program, *arguments])
    return digest_of(b"".join(Path(each).read_bytes() for each in files))[:12]


def _python_driver(spec: Spec, file: PythonFile, settings: Settings, clock: Clock) -> Driver:
    entries = _entries(spec, file)
    if SCRIPT in entries:
        return _script_driver(spec, file, entries[1:], settings, clock)
    entry = entries[0] if entries else None
    module = file.load(entry)
    entry = _loaded_entry(spec, file, module, entry)
    if file.failures:
        first = file.failures[0]
        clock(Noted.of(first.error, *file.program.place(first.line)))
    if entry is None:
        return FileDriver(spec, settings, clock, module, file)
    function = FunctionProgram(module, entry, spec.options, clock, file)
    return ProgramDriver(spec, settings, clock, module, [function], file)


def _loaded_entry(
    spec: Spec, file: PythonFile, module: ModuleType, expected: str | None
) -> str | None:
    """The function to call, now that the file has run. None stands for `build` and `search`."""
    functions = {name for name, value in vars(module).items() if callable(value)}
    if not spec.entry and "solutions" in functions:
        return "solutions"
    if not spec.entry and {"build", "search"} <= functions:
        return None
    if expected and expected.partition(".")[0] in functions:
        return expected
    missing = [expected] if expected else ["solutions", "build", "search"]
    for name in missing:
        if cause := file.cause_of_missing(name):
            raise cause
    raise _no_entry(file, spec.entry)


def _script_driver(
    spec: Spec, file: PythonFile, functions: list[str], settings: Settings, clock: Clock
) -> Driver:
    # This refuses any option but the one that a script has.
    typed_options(lambda parameter="": None, spec.options, skipped=0)
    module = file.new_module()  # It is not run here, but may say which rules it has.
    statements = file.outline.statements
    file.run((each for each in statements if bound_by([each]) == {"SUPPORTED_RULES"}), module)
    script = ProcessProgram(ScriptLauncher(file, spec.options.get("parameter")), clock)
    others = (FunctionProgram(None, name, spec.options, clock, file) for name in functions)
    return ProgramDriver(spec, settings, clock, module, [script, *others], file)


def _entries(spec: Spec, file: PythonFile) -> list[str]:
    """The script, a function, or the script and then a function. Empty if that is not clear."""
    outline = file.outline
    if spec.entry:
        return [spec.entry]
    if outline.has_a_model_form:
        return []
    if "parameter" in spec.options:
        return [SCRIPT]
    if len(outline.functions) != 1:
        return [SCRIPT] if SCRIPT in outline.entries else []
    (function,) = outline.functions
    has_options = bool(spec.options.keys() - {"rules"})
    if file.program.is_notebook or has_options or outline.takes_givens_or_weights(function):
        return outline.functions
    return outline.entries


def _no_entry(file: PythonFile, asked: str | None) -> NoEntry:
    name, entries = file.path.name, file.outline.entries
    if asked:
        return NoEntry(f"{name} defines no {asked}")
    if len(entries) > 1:
        choices = " or ".join(f"{name}::{each}" for each in entries)
        return NoEntry(f"several functions of {name} take the size; choose one, as in {choices}")
    message = (
        f"{name} takes no size: it defines no function that needs only n and returns or prints its"
        " answer, reads no argument or input, and has no constant such as N"
    )
    if file.failures:
        first = file.failures[0]
        message += printable(f"; and its line {first.line} raises {first.error!r}", 200)
    return NoEntry(message)


class FileDriver(Driver):
    """For a user's file with `build` and `search`. It checks the options, and what comes back."""

    def __init__(
        self, spec: Spec, settings: Settings, emit: Emit, module: Any, file: PythonFile
    ) -> None:
        super().__init__(spec, settings, emit, module)
        self._file = file
        sys.stdout = sys.stderr  # What it prints is no answer, so that need not be captured.
        self._as_original = _as_original(spec, module)

    def refusal(self, puzzle: Puzzle, task: Task) -> str | None:
        return self._as_original.solver_refusal(puzzle, task) if self._as_original else None

    def _build(self, puzzle: Reduced) -> Any:
        with blaming(self._file):
            build = self.module.build
            return build(puzzle, **typed_options(build, self.spec.options, skipped=1))

    def _search(self, model: Any, visit: Visit, settings: Settings) -> Effort:
        is_wanted = True

        def checked(board: Any) -> bool:
            nonlocal is_wanted
            if is_wanted:  # A model may go on after it was told to stop.
                is_wanted = visit(as_columns(board))
            return is_wanted

        with blaming(self._file):
            return super()._search(model, checked, settings)


def _as_original(spec: Spec, module: ModuleType) -> Spec | None:
    """A copy hands some options on to its backend. Those are checked as the original's are."""
    backend = backend_of(module)
    original = MODELS.get(backend.__name__.rpartition(".")[2]) if backend else None
    if original is None:
        return None
    parameters = inspect.signature(module.build).parameters
    options = {
        name: value
        for name, value in spec.options.items()
        if name not in parameters and name != "rules"
    }
    choosing_a_file = {setting.partition("=")[0] for setting in original.files}
    for name, value in options.items():
        if name in choosing_a_file:
            setting = f"{name}={value}"
            raise InputError(
                f"a copy has only the model that is written in it; for {setting}, copy that file:"
                f" queenslab models {original.info.name}:{setting}"
            )
    takes_others = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    handed_on = options if takes_others else {}
    return Spec(spec.text, checked_variant(original, handed_on), handed_on)

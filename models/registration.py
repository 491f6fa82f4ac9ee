"""What the registry can say about a model: its tasks, options, limits and needs."""

import reprlib
import shlex
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

from queenslab._util.codec import Plain
from queenslab.core.answers import Task
from queenslab.core.puzzle import ALL_RULES, CLASSIC, MAX_SIZE
from queenslab.errors import InputError, require_one_of

BY_SEARCH = Task.SOLVE, Task.FIRST, Task.COUNT, Task.LIST, Task.BEST
"""The tasks that need only a model's `search`. A model has any other only if it lists it."""
MAX_FLOAT_COST = 10**7
"""Past this total of the weights, a solver that works in floating point could round."""


@dataclass(frozen=True)
class Number:
    """An option that takes a number. It must be whole if the default is an int."""

    meaning: str
    default: float
    least: float = 0
    most: float = 1_000_000_000

    @property
    def allowed(self) -> str:
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        return f"{kind} from {self.least:,} to {self.most:,}"

    def read(self, what: str, text: str) -> float:
        with suppress(ValueError):
            number = type(self.default)(text)
            if self.least <= number <= self.most:
                return number
        raise InputError(f"{what} must be {self.allowed}, not {reprlib.repr(text)}")


@dataclass(frozen=True)
class ModelInfo(Plain):
    """What a model is and what it can do."""

    name: str
    summary: str
    options: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Each option's values, the default first."""
    tasks: tuple[Task, ...] = BY_SEARCH
    rules: tuple[str, ...] = (CLASSIC,)
    complete: bool = True
    """Whether it can prove a puzzle impossible."""
    lexicographic: bool = False
    """Whether it finds solutions in lexicographic order."""
    empty_only: bool = False
    max_size: int = MAX_SIZE
    max_rows: int = MAX_SIZE
    """The most rows that may be left to fill."""
    missing: str | None = None
    """In `list_models()`: what this machine lacks to run it, and how to get that."""
    numbers: Mapping[str, Number] = field(default_factory=dict)
    """The options that take a number."""


@dataclass(frozen=True)
class Restriction:
    """What one value of an option cannot do."""

    why: str = ""
    tasks: tuple[Task, ...] = BY_SEARCH
    """Those that it can do. With none, the value is refused as soon as it is named."""
    rules: tuple[str, ...] = ALL_RULES
    max_rows: int = MAX_SIZE


class OpenOption(NamedTuple):
    """An option whose values are too many to list. A name in capitals stands for any name."""

    name: str
    meaning: str
    check: Callable[[str, str], None] = lambda name, value: None

    def stands_for(self, option: str) -> bool:
        return self.name == option or self.name.isupper()


def options_of(settings: Iterable[str]) -> dict[str, str]:
    """Each option's value, from settings such as "values=left"."""
    options = {}
    for setting in settings:
        option, _, value = setting.partition("=")
        options[option] = value
    return options


def command_words(command: str) -> list[str]:
    """A program and its arguments, split as by a shell unless the whole names a program."""
    from shutil import which

    if which(command):
        return [command]
    words = shlex.shlex(command, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    words.escape = "" if sys.platform == "win32" else "\\"
    try:
        return list(words) or [command]
    except ValueError as error:
        raise InputError(f"cannot split the command {command!r}: {str(error).lower()}") from None


class Need(NamedTuple):
    """A module or a program that does not come with queenslab."""

    name: str
    """It may name an option, as in "{command}"."""
    advice: str
    is_program: bool = False

    def lack(self, options: Mapping[str, str]) -> str | None:
        from importlib.util import find_spec
        from shutil import which

        name = self.name.format(**options)
        if self.is_program:
            program = command_words(name)[0]
            return None if which(program) else f"needs the program {program}: {self.advice}"
        return None if find_spec(name) else f"needs the module {name}: {self.advice}"


@dataclass(frozen=True)
class Registration:
    """A model, with all that the runners need to know before they import it."""

    info: ModelInfo
    module: str
    files: Mapping[str, str] = field(default_factory=dict)
    """By "option=value", the module that runs in its place. That module is not told the option."""
    modules_for_rules: Mapping[str, str] = field(default_factory=dict)
    """By the name of a rule, the module that has the same search compiled for that rule."""
    for_other_rules: str | None = None
    """The formulation that runs under other rules than the classic, unless the user names one."""
    for_best: str | None = None
    """Likewise for the task best, under any rules."""
    restrictions: Mapping[str, Restriction] = field(default_factory=dict)
    """By "option=value", or by "option" for all of its values."""
    open_option: OpenOption | None = None
    variants: Mapping[str, "Registration"] = field(default_factory=dict)
    """The model that takes over when an option is set."""
    needs: Need | None = None
    library: str = ""
    """The package that does its searching, if the model states no version of its own."""
    max_cost: float = inf
    """Past this total of the weights, the solver would overflow or round."""
    foreign: bool = False
    """Whether it runs code that is not ours, so that its process must not be used again."""

    @property
    def every_option(self) -> dict[str, tuple[str, ...]]:
        """With those of its variants."""
        options = dict(self.info.options)
        for variant in self.variants.values():
            options |= variant.info.options
        return options

    def keywords(self, options: Mapping[str, str]) -> dict[str, str | float]:
        """What the model's file is told: all options but those that chose it."""
        told: dict[str, str | float] = {}
        for option, value in options.items():
            if option in self.info.numbers:
                told[option] = self._number(option, value)
            elif f"{option}={value}" not in self.files:
                told[option] = value
        return told

    def without_defaults(self, settings: Iterable[str]) -> list[str]:
        """Of settings such as "values=left", those that tell this model from another."""
        options = options_of(settings)
        defaults = {option: values[0] for option, values in self.every_option.items()}
        defaults |= {option: str(each.default) for option, each in self.info.numbers.items()}
        kept = {option: value for option, value in options.items() if value != defaults.get(option)}
        chooses_a_variant = any(option in self.variants for option in options)
        if chooses_a_variant and not any(option in self.variants for option in kept):
            # Even with its default value, such an option chooses another model.
            option = next(iter(self.variants))
            kept[option] = defaults[option]
        return [f"{option}={value}" for option, value in kept.items()]

    def _number(self, option: str, value: str) -> float:
        return self.info.numbers[option].read(f"{self.info.name} {option}", value)

    def check_option(self, option: str, value: str) -> None:
        """Raise InputError unless the model takes this option with this value."""
        name = self.info.name
        listed = self.info.options
        refused = self.restrictions.get(f"{option}={value}") or self.restrictions.get(option)
        if refused and not refused.tasks:
            raise InputError(f"{name} refuses {option}={value}: {refused.why}")
        if option in listed:
            require_one_of(f"{name} {option}", value, listed[option])
        elif option in self.info.numbers:
            self._number(option, value)
        elif self.open_option and self.open_option.stands_for(option):
            self.open_option.check(option, value)
        elif self._option_names:
            require_one_of(f"{name} option", option, self._option_names)
        else:
            raise InputError(f"unknown option {option!r}: {name} has no options")

    @property
    def _option_names(self) -> list[str]:
        names = [*self.info.options, *self.info.numbers, *self.variants]
        if self.open_option:
            names.append(self.open_option.name)
        return names

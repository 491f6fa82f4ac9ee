"""The `models` command."""

from collections.abc import Iterator, Sequence
from typing import Annotated, TextIO

from rich.table import Table
from typer import Argument

from queenslab.cli import options
from queenslab.cli.inputs import PuzzleOptions
from queenslab.cli.output import Exit, Output
from queenslab.cli.tables import plain_console, plain_table
from queenslab.core.answers import Task
from queenslab.core.puzzle import ALL_RULES, MAX_SIZE
from queenslab.models.registration import ModelInfo
from queenslab.notations import write_json
from queenslab.runners.catalogue import (
    BUILD_SECONDS,
    ModelSource,
    list_models,
    model_source,
    with_size,
)
from queenslab.runners.loading.spec import MODELS
from queenslab.runners.timed_runs import DEFAULT_MEMORY_MB

_PAGE_WIDTH = 110


def command(
    to: Output,
    reading: PuzzleOptions,
    name: Annotated[
        str | None,
        Argument(metavar="NAME", help="Show the source of this model. The name may have options."),
    ] = None,
    puzzle: Annotated[
        str | None,
        Argument(
            metavar="PUZZLE",
            help="Also count the model's variables and constraints for this puzzle.",
        ),
    ] = None,
    time_limit: options.TimeLimit = BUILD_SECONDS,
    memory_limit: options.MemoryLimit = DEFAULT_MEMORY_MB,
) -> int:
    """List the models, or show one's source and its size for a puzzle.

    Example: queenslab models sat:encoding=pairwise 8
    """
    if puzzle is None:
        reading.refuse_without_puzzle("a model's NAME and a PUZZLE")
    with to.open() as stream:
        if name is None and to.as_json:
            listed = [m.to_json() | {"option_max_rows": _option_limits(m)} for m in list_models()]
            write_json(stream, {"models": listed})
        elif name is None:
            _print_models(stream, list_models())
        else:
            asked = None if puzzle is None else reading.one(puzzle)
            shown = model_source(name, asked, time_limit=time_limit, memory_limit=memory_limit)
            if to.as_json:
                write_json(stream, shown.to_json())
            else:
                _print_source(stream, shown)
    return Exit.ANSWERED


def _option_limits(info: ModelInfo) -> dict[str, int]:
    """The option settings that take fewer empty rows than the model's default does."""
    restrictions = MODELS[info.name].restrictions.items()
    return {setting: each.max_rows for setting, each in restrictions if each.max_rows < MAX_SIZE}


def _print_models(stream: TextIO, models: Sequence[ModelInfo]) -> None:
    table = plain_table()
    table.add_column("model", style="bold", no_wrap=True)
    for heading in "what it is", "tasks", "limits":
        table.add_column(heading)
    for info in models:
        tasks = "all" if set(info.tasks) == set(Task) else ", ".join(info.tasks)
        table.add_row(info.name, info.summary, tasks, "\n".join(_limits(info)))
    console = plain_console(stream)
    console.width = min(console.width, _PAGE_WIDTH)
    console.print(table)
    console.print(f"\nThe tasks are {', '.join(Task)}.")
    console.print("Options follow colons, as in sat:solver=glucose4. The default comes first.\n")
    console.print(_options_table(models))
    if missing := [f"{info.name} {info.missing}" for info in models if info.missing]:
        console.print("\n" + "\n".join(missing))
    console.print("\nTo read a model: queenslab models NAME [PUZZLE]")


def _limits(info: ModelInfo) -> Iterator[str]:
    if info.max_rows < MAX_SIZE:
        yield f"{info.max_rows:,} empty rows"
    if info.max_size < MAX_SIZE or info.max_rows == MAX_SIZE:
        yield f"n up to {info.max_size:,}"
    if info.rules != ALL_RULES:
        yield f"{', '.join(info.rules)} rules only"
    if info.empty_only:
        yield "empty boards only"
    if info.missing:
        yield "not installed"
    if not info.complete:
        yield "cannot prove impossible"


def _options_table(models: Sequence[ModelInfo]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    for info in models:
        limits = {key: f" ({rows:,} empty rows)" for key, rows in _option_limits(info).items()}
        for option, values in info.options.items():
            named = (value + limits.get(f"{option}={value}", "") for value in values)
            table.add_row(f"{info.name}:{option}", ", ".join(named))
        for option, number in info.numbers.items():
            described = f"{number.default} ({number.meaning}: {number.allowed})"
            table.add_row(f"{info.name}:{option}", described)
        for line in _variants_in_words(info):
            table.add_row("", line)
        for model in MODELS[info.name], *MODELS[info.name].variants.values():
            if other := model.open_option:
                table.add_row(f"{info.name}:{other.name}", other.meaning)
    return table


def _variants_in_words(info: ModelInfo) -> Iterator[str]:
    """Where a listed option brings in another model, even its default changes what runs."""
    variants = MODELS[info.name].variants
    if listed := [option for option in info.options if option in variants]:
        other = variants[listed[0]].info
        limits = ", ".join(_limits(other))
        yield f"With {' or '.join(listed)}: {other.summary.lower()} ({limits})"


def _print_source(stream: TextIO, shown: ModelSource) -> None:
    text = with_size(shown)
    if stream.isatty():
        from rich.syntax import Syntax

        code = Syntax(text.rstrip(), "python", theme="ansi_dark", word_wrap=True)
        plain_console(stream).print(code)
    else:
        stream.write(text)

"""Reads a suite file into the runs that it asks for. docs/campaigns.md describes the keys."""

import math
import os
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from queenslab._util.saving import in_use
from queenslab._util.stable_random import MAX_SEED
from queenslab.core.answers import Task
from queenslab.errors import InputError, require_one_of
from queenslab.models.registry import TEACHING_MODELS
from queenslab.runners.bench.expectations import FileNames, with_expectations
from queenslab.runners.bench.sources import SuitePuzzle, source_of
from queenslab.runners.bench.suite_table import SuiteTable
from queenslab.runners.comparing.race import MAX_REPEAT
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.judge import Expected
from queenslab.runners.loading.spec import expanded, parse_spec
from queenslab.runners.store.digests import Digests, model_digests
from queenslab.runners.store.planned import PlannedRun
from queenslab.runners.store.records import Key
from queenslab.runners.tasks import require_classes
from queenslab.runners.tasks.job import MAX_THREADS, Job
from queenslab.runners.timed_runs import DEFAULT_MEMORY_MB, DEFAULT_SECONDS

BUILT_IN = Path(__file__).parent / "suites"
MAX_RUNS = 1_000_000
MAX_SUITE_BYTES = 4 << 20
MAX_CONSTRAINTS = 20_000_000
_SUITE_WIDE = ("name", "time_limit", "memory_limit", "threads", "seed", "labels")


@dataclass(frozen=True)
class Suite:
    name: str
    planned_runs: tuple[PlannedRun, ...]
    """Interleaved, so that a slow spell hits every model alike."""
    labels: Mapping[str, str]
    without_answer: int
    """How many puzzles are left out by the `expect` of their own `[[puzzles]]`."""


class _Model(NamedTuple):
    name: str
    """As the suite has it."""
    runnable: str
    """With its paths in full."""
    digests: Digests


class _Block(NamedTuple):
    """One `[[puzzles]]` table, with what it inherits."""

    table: SuiteTable
    number: int
    entries: Iterator[tuple[SuitePuzzle, Expected | None]]
    models: Sequence[_Model]
    tasks: Sequence[Task]
    repeat: int
    fundamental: bool


def built_in_suites() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.toml"))


def load_suite(
    source: str | os.PathLike[str],
    models: Sequence[str] | None = None,
    time_limit: float | None = None,
    memory_limit: float | None = None,
) -> Suite:
    """A built-in suite by name, or a file. The other arguments replace the suite's own."""
    Limits(time_limit, memory_limit)  # A bad one is refused here, and not blamed on the suite.
    chosen = None if models is None else [_model(name, Path()) for name in models]
    path = BUILT_IN / f"{source}.toml" if source in built_in_suites() else Path(source)
    if not os.path.exists(path):
        names = ", ".join(built_in_suites())
        raise InputError(f"no suite {os.fspath(source)!r}: give a TOML file, or one of {names}")
    in_use(path, "the suite")
    try:
        top = SuiteTable(_parsed(path))
        top.allow_only((*_SUITE_WIDE, "models", "tasks", "repeat", "puzzles"))
        seconds = _limit(top, "time_limit", DEFAULT_SECONDS)
        memory_mb = _limit(top, "memory_limit", DEFAULT_MEMORY_MB)
        limits = Limits(time_limit or seconds, memory_limit or memory_mb)
        name = top.get("name", str) or path.stem
        seeds = _seeds(top)
        blocks = list(_blocks(top, path.parent, chosen, len(seeds)))
        planned_runs, without_answer = _planned_runs(top, blocks, limits, seeds)
        return Suite(name, planned_runs, _labels(top, path.parent), without_answer)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _parsed(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SUITE_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror) from None
    if len(data) > MAX_SUITE_BYTES:
        raise InputError(f"too large: a suite may have {MAX_SUITE_BYTES >> 20} MiB")
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("TOML must be UTF-8 text; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"not valid TOML: {error}") from None


def _limit(top: SuiteTable, key: str, default: float) -> float | None:
    value = top.get(key, float)
    if value is None:
        return default
    if not value > 0:  # So written, it refuses nan too.
        raise top.error(key, f"must be a positive number, or inf for none, not {value:g}")
    return None if value == math.inf else value


def _seeds(top: SuiteTable) -> list[int]:
    if not isinstance(top.values.get("seed"), str | list):
        return [top.whole("seed", 0, low=0, high=MAX_SEED)]
    seeds = top.numbers("seed")
    if seeds[-1] > MAX_SEED:
        raise top.error("seed", f"must be from 0 to {MAX_SEED:,}, not {seeds[-1]}")
    return seeds


def _labels(top: SuiteTable, home: Path) -> dict[str, str]:
    table = SuiteTable(top.get("labels", dict) or {}, "labels")
    labels: dict[str, str] = {}
    for model in table.values:
        with table.about(model):
            parse_spec(model, home)
        label = (table.get(model, str) or "").strip()
        if not label or label in labels.values():
            raise table.error(model, "needs a name of its own")
        labels[model] = label
    return labels


def _blocks(
    top: SuiteTable, home: Path, chosen: list[_Model] | None, seed_count: int
) -> Iterator[_Block]:
    tables = top.values.get("puzzles", [])
    if not isinstance(tables, list):
        tables = [tables]
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise top.error("puzzles", "needs a [[puzzles]] table with sizes, files or a family")
    models = _models(top, home) or [_model(name, home) for name in TEACHING_MODELS]
    tasks = _tasks(top)
    repeat = top.whole("repeat", 1, low=1, high=MAX_REPEAT)
    file_names = FileNames(home)
    runs = 0
    for number, values in enumerate(tables, 1):
        table = SuiteTable(values, f"puzzles[{number}]")
        _refuse_suite_wide_keys(table)
        source = source_of(table, home)
        own_models = _models(table, home)
        default_task = Task.BEST if values.get("family") == "weighted" else Task.SOLVE
        block = _Block(
            table,
            number,
            entries=with_expectations(table, source, home, file_names),
            models=chosen or own_models or models,
            tasks=_tasks(table) or tasks or [default_task],
            repeat=table.whole("repeat", repeat, low=1, high=MAX_REPEAT),
            fundamental=bool(table.get("fundamental", bool)),
        )
        if block.fundamental:
            with table.about("fundamental"):
                for task in block.tasks:
                    require_classes(task, subject="")
        runs += source.size * len(block.models) * len(block.tasks) * block.repeat * seed_count
        if runs > MAX_RUNS:
            raise top.error(f"puzzles[{number}]", f"takes the suite past {MAX_RUNS:,} runs")
        yield block


def _refuse_suite_wide_keys(table: SuiteTable) -> None:
    for key in _SUITE_WIDE:
        if key in table:
            raise table.error(key, "holds for the whole suite; put it above the first [[puzzles]]")


def _models(table: SuiteTable, home: Path) -> list[_Model]:
    names = table.texts("models") if "models" in table else []
    with table.about("models"):
        return [_model(name, home) for name in expanded(names)]


def _model(name: str, home: Path) -> _Model:
    runnable = parse_spec(name, home).text
    return _Model(name, runnable, model_digests(runnable))


def _tasks(table: SuiteTable) -> list[Task]:
    names = table.texts("tasks") if "tasks" in table else []
    with table.about("tasks"):
        for name in names:
            require_one_of("task", name, Task)
    return [Task(name) for name in names]


def _planned_runs(
    top: SuiteTable, blocks: list[_Block], limits: Limits, seeds: list[int]
) -> tuple[tuple[PlannedRun, ...], int]:
    """The runs, and how many puzzles an `expect` leaves out."""
    threads = top.whole("threads", 1, low=1, high=MAX_THREADS)
    planned_runs: dict[Key, PlannedRun] = {}
    constraints = without_answer = 0
    for block in blocks:
        for entry, expected in block.entries:
            if "expect" in block.table and expected is None:
                without_answer += 1
            constraints += entry.info.constraints
            if constraints > MAX_CONSTRAINTS:
                message = f"takes the suite past {MAX_CONSTRAINTS:,} constraints in all"
                raise top.error(f"puzzles[{block.number}]", message)
            for planned in _runs_of(entry, expected, block, seeds, threads, limits):
                earlier = planned_runs.setdefault(planned.key, planned)
                if expected is not None and expected != earlier.expected:
                    message = f"{entry.info.label} comes earlier in the suite, without this answer"
                    raise block.table.error("expect", message)
    return tuple(planned_runs.values()), without_answer


def _runs_of(
    entry: SuitePuzzle,
    expected: Expected | None,
    block: _Block,
    seeds: list[int],
    threads: int,
    limits: Limits,
) -> Iterator[PlannedRun]:
    for task, seed, repeat, model in product(block.tasks, seeds, range(block.repeat), block.models):
        with block.table.about("tasks"):
            job = Job(
                entry.puzzle,
                task,
                model.runnable,
                threads=threads,
                seed=seed,
                fundamental=block.fundamental,
                limits=limits,
                maximize=bool(block.table.get("maximize", bool)),
            )
        series = (block.number, entry.series, task, model.name) if entry.series else None
        info = entry.info.for_job(job)
        yield PlannedRun(info, job, model.name, repeat, model.digests, expected, series)

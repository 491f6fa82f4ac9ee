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


class _Model(NamedTuple):
    name: str
    runnable: str
    digests: Digests


class _Block(NamedTuple):
    """One `[[puzzles]]` table, with what it inherits."""

    table: SuiteTable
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
    Limits(time_limit, memory_limit)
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
    if value is not None and not value > 0:
        raise top.error(key, f"must be a positive number, or inf for none, not {value:g}")
    return None if value == math.inf else value or default


def _seeds(top: SuiteTable) -> list[int]:
    if not isinstance(top.values.get("seed"), str | list):
        return [top.whole("seed", 0, 0, MAX_SEED)]
    if (seeds := top.numbers("seed"))[-1] > MAX_SEED:
        raise top.error("seed", f"must be from 0 to {MAX_SEED:,}, not {seeds[-1]}")
    return seeds


def _labels(top: SuiteTable, home: Path) -> dict[str, str]:
    table, labels = SuiteTable(top.get("labels", dict) or {}, "labels"), dict[str, str]()
    for model in table.values:
        with table.about(model):
            parse_spec(model, home)
        label = (table.get(model, str) or "").strip()
        if not label or label in labels.values():
            raise table.error(model, "needs a name of its own")
        labels[model] = label
    return labels


def _blocks(
    top: SuiteTable, home: Path, chosen: list[_Model] | None, seeds: int
) -> Iterator[_Block]:
    tables = top.values.get("puzzles", [])
    tables = tables if isinstance(tables, list) else [tables]
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise top.error("puzzles", "needs a [[puzzles]] table with sizes, files or a family")
    models = _models(top, home) or [_model(name, home) for name in TEACHING_MODELS]
    tasks, repeat = _tasks(top), top.whole("repeat", 1, 1, MAX_REPEAT)
    runs, file_names = 0, FileNames(home)
    for number, values in enumerate(tables, 1):
        table = SuiteTable(values, f"puzzles[{number}]")
        for key in filter(table.__contains__, _SUITE_WIDE):
            raise table.error(key, "holds for the whole suite; put it above the first [[puzzles]]")
        source, own_models = source_of(table, home), _models(table, home)
        is_weighted = values.get("family") == "weighted"
        block = _Block(
            table,
            with_expectations(table, source, home, file_names),
            chosen or own_models or models,
            _tasks(table) or tasks or [Task.BEST if is_weighted else Task.SOLVE],
            table.whole("repeat", repeat, 1, MAX_REPEAT),
            bool(table.get("fundamental", bool)),
        )
        for task in block.tasks if block.fundamental else ():
            with table.about("fundamental"):
                require_classes(task, "")
        runs += source.size * len(block.models) * len(block.tasks) * block.repeat * seeds
        if runs > MAX_RUNS:
            raise top.error(f"puzzles[{number}]", f"takes the suite past {MAX_RUNS:,} runs")
        yield block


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
    threads = top.whole("threads", 1, 1, MAX_THREADS)
    planned_runs: dict[Key, PlannedRun] = {}
    constraints = without_answer = 0
    for number, block in enumerate(blocks, 1):
        for (puzzle, info, _, line), expected in block.entries:
            without_answer += "expect" in block.table and expected is None
            if (constraints := constraints + info.constraints) > MAX_CONSTRAINTS:
                message = f"takes the suite past {MAX_CONSTRAINTS:,} constraints in all"
                raise top.error(f"puzzles[{number}]", message)
            for task, seed, repeat, model in product(
                block.tasks, seeds, range(block.repeat), block.models
            ):
                asked = puzzle, task, model.runnable, threads, seed, block.fundamental, limits
                with block.table.about("tasks"):
                    job = Job(*asked, maximize=bool(block.table.get("maximize", bool)))
                own = info.for_job(job)
                series = line and (number, line, task, model.name)
                planned = PlannedRun(own, job, model.name, repeat, model.digests, expected, series)
                earlier = planned_runs.setdefault(planned.key, planned)
                if planned.expected not in (None, earlier.expected):
                    message = f"{info.label} comes earlier in the suite, without this answer"
                    raise block.table.error("expect", message)
    return tuple(planned_runs.values()), without_answer

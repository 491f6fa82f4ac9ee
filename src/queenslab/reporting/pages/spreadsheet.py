"""Every run as a row of CSV."""

from collections.abc import Iterator, Mapping

from queenslab.reporting.pages.results import Results
from queenslab.runners.bench.cross_checks import CrossCheck
from queenslab.runners.store.records import Record


def run_rows(results: Results) -> Iterator[dict[str, object]]:
    cross_checks = {(r.puzzle.id, r.task, r.fundamental): r for r in results.judgement.cross_checks}
    for record in results.records:
        cross_check = cross_checks[record.puzzle.id, record.task, record.fundamental]
        yield _row(record, cross_check, record.model in results.judgement.wrong)


def _row(record: Record, cross_check: CrossCheck, disqualified: bool) -> dict[str, object]:
    puzzle = record.puzzle
    return {
        "suite": record.suite,
        "group": puzzle.group,
        "puzzle": puzzle.label,
        "puzzle_id": puzzle.id,
        **_fields(puzzle, "family", "n", "constraints"),
        "puzzle_seed": puzzle.seed,
        **_fields(record, "task", "fundamental", "model", "answered_by"),
        **_fields(record, "repeat", "seed", "threads"),
        "time_limit": record.limits.seconds,
        "memory_limit_mb": record.limits.memory_mb,
        **_fields(record, "outcome", "status", "count", "at_least"),
        "verdict": cross_check.verdict,
        "wrong": record.model in cross_check.wrong,
        "disqualified": disqualified,
        "build_seconds": None if record.skipped else record.seconds.build,
        "solve_seconds": None if record.skipped else record.seconds.solve,
        "cpu_seconds": None if record.skipped else record.seconds.cpu,
        "peak_memory_mb": record.peak_memory_mb,
        "size": _counters(record.size),
        "effort": _counters(record.effort),
        "reason": record.reason,
        "host": record.environment.host,
        **_fields(record, "concurrent", "finished_at", "reduced", "model_version"),
        **_fields(record, "cost", "bound", "optimal"),
    }


def _fields(thing: object, *names: str) -> dict[str, object]:
    return {name: getattr(thing, name) for name in names}


def _counters(counters: Mapping[str, int]) -> str:
    return " ".join(f"{name}={number}" for name, number in counters.items())

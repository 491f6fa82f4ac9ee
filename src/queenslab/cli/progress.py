"""A progress bar on standard error, shown only on a terminal and only for slow work."""

from __future__ import annotations

import sys
from threading import Timer
from typing import TYPE_CHECKING, Self

from queenslab._util.text import counted, printable
from queenslab.cli.output import note
from queenslab.core.names import names_base
from queenslab.runners.isolation.events import Phase, Progress
from queenslab.runners.loading.driver import Chosen, Noted
from queenslab.runners.tasks.job import (
    Bounded,
    Improved,
    Job,
    Planned,
    Prefix,
    Resumed,
    Tally,
    UnitDone,
)

if TYPE_CHECKING:
    import rich.progress

_QUIET_SECONDS = 0.3


class Bar:
    """Listens to `Progress` events. Use in a `with` block, and print nothing inside it."""

    def __init__(self, *, estimate: bool = True, quiet_seconds: float = _QUIET_SECONDS) -> None:
        self._estimate = estimate
        self._latest = Progress("starting")
        self._shown: rich.progress.Progress | None = None
        self._timer = Timer(quiet_seconds, self._appear)
        self._timer.daemon = True

    def __call__(self, progress: Progress) -> None:
        label, done, total = self._latest = progress._replace(label=printable(progress.label))
        if shown := self._shown:
            shown.update(shown.task_ids[0], description=label, completed=done, total=total)

    def _appear(self) -> None:
        self._shown = self._start(*self._latest)
        Bar.__call__(self, self._latest)

    def _start(self, label: str, done: int, total: int | None) -> rich.progress.Progress:
        from rich import progress
        from rich.console import Console

        columns = [
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=24),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            *(["left:", progress.TimeRemainingColumn()] if self._estimate else []),
        ]
        shown = progress.Progress(
            *columns,  # type: ignore[arg-type]
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=4,
            speed_estimate_period=600,
            redirect_stdout=False,
        )
        shown.add_task(label, completed=done, total=total)
        shown.start()
        return shown

    def __enter__(self) -> Self:
        if sys.stderr.isatty():
            self._timer.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._timer.cancel()
        if self._timer.is_alive():
            self._timer.join()
        if self._shown:
            self._shown.stop()


class JobProgress(Bar):
    """Shows a job's events: units counted, rows filled, or the best cost and its bound."""

    def __init__(self, job: Job) -> None:
        super().__init__(estimate=job.task.answer_field == "count", quiet_seconds=1)
        self._job, self._done, self._total = job, 0, 0
        self._model, self._is_loading = job.model, True
        self._gap: dict[str, int] = {}

    def __call__(self, event: object) -> None:
        puzzle, show = self._job.puzzle, super().__call__
        if isinstance(event, Resumed) and any(event):
            self._done = event.units
            saved = f"{counted(event.rows, 'row')} filled"
            saved = f"{counted(event.units, 'unit')} counted" if event.units else saved
            note(f"n={puzzle.n}: resuming with {saved}")
        elif isinstance(event, Noted):
            note(f"{self._model}: {event.note}")
        elif isinstance(event, Chosen):
            self._model = event.model
        elif isinstance(event, Phase) and (self._is_loading or event.name == "load"):
            self._is_loading = event.name != "solve"
            doing = "loading" if event.name == "load" else "searching"
            show(Progress(f"n={puzzle.n}: {self._model} is {doing}"))
        elif isinstance(event, Planned | UnitDone):
            self._total = event.total if isinstance(event, Planned) else self._total
            self._done += isinstance(event, UnitDone)
            show(Progress(f"n={puzzle.n}: units counted", self._done, self._total))
        elif isinstance(event, Tally) and not self._total:
            show(Progress(f"n={puzzle.n}: solutions found", event.at_least))
        elif isinstance(event, Improved | Bounded):
            self._gap |= {"best": event.cost} if isinstance(event, Improved) else event._asdict()
            gap = ", ".join(f"{name} {value:,}" for name, value in sorted(self._gap.items()))
            show(Progress(f"n={puzzle.n}: {gap}"))
        elif isinstance(event, Prefix):
            latest = " ".join(str(column + names_base.get()) for column in event.columns[-8:])
            label = f"n={puzzle.n}: {'... ' if len(event.columns) > 8 else ''}{latest}"
            show(Progress(label, len(event.columns), puzzle.n - len(puzzle.queens)))

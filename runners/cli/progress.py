"""A progress bar on standard error, shown only on a terminal and only for slow work."""

from __future__ import annotations

import sys
import time
from types import TracebackType
from typing import TYPE_CHECKING

from queenslab.models.jobs import Event, Fixed, Job, Planned, UnitDone

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.3


class Bar:
    """Use in a `with` block, and print nothing inside it. It leaves no trace."""

    def __init__(self, *, estimate: bool = True, quiet_seconds: float = _QUIET_SECONDS) -> None:
        self._estimate = estimate
        self._due = time.monotonic() + quiet_seconds
        self._shown: Progress | None = None

    def show(self, label: str, done: float, total: float | None) -> None:
        if self._shown is None:
            if not sys.stderr.isatty() or time.monotonic() < self._due:
                return
            self._shown = self._start(label, done, total)
        self._shown.update(self._shown.task_ids[0], description=label, completed=done, total=total)

    def _start(self, label: str, done: float, total: float | None) -> Progress:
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
        shown.add_task(label, completed=int(done), total=total)
        shown.start()
        return shown

    def __enter__(self) -> Bar:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if self._shown:
            self._shown.stop()


class JobProgress:
    """Shows a job's events on a bar: units counted, or rows fixed."""

    def __init__(self, bar: Bar, job: Job, base: int = 0) -> None:
        self._bar, self._job, self._base = bar, job, base
        self._done, self._total = len(job.done_units), 0

    def __call__(self, event: Event) -> None:
        puzzle = self._job.puzzle
        if isinstance(event, Planned):
            self._total = event.total
        elif isinstance(event, UnitDone):
            self._done += 1
            self._bar.show(f"n={puzzle.n}: units counted", self._done, self._total)
        elif isinstance(event, Fixed):
            latest = " ".join(str(column + self._base) for column in event.prefix[-8:])
            label = f"n={puzzle.n}: {'... ' if len(event.prefix) > 8 else ''}{latest}, rows fixed"
            self._bar.show(label, len(event.prefix), puzzle.n - len(puzzle.queens))

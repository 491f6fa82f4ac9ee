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
"""Work that ends sooner than this shows no bar."""
_COLUMNS_SHOWN = 8


class Bar:
    """Listens to `Progress` events. Use in a `with` block, and print nothing inside it."""

    def __init__(self, *, estimate: bool = True, quiet_seconds: float = _QUIET_SECONDS) -> None:
        self._estimate = estimate
        self._latest = Progress("starting")
        self._shown: rich.progress.Progress | None = None
        self._timer = Timer(quiet_seconds, self._appear)
        self._timer.daemon = True

    def __call__(self, progress: Progress) -> None:
        self._latest = progress._replace(label=printable(progress.label))
        self._redraw()

    def _redraw(self) -> None:
        label, done, total = self._latest
        if shown := self._shown:
            shown.update(shown.task_ids[0], description=label, completed=done, total=total)

    def _appear(self) -> None:
        self._shown = self._start(*self._latest)
        self._redraw()  # An event may have come while the bar was starting.

    def _start(self, label: str, done: int, total: int | None) -> rich.progress.Progress:
        from rich import progress
        from rich.console import Console

        columns: list[str | progress.ProgressColumn] = [
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=24),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
        ]
        if self._estimate:
            columns += ["left:", progress.TimeRemainingColumn()]
        shown = progress.Progress(
            *columns,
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
        self._puzzle = job.puzzle
        self._model = job.model
        self._is_loading = True
        self._units_done = 0
        self._units = 0
        self._costs: dict[str, int] = {}

    def __call__(self, event: object) -> None:
        if isinstance(event, Resumed):
            self._on_resumed(event)
        elif isinstance(event, Noted):
            note(f"{self._model}: {event.note}")
        elif isinstance(event, Chosen):
            self._model = event.model
        elif isinstance(event, Phase):
            self._on_phase(event)
        elif isinstance(event, Planned):
            self._units = event.total
            self._show("units counted", self._units_done, self._units)
        elif isinstance(event, UnitDone):
            self._units_done += 1
            self._show("units counted", self._units_done, self._units)
        elif isinstance(event, Tally) and not self._units:
            self._show("solutions found", event.at_least)
        elif isinstance(event, Improved):
            self._on_cost("best", event.cost)
        elif isinstance(event, Bounded):
            self._on_cost("bound", event.bound)
        elif isinstance(event, Prefix):
            self._on_prefix(event)

    def _on_resumed(self, saved: Resumed) -> None:
        self._units_done = saved.units
        if saved.units:
            note(f"n={self._puzzle.n}: resuming with {counted(saved.units, 'unit')} counted")
        elif saved.rows:
            note(f"n={self._puzzle.n}: resuming with {counted(saved.rows, 'row')} filled")

    def _on_phase(self, phase: Phase) -> None:
        """Once the search has begun, only more loading may replace what it shows."""
        if self._is_loading or phase.name == "load":
            self._is_loading = phase.name != "solve"
            doing = "loading" if phase.name == "load" else "searching"
            self._show(f"{self._model} is {doing}")

    def _on_cost(self, name: str, cost: int) -> None:
        self._costs[name] = cost
        self._show(", ".join(f"{name} {cost:,}" for name, cost in sorted(self._costs.items())))

    def _on_prefix(self, prefix: Prefix) -> None:
        columns = prefix.columns
        label = " ".join(str(column + names_base.get()) for column in columns[-_COLUMNS_SHOWN:])
        if len(columns) > _COLUMNS_SHOWN:
            label = f"... {label}"
        self._show(label, len(columns), self._puzzle.n - len(self._puzzle.queens))

    def _show(self, label: str, done: int = 0, total: int | None = None) -> None:
        super().__call__(Progress(f"n={self._puzzle.n}: {label}", done, total))

"""What a report ranks by: wall time, CPU time, or one of the libraries' counters."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from queenslab._util.text import precise_duration, three_figures
from queenslab.errors import require_one_of
from queenslab.runners.store.records import Record

_CLOCKS = {"time": "time", "cpu": "CPU time"}
_SHORTEST_SECONDS = 1e-6
_MAIN_COUNTERS = "conflicts", "nodes", "placements"


@dataclass(frozen=True)
class Measure:
    name: str

    @property
    def is_time(self) -> bool:
        return self.name in _CLOCKS

    @property
    def noun(self) -> str:
        return _CLOCKS.get(self.name, self.name)

    @property
    def least(self) -> float:
        """What stands in for zero in a ratio."""
        return _SHORTEST_SECONDS if self.is_time else 1

    def of(self, record: Record) -> float:
        """A run with no answer measures infinity. One that needed no search counts 0."""
        if not record.answered:
            return math.inf
        if not self.is_time:
            return record.effort.get(self.name, 0)
        seconds = record.seconds.cpu if self == CPU_TIME else record.seconds.total
        return max(seconds, self.least)

    def is_recorded_by(self, runs: Collection[Record]) -> bool:
        """Whether one solver's runs record this measure.

        A search that counted something else, as `auto`'s may, must not pass for a count of 0.
        """
        if self.is_time:
            return True
        if any(run.answered and run.effort and self.name not in run.effort for run in runs):
            return False
        return any(self.name in run.effort for run in runs)

    def text(self, value: float) -> str:
        if self.is_time or math.isinf(value):
            return precise_duration(value)
        return f"{value:,.0f}" if value == round(value) else three_figures(value)


TIME = Measure("time")
CPU_TIME = Measure("cpu")


def measure_named(name: str, records: Iterable[Record]) -> Measure:
    counters = {counter for record in records for counter in record.effort}
    require_one_of("measure", name, [*_CLOCKS, *sorted(counters)])
    return Measure(name)


def main_counter(runs: Collection[Record]) -> Measure | None:
    """The counter that best shows how hard a model had to search, if it records one."""
    for counter in map(Measure, _MAIN_COUNTERS):
        if counter.is_recorded_by(runs):
            return counter
    return None

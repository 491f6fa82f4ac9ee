"""Whether the evidence puts one solver ahead of another that is ranked below it, in words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from queenslab._util.text import counted, times
from queenslab.reporting.scores.groups import runs_of
from queenslab.reporting.scores.ranking import Score
from queenslab.reporting.scores.samples import (
    DRIFT_WITHIN,
    MIN_SAMPLES,
    OTHER_MACHINE,
    Samples,
    hardware_differs,
)
from queenslab.reporting.scores.solvers import short_name

_SOLVES_MORE = "solves more"
_BETTER_BOARDS = "finds better boards"
_BETTER_PAR2 = "has the better PAR-2 on a typical puzzle"


@dataclass(frozen=True)
class Lead:
    is_clear: bool
    text: str


class _Advantage(NamedTuple):
    """Something at which one of the two solvers is clearly better."""

    is_for_first: bool
    words: str


class PairedTest:
    """Compares two solvers of one job, sample by sample. The first is the one ranked higher."""

    def __init__(self, first: Score, second: Score, samples: Samples) -> None:
        self._first, self._second, self._samples = first, second, samples
        self._names = first.solver, second.solver
        self._speed = samples.ratio(*self._names)
        self._instances = [instance for part in samples.parts for instance in part]
        self._measure = self._instances[0].measure
        self._margin: float = 1
        """A ratio must be beyond this factor to count. Counters do not drift, but times do."""
        if self._measure.is_time:
            is_on_other_hardware = hardware_differs(self._instances, *self._names)
            self._margin = OTHER_MACHINE if is_on_other_hardware else DRIFT_WITHIN

    def lead(self) -> Lead:
        """The weightiest advantage decides. The lower solver's weightiest is told too."""
        other = short_name(self._second.solver)
        advantages = list(self._advantages())
        ranked_for = self._why_ranked_higher()
        if not advantages:
            if self._speed.is_level and not ranked_for:
                return Lead(False, f"level with {other}")
            return Lead(False, f"cannot tell from {other}: {self._why_unknown()}")
        against = next((each.words for each in advantages if not each.is_for_first), None)
        but = f", but {other} {against}" if against else ""
        if advantages[0].is_for_first:
            return Lead(True, f"clear of {other}: {advantages[0].words}{but}")
        if against == ranked_for:  # The ranking weighs puzzles, and sets of them differ in size.
            return Lead(False, f"cannot tell from {other}: {against}, but not in most samples")
        return Lead(False, f"{ranked_for or 'has the lower mean PAR-2'}{but}")

    def _advantages(self) -> Iterator[_Advantage]:
        """The clear differences, in the order in which they matter to the ranking."""
        samples, names, margin = self._samples, self._names, self._margin
        success = samples.success_difference(*names)
        if success.is_below(0) or success.is_above(0):
            yield _Advantage(success.is_below(0), _SOLVES_MORE)
        shortfall = samples.shortfall_difference(*names)
        if shortfall.is_above(0) or shortfall.is_below(0):
            yield _Advantage(shortfall.is_above(0), _BETTER_BOARDS)
        ratio = self._speed.mean or 1
        if self._speed.is_above(margin):
            yield _Advantage(True, self._speed_is(self._relative(ratio)))
        elif self._speed.is_below(1 / margin):
            yield _Advantage(False, self._speed_is(self._relative(1 / ratio)))
        par2 = samples.par2_ratio(*names)
        if par2.is_above(margin) or par2.is_below(1 / margin):
            yield _Advantage(par2.is_above(margin), _BETTER_PAR2)

    def _why_ranked_higher(self) -> str | None:
        """What put the first solver above the second, clear or not. None if only PAR-2 did."""
        first, second = self._first.sort_key, self._second.sort_key
        if first.minus_success_rate != second.minus_success_rate:
            return _SOLVES_MORE
        if first.shortfall != second.shortfall:
            return _BETTER_BOARDS
        return None

    def _relative(self, ratio: float) -> str:
        """How one side compares, if the other costs `ratio` times as much."""
        factor = times(max(ratio, 1 / ratio))
        if self._measure.is_time:
            return f"{factor} faster" if ratio >= 1 else f"{factor} slower"
        return f"{factor} {'fewer' if ratio >= 1 else 'more'} {self._measure.name}"

    def _speed_is(self, amount: str) -> str:
        words = f"is {amount}" if self._measure.is_time else f"needs {amount}"
        is_all_solved = all(x.answered == x.runs for x in (self._first, self._second))
        return words if is_all_solved else f"{words} where both answer"

    def _why_unknown(self) -> str:
        if ranked_for := self._why_ranked_higher():
            return f"{ranked_for}, but {self._why_that_is_not_clear()}"
        speed = self._speed
        if speed.mean is None:
            return "no puzzle was solved by both"
        typically = self._speed_is(self._relative(speed.mean))
        if self._margin == OTHER_MACHINE:
            return f"{typically}, but on other hardware"
        if speed.interval is None or speed.samples < MIN_SAMPLES:
            return f"{typically}, but on only {counted(speed.samples, self._samples.unit)}"
        if speed.is_above(1) or speed.is_below(1):
            return f"{typically}, but the gap may be as small as the machine's drift"
        low, high = map(self._relative, speed.interval)
        return self._speed_is(f"from {low} to {high}")

    def _why_that_is_not_clear(self) -> str:
        runs = (run for name in self._names for run in runs_of(name, self._instances))
        if len({run.limits for run in runs}) > 1:
            return "their limits differ"
        if (samples := len(self._samples.parts)) < MIN_SAMPLES:
            return f"on only {counted(samples, self._samples.unit)}"
        return "by too little to be sure"

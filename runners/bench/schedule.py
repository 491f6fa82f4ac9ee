"""The order in which a campaign's runs may start."""

import heapq
import math
from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence

from queenslab.core.answers import Outcome
from queenslab.runners.store.planned import PlannedRun
from queenslab.runners.store.records import Key, Record


class Schedule:
    """The runs that are not yet saved, in their planned order.

    A series makes one run at a time, so that what is skipped does not depend on the workers.
    """

    def __init__(self, planned_runs: Sequence[PlannedRun], saved: Mapping[Key, Record]) -> None:
        self._planned_runs = planned_runs
        self._ready: list[int] = []  # A heap of indices of the runs that may start.
        self._left_of_series: dict[Hashable, deque[int]] = defaultdict(deque)
        self._limit_hit_at: dict[Hashable, int] = {}
        self.left = 0
        for number, planned in enumerate(planned_runs):
            record = saved.get(planned.key)
            if record and (not record.skipped or self.smaller_size_at_limit(planned)):
                self._note_limit(planned, record)
                continue
            self.left += 1
            if planned.series is None:
                self._ready.append(number)
                continue
            left = self._left_of_series[planned.series]
            if not left:
                self._ready.append(number)
            left.append(number)

    def take(self) -> PlannedRun | None:
        """The next run, or None when all that are left wait for another to end."""
        return self._planned_runs[heapq.heappop(self._ready)] if self._ready else None

    def smaller_size_at_limit(self, planned: PlannedRun) -> int | None:
        """The smaller size at which this run's series hit its limit, which skips the run."""
        n = self._limit_hit_at.get(planned.series)
        return n if n is not None and n < planned.puzzle.n else None

    def finish(self, planned: PlannedRun, record: Record) -> None:
        self.left -= 1
        self._note_limit(planned, record)
        if left := self._left_of_series.get(planned.series):
            left.popleft()
            if left:
                heapq.heappush(self._ready, left[0])

    def _note_limit(self, planned: PlannedRun, record: Record) -> None:
        hit_limit = record.outcome in (Outcome.TIMEOUT, Outcome.MEMORY)
        earlier = self._limit_hit_at.get(planned.series, math.inf)
        if hit_limit and planned.series is not None and planned.puzzle.n < earlier:
            self._limit_hit_at[planned.series] = planned.puzzle.n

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

    A series has one run going at a time, so that what is skipped does not depend on the workers.
    """

    def __init__(self, planned_runs: Sequence[PlannedRun], saved: Mapping[Key, Record]) -> None:
        self._planned_runs = planned_runs
        self._ready: list[int] = []
        self._chains: dict[Hashable, deque[int]] = defaultdict(deque)
        self._limit_hit_at: dict[Hashable, int] = {}
        self.left = 0
        for number, planned in enumerate(planned_runs):
            record = saved.get(planned.key)
            if record and (not record.skipped or self.reason_to_skip(planned)):
                self._note(planned, record)
                continue
            self.left += 1
            if planned.series is not None:
                self._chains[planned.series].append(number)
            if planned.series is None or len(self._chains[planned.series]) == 1:
                self._ready.append(number)

    def take(self) -> PlannedRun | None:
        """None when all that are left wait for a run that is going."""
        return self._planned_runs[heapq.heappop(self._ready)] if self._ready else None

    def reason_to_skip(self, planned: PlannedRun) -> int | None:
        """The smaller size at which the model hit its limit."""
        n = self._limit_hit_at.get(planned.series)
        return n if n is not None and n < planned.puzzle.n else None

    def finish(self, planned: PlannedRun, record: Record) -> None:
        self.left -= 1
        self._note(planned, record)
        if chain := self._chains.get(planned.series):
            chain.popleft()
            if chain:
                heapq.heappush(self._ready, chain[0])

    def _note(self, planned: PlannedRun, record: Record) -> None:
        hit_limit = record.outcome in (Outcome.TIMEOUT, Outcome.MEMORY)
        earlier = self._limit_hit_at.get(planned.series, math.inf)
        if hit_limit and planned.series is not None and planned.puzzle.n < earlier:
            self._limit_hit_at[planned.series] = planned.puzzle.n

"""Adds up the time that a call spends in each phase."""

import os
import time

from queenslab.core.answers import Seconds

TIMED = "build", "solve"


class Stopwatch:
    def __init__(self) -> None:
        self.phase = "load"
        self._wall = {"load": 0.0, "aside": 0.0, "build": 0.0, "solve": 0.0}
        self._cpu = 0.0
        self._since = time.perf_counter(), _cpu_seconds()

    def switch(self, phase: str) -> None:
        now = time.perf_counter(), _cpu_seconds()
        self._wall[self.phase] += now[0] - self._since[0]
        if self.phase in TIMED:
            self._cpu += now[1] - self._since[1]
        self.phase, self._since = phase, now

    def read(self) -> Seconds:
        self.switch(self.phase)
        return Seconds(self._wall["build"], self._wall["solve"], self._cpu)

    def spent(self, phase: str) -> float:
        self.switch(self.phase)
        return self._wall[phase]


def _cpu_seconds() -> float:
    """Of this process, and of the children that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system

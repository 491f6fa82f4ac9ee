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
        self._wall_at_switch = time.perf_counter()
        self._cpu_at_switch = _cpu_seconds()

    def switch(self, phase: str) -> None:
        wall = time.perf_counter()
        cpu = _cpu_seconds()
        self._wall[self.phase] += wall - self._wall_at_switch
        if self.phase in TIMED:
            self._cpu += cpu - self._cpu_at_switch
        self.phase = phase
        self._wall_at_switch = wall
        self._cpu_at_switch = cpu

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

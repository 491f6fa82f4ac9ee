"""The tasks, each written once for every model."""

from queenslab.core.answers import Task
from queenslab.errors import InputError
from queenslab.runners.tasks.best import Best
from queenslab.runners.tasks.count import Count
from queenslab.runners.tasks.definition import Definition
from queenslab.runners.tasks.first import First
from queenslab.runners.tasks.list import List
from queenslab.runners.tasks.solve import Solve

TASKS: dict[Task, Definition] = {
    Task.SOLVE: Solve(),
    Task.FIRST: First(),
    Task.COUNT: Count(),
    Task.LIST: List(),
    Task.BEST: Best(),
}


def require_classes(task: Task, subject: str = "fundamental ") -> None:
    """Refuse `fundamental` for a task that has no classes under symmetry."""
    if not TASKS[task].has_classes:
        others = " and ".join(name for name in TASKS if TASKS[name].has_classes)
        raise InputError(f"{subject}goes with the tasks {others}, not {task}")

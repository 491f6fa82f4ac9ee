"""Runs a model in the test's own process, which is quicker than starting a child for each case."""

from queenslab.core.answers import Task
from queenslab.runners.loading.driver import Found
from queenslab.runners.running.perform import perform
from queenslab.runners.tasks.job import Job


def ask(puzzle, task, model, **options):
    return perform(Job(puzzle, Task(task), model, **options))


def events_of(puzzle, task, model, **options):
    events = []
    return perform(Job(puzzle, Task(task), model, **options), events.append), events


def listed(puzzle, model, **options):
    _, events = events_of(puzzle, "list", model, **options)
    return [event.board for event in events if isinstance(event, Found)]

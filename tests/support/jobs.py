"""Runs a model in the test's own process, which is quicker than starting a child for each case."""

from queenslab.core.answers import Task
from queenslab.errors import UnsupportedError
from queenslab.runners.isolation.events import ignore
from queenslab.runners.loading.driver import Found
from queenslab.runners.loading.spec import spec_of
from queenslab.runners.running.perform import perform
from queenslab.runners.tasks.job import Job


def run_here(job, emit=ignore):
    """Both sides of a job: the parent's refusal, and the child's work."""
    if refusal := spec_of(job.model, job.function).refusal(job.puzzle, job.task):
        raise UnsupportedError(refusal)
    return perform(job, emit)


def ask(puzzle, task, model, **options):
    return run_here(Job(puzzle, Task(task), model, **options))


def events_of(puzzle, task, model, **options):
    events = []
    return run_here(Job(puzzle, Task(task), model, **options), events.append), events


def listed(puzzle, model, **options):
    _, events = events_of(puzzle, "list", model, **options)
    return [event.board for event in events if isinstance(event, Found)]

"""How a run ended, as a report tells it."""

from enum import StrEnum

from queenslab.core.answers import Outcome
from queenslab.runners.store.records import Record


class Ending(StrEnum):
    """An `Outcome`, except that a run that finished has either answered or given up."""

    ANSWERED = "answered"
    GAVE_UP = "gave up"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    ERROR = "error"
    SKIPPED = "skipped"
    UNSUPPORTED = "unsupported"


def ending(record: Record) -> Ending:
    if record.outcome is not Outcome.FINISHED:
        return Ending(record.outcome)
    return Ending.ANSWERED if record.answered else Ending.GAVE_UP

"""Pairs the runs of two campaigns, and finds what changed between them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, geometric_mean, median

from queenslab._util.text import counted, some
from queenslab.core.answers import Outcome
from queenslab.reporting.scores.groups import (
    InstanceRuns,
    grouped,
    identity,
    penalty_rule,
    task_name,
)
from queenslab.reporting.scores.measures import DRIFT_BETWEEN, DRIFT_WITHIN, TIME, Measure
from queenslab.reporting.scores.ranking import (
    log_ratios,
)
from queenslab.reporting.scores.statistics import (
    Interval,
    paired_ratio,
)
from queenslab.reporting.scores.warnings import is_starved
from queenslab.reporting.written import Change
from queenslab.runners.store.records import Record
from queenslab.runners.tasks import TASKS

BEFORE, AFTER = SIDES = "before", "after"


def question(pair: InstanceRuns) -> str:
    run = pair.runs[BEFORE][0]
    return f"{task_name(run.task, run.fundamental)} {pair.puzzle.label}"


def answers(pair: InstanceRuns, side: str) -> list[str]:
    """Each different one. For `solve`, any board that checks is as good as another."""
    return sorted({_answer(run) for run in pair.runs[side] if run.answered})


def _answer(run: Record) -> str:
    text = run.status.value if run.count is None else counted(run.count, "solution")
    board, digest = TASKS[run.task].to_match(run)
    if board:
        text = " ".join(map(str, board))
    elif digest:
        text += f", digest {digest[:8]}"
    return text + (", which is wrong" if run.faults else "")


@dataclass(frozen=True)
class PairedModel:
    """One model's questions that both campaigns asked, each with its runs before and after."""

    model: str
    pairs: Sequence[InstanceRuns]

    @cached_property
    def changed(self) -> list[InstanceRuns]:
        sides = ((pair, answers(pair, BEFORE), answers(pair, AFTER)) for pair in self.pairs)
        return [pair for pair, old, new in sides if old and new and old != new]

    def solved_only(self, side: str) -> list[InstanceRuns]:
        return [x for x in self.pairs if [s for s in SIDES if x.median(s) < math.inf] == [side]]

    def gained(self, side: str) -> list[InstanceRuns]:
        """Those that only this side solved, unless the machine may be why."""
        once, other = self.solved_only(side), BEFORE if side == AFTER else AFTER

        def is_unlucky(run: Record, pair: InstanceRuns) -> bool:
            own = max(pair.runs[side], key=lambda each: each.answered)
            is_near = (
                run.limits == own.limits and run.seconds.cpu < DRIFT_BETWEEN**2 * own.seconds.cpu
            )
            return is_starved(run) or (is_near and run.outcome is Outcome.TIMEOUT)

        unlucky = {id(x) for x in once if any(is_unlucky(run, x) for run in x.runs[other])}
        # After a time-out, the rest of its series is skipped.
        return [
            x for x in once if id(x) not in unlucky and not (unlucky and x.runs[other][0].skipped)
        ]

    @cached_property
    def timed(self) -> list[InstanceRuns]:
        """Solved both times, with the same answer, by a model that has the measure."""
        measure, changed = self.pairs[0].measure, set(map(id, self.changed))
        if not all(measure.is_kept_by(r for x in self.pairs for r in x.runs[s]) for s in SIDES):
            return []
        return [
            x for x in self.pairs if max(map(x.median, SIDES)) < math.inf and id(x) not in changed
        ]

    @cached_property
    def _logs(self) -> list[float]:
        return log_ratios([(x.median(BEFORE), x.median(AFTER)) for x in self.timed], self.timed)

    @property
    def ratio(self) -> float | None:
        """The geometric mean of after over before."""
        return math.exp(fmean(self._logs)) if self.timed else None

    def _waiting(self, side: str) -> float:
        """The factor by which waiting for a core stretched the runs."""
        times = [run.seconds for x in self.timed for run in x.runs[side] if run.answered]
        return geometric_mean([max(x.total / x.cpu, 1) for x in times if x.cpu] or [1])

    def _drift(self, models: Sequence["PairedModel"]) -> Interval:
        """What the machine may explain: waiting, what the other models share, and some more."""
        measure = self.pairs[0].measure
        others = [each.ratio for each in models if each is not self and each.ratio]
        waiting = self._waiting(AFTER) / self._waiting(BEFORE) if measure == TIME else 1
        factors = 1, waiting, median(others or [1])
        # Two other models show the machine's drift. Without them, it has to be assumed.
        more = DRIFT_WITHIN**2 if len(others) > 1 else DRIFT_BETWEEN
        return (min(factors) / more, max(factors) * more) if measure.is_time else (1, 1)

    def change(self, models: Sequence["PairedModel"]) -> Change:
        interval = paired_ratio(self._logs, self._drift(models))
        low, high = interval or (1, 1)
        verdict = "better" if high < 1 else "worse" if low > 1 else "level"
        lists = self.changed, self.gained(AFTER), self.gained(BEFORE)
        changed, won, lost = (tuple(map(question, pairs)) for pairs in lists)
        verdict = verdict if self.timed else "not compared"
        return Change(
            self.model, self.ratio, interval, verdict, len(self.timed), changed, won, lost
        )


def paired_models(
    before: Sequence[Record], after: Sequence[Record], measure: Measure
) -> list[PairedModel]:
    penalty = penalty_rule([*before, *after], measure)
    old, new = (
        grouped(side, lambda x: (x.model, x.task, x.fundamental, identity(x.puzzle)))
        for side in (before, after)
    )
    pairs = [
        InstanceRuns(
            new[key][0].puzzle,
            {BEFORE: old[key], AFTER: new[key]},
            penalty([*old[key], *new[key]]),
            measure,
        )
        for key in sorted(old.keys() & new.keys())
    ]
    by_model = grouped(pairs, lambda pair: pair.runs[AFTER][0].model)
    return [PairedModel(model, own) for model, own in by_model.items()]


def differences(models: Sequence[PairedModel]) -> Iterator[tuple[str, str, str]]:
    """What was not the same for the two sides' runs: its name, before, and after."""
    old, new = (
        grouped(
            sorted(
                {x for m in models for p in m.pairs for run in p.runs[side] for x in _facts(run)}
            ),
            lambda x: x[0],
        )
        for side in SIDES
    )
    for name in sorted(old.keys() | new.keys()):
        one, other = ([value for _, value in side.get(name, ())] for side in (old, new))
        if one != other:
            yield name, some(one) or "not recorded", some(other) or "not recorded"


def _facts(run: Record) -> Iterator[tuple[str, str]]:
    machine = run.environment
    facts = {
        "host": machine.host,
        "system": machine.system,
        "processor": machine.cpu,
        "cores": machine.cores,
        "memory": f"{machine.memory_mb:,} MB",
        "Python": machine.python,
        **machine.libraries,
        "limits": run.limits.describe(),
        "threads": run.threads,
        "seed": run.seed,
        "concurrent runs": "yes" if run.concurrent else "no",
        f"version of {run.model}": run.model_version,
        f"file of {run.model}": run.model_digest and run.model_digest[:8],
        f"imports of {run.model}": run.imports_digest and run.imports_digest[:8],
    }
    return ((name, str(value)) for name, value in facts.items() if value is not None)

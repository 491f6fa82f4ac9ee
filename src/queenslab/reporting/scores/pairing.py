"""Pairs the runs of two campaigns, and finds what changed between them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from queenslab._util.text import counted, some
from queenslab.reporting.scores.groups import (
    InstanceRuns,
    grouped,
    identity,
    penalty_rule,
    task_name,
)
from queenslab.reporting.scores.measures import Measure
from queenslab.reporting.scores.ranking import (
    MIN_UNITS_FOR_INTERVAL,
    Score,
    ranking,
    sign_test_of,
    units_of,
)
from queenslab.reporting.scores.statistics import Interval, middle_95, resampled_totals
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
        least = self.pairs[0].measure.least
        return [
            math.log(max(x.median(AFTER), least) / max(x.median(BEFORE), least)) for x in self.timed
        ]

    @property
    def ratio(self) -> float | None:
        """The geometric mean of after over before."""
        return math.exp(fmean(self._logs)) if self.timed else None

    @cached_property
    def interval(self) -> Interval | None:
        """From the bootstrap, or the whole range where the units are too few for that."""
        rows = [[len(unit), sum(self._logs[i] for i in unit)] for unit in units_of(self.timed)]
        if len(rows) >= MIN_UNITS_FOR_INTERVAL:
            return middle_95([math.exp(total / size) for size, total in resampled_totals(rows)])
        ratios = [math.exp(total / size) for size, total in rows]
        return (min(ratios), max(ratios)) if len(ratios) > 1 else None

    @cached_property
    def ranking(self) -> list[Score]:
        """After, and then before."""
        return sorted(ranking(SIDES, self.timed), key=lambda each: each.solver)

    @property
    def verdict(self) -> str:
        if (ratio := self.ratio) is None:
            return "not compared"
        after, before = self.ranking
        ahead, behind = (after, before) if ratio < 1 else (before, after)
        if not sign_test_of(ahead, behind, self.timed).separates:
            return "level"
        return "better" if ratio < 1 else "worse"

    def change(self) -> Change:
        lists = self.changed, self.solved_only(AFTER), self.solved_only(BEFORE)
        changed, won, lost = (tuple(map(question, pairs)) for pairs in lists)
        return Change(
            self.model, self.ratio, self.interval, self.verdict, len(self.timed), changed, won, lost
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

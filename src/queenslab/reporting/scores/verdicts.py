"""Whether a model got better or worse from one campaign to the next."""

from collections.abc import Sequence
from statistics import geometric_mean

from queenslab._util.text import counted
from queenslab.reporting.scores.measures import TIME
from queenslab.reporting.scores.pairing import AFTER, BEFORE, SIDES, PairedModel, question
from queenslab.reporting.scores.samples import (
    DRIFT_BETWEEN,
    OTHER_MACHINE,
    Estimate,
    Samples,
    hardware_differs,
    samples_of,
)
from queenslab.reporting.scores.warnings import is_starved
from queenslab.reporting.written import Change

BETTER, WORSE, LEVEL = "better", "worse", "level"
CANNOT_TELL, NOT_COMPARED = "cannot tell", "not compared"

_MOST_WAITING = 10
"""A busy machine stretches a run by at most this factor. More waiting is the model's own fault."""
_SHORTFALL_DRIFT = 0.05
"""On a slower day, a search that is stopped by its limit ends with a somewhat worse board."""


def changes_of(models: Sequence[PairedModel]) -> list[Change]:
    ratios = [samples_of(each.timed, SIDES).ratio(BEFORE, AFTER) for each in models]
    means = [ratio.mean for ratio in ratios if ratio.mean]
    all_slower = all(mean > DRIFT_BETWEEN for mean in means)
    all_faster = all(mean < 1 / DRIFT_BETWEEN for mean in means)
    all_moved_alike = len(means) > 1 and (all_slower or all_faster)
    changes = []
    for model, ratio in zip(models, ratios, strict=True):
        verdict, reason = _verdict(model, ratio, all_moved_alike)
        changes.append(
            Change(
                model.model,
                ratio.mean,
                ratio.interval,
                verdict,
                puzzles=len(model.timed),
                changed_answers=tuple(map(question, model.changed)),
                newly_solved=tuple(map(question, model.solved_on_merit(AFTER))),
                lost=tuple(map(question, model.solved_on_merit(BEFORE))),
                reason=reason,
            )
        )
    return changes


def _verdict(model: PairedModel, ratio: Estimate, all_moved_alike: bool) -> tuple[str, str]:
    """The verdict and its reason. Right answers come first, then how many, and then how fast."""
    if model.is_wrong_after:
        return NOT_COMPARED, "it gave a wrong answer"
    samples = _without_luck(model)
    success = samples.success_difference(BEFORE, AFTER)
    shortfall = samples.shortfall_difference(BEFORE, AFTER)
    if success.is_below(0):
        return WORSE, "it solves less"
    if success.is_above(0):
        return BETTER, "it solves more"
    if shortfall.is_above(_SHORTFALL_DRIFT):
        return WORSE, "it finds worse boards"
    if shortfall.is_below(-_SHORTFALL_DRIFT):
        return BETTER, "it finds better boards"
    if not model.has_measure:
        return NOT_COMPARED, f"its runs record no {model.measure.name}"
    if not model.timed:
        which = "other " if model.changed else ""
        return NOT_COMPARED, f"no {which}puzzle was solved both times"
    verdict, reason = _by_ratio(model, ratio, all_moved_alike)
    # The ratio knows nothing of the runs without an answer.
    gain = round(success.mean or 0, 12)
    if verdict in (LEVEL, BETTER) and (gain < 0 or model.solved_on_merit(BEFORE)):
        return CANNOT_TELL, f"{verdict} where both sides answered, but it lost some answers"
    if verdict in (LEVEL, WORSE) and (gain > 0 or model.solved_on_merit(AFTER)):
        return CANNOT_TELL, f"{verdict} where both sides answered, but it gained some answers"
    return verdict, reason


def _without_luck(model: PairedModel) -> Samples:
    lucky = {id(pair) for side in SIDES for pair in model.solved_by_luck(side)}
    fair = [
        pair
        for pair in model.sound
        if id(pair) not in lucky
        and not any(map(is_starved, [*pair.runs[BEFORE], *pair.runs[AFTER]]))
    ]
    return samples_of(fair, SIDES)


def _by_ratio(model: PairedModel, ratio: Estimate, all_moved_alike: bool) -> tuple[str, str]:
    unit = samples_of(model.timed, SIDES).unit
    if ratio.interval is None:
        return CANNOT_TELL, f"only one {unit}; add puzzles or repeats"
    low, high = ratio.interval
    if low > 1:
        verdict = WORSE
        doubt = _doubt(model, low, all_moved_alike, slower=AFTER, faster=BEFORE)
    elif high < 1:
        verdict = BETTER
        doubt = _doubt(model, 1 / high, all_moved_alike, slower=BEFORE, faster=AFTER)
    else:
        verdict = CANNOT_TELL
        doubt = f"the interval from {counted(ratio.samples, unit)} is too wide"
    if doubt is None:
        return verdict, ""
    if ratio.is_level:
        return LEVEL, ""
    return CANNOT_TELL, doubt


def _doubt(
    model: PairedModel, factor: float, all_moved_alike: bool, *, slower: str, faster: str
) -> str | None:
    """How the machine alone could have made one side slower by this factor, if it could."""
    if not model.measure.is_time:
        return None
    margin: float = DRIFT_BETWEEN
    if factor <= margin:
        return "the change may be as small as a machine's drift"
    is_other_hardware = hardware_differs(model.timed, BEFORE, AFTER)
    if is_other_hardware or all_moved_alike:
        margin = OTHER_MACHINE
    if factor <= margin:
        if is_other_hardware:
            return "the hardware differs"
        return "every model moved the same way, so the machine may be why"
    if model.measure == TIME:
        waiting = _waiting(model, slower) / _waiting(model, faster)
        if factor <= margin * min(waiting, _MOST_WAITING):
            return f"the runs {slower} spent more time waiting; try --measure cpu"
    return None


def _waiting(model: PairedModel, side: str) -> float:
    """The factor by which waiting for a core stretched the runs."""
    times = [run.seconds for pair in model.timed for run in pair.runs[side] if run.answered]
    factors = [max(seconds.total / seconds.cpu, 1) for seconds in times if seconds.cpu]
    return geometric_mean(factors) if factors else 1

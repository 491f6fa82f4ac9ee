"""A folder's records, judged and sorted: what each section of a report is written from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property

from queenslab.core.answers import Dispute
from queenslab.reporting.figures.styles import NEUTRAL, styles_for
from queenslab.reporting.pages.document import SolverCell
from queenslab.reporting.scores.groups import groups_of
from queenslab.reporting.scores.measures import TIME, Measure
from queenslab.reporting.scores.ranking import VIRTUAL_BEST
from queenslab.reporting.scores.solvers import SolverNames
from queenslab.reporting.scores.standings import Standings
from queenslab.reporting.scores.warnings import warnings_about
from queenslab.runners.bench.cross_checks import CrossCheck, CrossChecks, judge_records
from queenslab.runners.judge import Verdict
from queenslab.runners.store.records import Record


class Results:
    def __init__(
        self,
        records: Sequence[Record],
        measure: Measure = TIME,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        self.records, self.measure = records, measure
        self.judgement = judge_records(records)
        self.solver_names = SolverNames(records, self.judgement.wrong, labels or {})
        self.groups = groups_of(records, self.solver_names, measure)
        self.styles = styles_for(self.solver_names.models) | {VIRTUAL_BEST: NEUTRAL}
        self.warnings = warnings_about(records, self.groups, measure)
        self.verdicts = Counter(cross_check.verdict for cross_check in self.judgement.cross_checks)
        self.open_disputes = open_disputes(self.judgement)
        self._disputed = {model for _, dispute in self.open_disputes for model in dispute.models}

    @cached_property
    def standings(self) -> list[Standings]:
        """The ranking of each group."""
        return [Standings(group, self.solver_names) for group in self.groups]

    @property
    def verdict(self) -> Verdict:
        if self.verdicts[Verdict.DISAGREE]:
            return Verdict.DISAGREE
        return Verdict.AGREE if self.verdicts[Verdict.AGREE] else Verdict.UNCONFIRMED

    def cell(self, solver: str, ran: Sequence[str] = ()) -> SolverCell:
        """Doubt about a model follows its name into every table."""
        if solver in self.solver_names.disqualified:
            return SolverCell(solver, "disqualified")
        is_disputed = self.solver_names.models.get(solver) in self._disputed
        return SolverCell(solver, "disputed" if is_disputed else "", ran=ran)


def open_disputes(judgement: CrossChecks) -> list[tuple[CrossCheck, Dispute]]:
    """The disputes that prove none of their models wrong."""
    return [
        (cross_check, dispute)
        for cross_check in judgement.cross_checks
        for dispute in cross_check.disputes
        if not any(model in cross_check.wrong for model in dispute.models)
    ]

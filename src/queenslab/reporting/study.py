"""A folder's records, judged and sorted: what each chapter of a report is written from."""

from collections import Counter
from collections.abc import Mapping, Sequence

from queenslab.reporting.cautions import cautions
from queenslab.reporting.document import EntrantCell
from queenslab.reporting.groups import sections_of
from queenslab.reporting.measures import TIME, Measure
from queenslab.reporting.roster import Roster
from queenslab.reporting.standings import VIRTUAL_BEST
from queenslab.reporting.styles import NEUTRAL, styles_for
from queenslab.runners.agreement import Verdict
from queenslab.runners.bench.rulings import judge_records
from queenslab.runners.store.records import Record


class Study:
    def __init__(
        self,
        records: Sequence[Record],
        measure: Measure = TIME,
        labels: Mapping[str, str] | None = None,
    ) -> None:
        self.records, self.measure = records, measure
        self.judgement = judge_records(records)
        self.roster = Roster(records, self.judgement.wrong, labels or {})
        self.sections = sections_of(records, self.roster, measure)
        self.groups = [group for section in self.sections for group in section.groups]
        self.styles = styles_for(self.roster.models) | {VIRTUAL_BEST: NEUTRAL}
        self.warnings = cautions(records, self.sections, measure)
        self.verdicts = Counter(ruling.verdict for ruling in self.judgement.rulings)
        self.open_disputes = [
            (ruling, dispute)
            for ruling in self.judgement.rulings
            for dispute in ruling.disputes
            if not any(model in ruling.wrong for model in dispute.models)
        ]
        self._disputed = {model for _, dispute in self.open_disputes for model in dispute.models}

    @property
    def verdict(self) -> Verdict:
        if self.verdicts[Verdict.DISAGREE]:
            return Verdict.DISAGREE
        return Verdict.AGREE if self.verdicts[Verdict.AGREE] else Verdict.UNCONFIRMED

    def cell(self, entrant: str) -> EntrantCell:
        """Doubt about a model follows its name into every table."""
        if entrant in self.roster.disqualified:
            return EntrantCell(entrant, "disqualified")
        is_disputed = self.roster.models.get(entrant) in self._disputed
        return EntrantCell(entrant, "disputed" if is_disputed else "")

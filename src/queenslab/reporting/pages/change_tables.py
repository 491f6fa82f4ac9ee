"""The changes between two campaigns as numbers, for a spreadsheet and for LaTeX."""

import math
from collections.abc import Iterator

from queenslab._util.text import some, span
from queenslab.reporting.pages.changes import Changes
from queenslab.reporting.pages.document import Table
from queenslab.reporting.pages.score_tables import paper_number
from queenslab.reporting.scores.pairing import AFTER, BEFORE, answers
from queenslab.reporting.scores.solvers import short_name


def pair_rows(changes: Changes) -> Iterator[dict[str, object]]:
    for paired in changes.by_label.values():
        for pair in paired.pairs:
            run = pair.runs[AFTER][0]
            before, after = pair.median(BEFORE), pair.median(AFTER)
            yield {
                "model": paired.model,
                "task": run.task,
                "fundamental": run.fundamental,
                "puzzle": pair.puzzle.label,
                "puzzle_id": pair.puzzle.id,
                "measure": changes.measure.name,
                "before": before if before < math.inf else None,
                "after": after if after < math.inf else None,
                "answer_before": some(answers(pair, BEFORE)),
                "answer_after": some(answers(pair, AFTER)),
                "changed": paired.is_changed(pair),
            }


def score_rows(changes: Changes) -> Iterator[dict[str, object]]:
    for label, change in zip(changes.by_label, changes.found, strict=True):
        low, high = change.interval or (None, None)
        yield {
            "model": change.model,
            "label": label,
            "measure": changes.measure.name,
            "puzzles": change.puzzles,
            "ratio": change.ratio,
            "ratio_low": low,
            "ratio_high": high,
            "changed_answers": len(change.changed_answers),
            "newly_solved": len(change.newly_solved),
            "lost": len(change.lost),
            "verdict": change.verdict,
            "reason": change.reason,
        }


def paper_table(changes: Changes) -> Table:
    rows = []
    for label, change in zip(changes.by_label, changes.found, strict=True):
        low, high = change.interval or (None, None)
        interval = span(paper_number(low), paper_number(high))
        ratio = paper_number(change.ratio)
        rows.append([short_name(label), change.verdict, ratio, interval, f"{change.puzzles:,}"])
    caption = f"{changes.measure.noun}, after over before"
    columns = "Model", "Verdict", "Ratio", "Interval", "Puzzles"
    return Table(caption, columns, rows, numeric=(2, 3, 4))

"""The public API. A name that is released here stays."""

from queenslab.certificate_checker import Verification
from queenslab.checker import Check
from queenslab.checking import check
from queenslab.errors import IncompleteError, InputError, UnsupportedError, WrongAnswerError
from queenslab.models.contract import Effort, GaveUp, Settings, Units, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.registry import ModelInfo
from queenslab.notations import Format, draw_svg, format_board, parse_puzzle, read_puzzle
from queenslab.puzzle import Puzzle, Square
from queenslab.puzzles.answer_lists import CheckedBoard, Checks, check_all
from queenslab.puzzles.explanations import Explanation, explain
from queenslab.puzzles.exports import export
from queenslab.puzzles.generation import Difficulty, Generated, generate, generate_many
from queenslab.puzzles.hints import Hint, hint
from queenslab.puzzles.next_step import NextStep, next_step
from queenslab.puzzles.proofs import Proof, prove
from queenslab.puzzles.sheet import puzzle_sheet
from queenslab.puzzles.wording import Inference
from queenslab.reporting.publishing import report, report_changes
from queenslab.reporting.results import Report
from queenslab.results import Outcome, Result, Seconds, Status, Task
from queenslab.runners.agreement import Dispute, Verdict
from queenslab.runners.bench.campaign import Campaign, bench
from queenslab.runners.certificates.certify import certify, verify
from queenslab.runners.compare import compare
from queenslab.runners.comparisons import Comparison, Timing
from queenslab.runners.placements import Placements, placements
from queenslab.runners.solve import (
    SolutionClass,
    count,
    first,
    fundamental_solutions,
    list_models,
    solutions,
    solve,
)
from queenslab.runners.store.records import Record, read_records
from queenslab.runners.timed_runs import Run
from queenslab.teaching.findings import Finding
from queenslab.teaching.grades import Grade, Grades
from queenslab.teaching.grading import grade, grade_all, starter
from queenslab.teaching.page import trace_page
from queenslab.teaching.source import ModelSource, model_source
from queenslab.teaching.steps import Action, Step
from queenslab.teaching.strategies import Strategy
from queenslab.teaching.tracing import Trace, trace

__all__ = [
    "Action",
    "Campaign",
    "Check",
    "CheckedBoard",
    "Checks",
    "Comparison",
    "Difficulty",
    "Dispute",
    "Effort",
    "Explanation",
    "Finding",
    "Format",
    "GaveUp",
    "Generated",
    "Grade",
    "Grades",
    "Hint",
    "IncompleteError",
    "Inference",
    "InputError",
    "ModelInfo",
    "ModelSource",
    "NextStep",
    "Outcome",
    "Placements",
    "Proof",
    "Puzzle",
    "Record",
    "Reduced",
    "Report",
    "Result",
    "Run",
    "Seconds",
    "Settings",
    "SolutionClass",
    "Square",
    "Status",
    "Step",
    "Strategy",
    "Task",
    "Timing",
    "Trace",
    "Units",
    "UnsupportedError",
    "Verdict",
    "Verification",
    "Visit",
    "WrongAnswerError",
    "bench",
    "certify",
    "check",
    "check_all",
    "compare",
    "count",
    "draw_svg",
    "explain",
    "export",
    "first",
    "format_board",
    "fundamental_solutions",
    "generate",
    "generate_many",
    "grade",
    "grade_all",
    "hint",
    "list_models",
    "model_source",
    "next_step",
    "parse_puzzle",
    "placements",
    "prove",
    "puzzle_sheet",
    "read_puzzle",
    "read_records",
    "report",
    "report_changes",
    "solutions",
    "solve",
    "starter",
    "trace",
    "trace_page",
    "verify",
]

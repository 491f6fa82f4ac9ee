"""Counting: by visiting every solution, or as a sum over a model's work units."""

import operator
from collections import Counter
from collections.abc import Mapping, Sequence
from threading import Lock

from queenslab._util.text import counted
from queenslab.core.answers import Answer, Result, Status, Task
from queenslab.core.puzzle import Solution
from queenslab.core.symmetry import (
    HALF_TURN,
    QUARTER_TURN,
    Symmetry,
    class_size_if_first,
    classes_by_size,
    kept_symmetries,
)
from queenslab.errors import UnsupportedError
from queenslab.models.contract import Units
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled import compiling_for
from queenslab.models.tuned.compiled.threads import on_threads
from queenslab.runners.isolation.events import Phase, import_off_the_clock
from queenslab.runners.loading.driver import Driver, Found
from queenslab.runners.tasks.definition import Definition, Difference, MissedBoard
from queenslab.runners.tasks.job import Job, Planned, Tally, UnitDone

_ROTATIONS = "queenslab.models.tuned.compiled.rotations"


class Count(Definition):
    has_classes = True
    boards_from: Task | None = Task.LIST

    def run(self, job: Job, puzzle: Reduced, driver: Driver) -> Result:
        return _count(job, puzzle, driver)

    def difference(self, one: Answer, other: Answer, missed: MissedBoard) -> Difference | None:
        """Even a count that was cut short is evidence against a smaller total."""
        if other.count is None:
            return None
        board = missed(one, other)
        found_by_one = one.count or one.at_least or 0
        if found_by_one > other.count:
            words = f"{found(one)}, but {found(other)}"
            if board:
                words += ", and misses this one"
        elif one.count is None and board:
            words = f"{one.model} found this solution, which {other.model} misses"
        elif one.count == other.count and one.digest != other.digest:
            words = f"{one.model} and {other.model} list different solutions"
            if board:
                words += f"; {other.model} misses this one"
        else:
            return None
        return Difference(words, board, is_proof=board is not None)

    def describe(self, result: Result) -> str:
        if result.count is None:
            return f"{super().describe(result)}; at least {result.at_least or 0} found"
        if result.count == 0:
            return f"{super().describe(result)} (0 solutions)"
        return super().describe(result)

    def _what_was_done(self, result: Result) -> str:
        noun = "solution" if result.count == 1 else "solutions"
        done = "as claimed" if result.claimed else "counted"
        if not result.classes:
            return f"{result.count} {noun}, {done}"
        sizes = ", ".join(f"{counted(k, 'class')} of {size}" for size, k in result.classes.items())
        total = sum(size * number for size, number in result.classes.items())
        return f"{result.count} fundamental {noun} ({sizes}; {total} in all), {done}"


def found(answer: Answer) -> str:
    if answer.count is None:
        return f"{answer.model} found at least {counted(answer.at_least or 0, 'solution')}"
    return f"{answer.model} found {counted(answer.count, 'solution')}"


def _count(job: Job, puzzle: Reduced, driver: Driver) -> Result:
    # On one square every symmetry is the identity.
    symmetries = kept_symmetries(job.puzzle) if job.fundamental and puzzle.n > 1 else ()
    units = driver.units(puzzle) if _totals_give_classes(job, driver, symmetries) else None
    if units is None:
        return _answer(job, _visit_all(puzzle, driver, symmetries))
    group_size = len(symmetries) or 1
    total = _sum_units(job, units, driver, group_size)
    if job.only_units is not None:
        return job.result(Status.UNKNOWN, reason="only some units were counted")
    fixed_by_half = fixed_by_quarter = 0
    if HALF_TURN in symmetries:
        with compiling_for(driver.spec.text):
            rotations = import_off_the_clock(_ROTATIONS, driver.emit)
        driver.emit(Phase("solve"))
        fixed_by_half = rotations.count_fixed_by(HALF_TURN, puzzle)
        if QUARTER_TURN in symmetries:
            fixed_by_quarter = rotations.count_fixed_by(QUARTER_TURN, puzzle)
    return _answer(job, classes_by_size(group_size, total, fixed_by_half, fixed_by_quarter))


def _totals_give_classes(job: Job, driver: Driver, symmetries: Sequence[Symmetry]) -> bool:
    """Whether Burnside's lemma can take the place of a visit to every solution."""
    if len(symmetries) <= 1:
        return True
    # Among regions a reflection may fix a solution, and the search for rotations has no groups.
    if job.puzzle.has_regions_or_groups:
        return False
    # That search needs the reduced puzzle, and a row in a word.
    return HALF_TURN not in symmetries or (job.puzzle.n <= 64 and driver.gets_reduced)


def _answer(job: Job, classes: Mapping[int, int]) -> Result:
    """`classes` is the number of each size. Without symmetries each solution is a class of 1."""
    count = sum(classes.values())
    by_size = dict(sorted(classes.items(), reverse=True)) if job.fundamental else None
    return job.result(Status.SOLVED if count else Status.IMPOSSIBLE, count=count, classes=by_size)


def _visit_all(puzzle: Reduced, driver: Driver, symmetries: Sequence[Symmetry]) -> Counter[int]:
    classes: Counter[int] = Counter()

    def visit(board: Solution) -> bool:
        driver.emit(Found(tuple(board)))
        class_size = class_size_if_first(board, symmetries) if symmetries else 1
        if class_size:
            classes[class_size] += 1
            driver.emit(Tally(classes.total()))
        return True

    driver.search(puzzle, visit)
    return classes


def _sum_units(job: Job, units: Units, driver: Driver, group_size: int) -> int:
    if job.scheme not in (None, units.scheme):
        raise UnsupportedError(f"the saved work is split as {job.scheme}, not as {units.scheme}")
    driver.emit(Planned(units.scheme, units.total))
    wanted = range(units.total) if job.only_units is None else job.only_units
    waiting = (unit for unit in wanted if unit not in job.done_units)
    total = sum(job.done_units.values())  # A Python integer, so it cannot overflow.
    lock = Lock()

    def count_next() -> bool:
        nonlocal total
        with lock:
            unit = next(waiting, None)
        if unit is None:
            return False
        subtotal = operator.index(units.count(unit))
        with lock:
            total += subtotal
            driver.effort["units"] += 1
            driver.emit(UnitDone(unit, subtotal))
            driver.emit(Tally(total // group_size))
        return True

    on_threads(count_next, min(job.threads, units.total))
    driver.effort.update(units.effort())
    return total

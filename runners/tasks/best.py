"""The solution of least or greatest total weight. Models only ever minimise."""

from dataclasses import replace

from queenslab.core.answers import Answer, Result, Status
from queenslab.core.puzzle import Columns, Puzzle, Solution
from queenslab.errors import WrongAnswerError
from queenslab.models.reduced import Reduced
from queenslab.runners.loading.driver import Driver, Found
from queenslab.runners.tasks.definition import (
    Definition,
    Difference,
    Matched,
    MissedBoard,
    board_of,
)
from queenslab.runners.tasks.job import Bounded, Improved, Job


class Best(Definition):
    def as_modelled(self, job: Job) -> Puzzle:
        sign = _sign(job)
        weights = tuple(tuple(sign * each for each in row) for row in job.puzzle.weights)
        return replace(job.puzzle, weights=weights)

    def run(self, job: Job, puzzle: Reduced, driver: Driver) -> Result:
        """Costs and bounds are the model's, and take their sign only when they are reported."""
        weights, sign = puzzle.weights, _sign(job)
        cost_of_givens = sum(weights[row][column] for row, column in puzzle.puzzle.queens)
        lower_bound = cost_of_givens + _sum_of_row_minima(puzzle)
        best_board: Columns | None = None
        best_cost = 0

        def on_bound(bound_on_empty_rows: int) -> None:
            nonlocal lower_bound
            lower_bound = max(lower_bound, cost_of_givens + int(bound_on_empty_rows))
            driver.emit(Bounded(sign * lower_bound))

        def visit(board: Solution) -> bool:
            nonlocal best_board, best_cost
            is_whole = len(board) == puzzle.n and all(0 <= column < puzzle.n for column in board)
            if not is_whole:
                raise WrongAnswerError(f"{job.model} returned a board of another size: {board}")
            cost = sum(weights[row][column] for row, column in enumerate(board))
            if best_board is None or cost < best_cost:
                best_board, best_cost = tuple(board), cost
                driver.emit(Found(best_board))
                driver.emit(Improved(sign * cost))
            return True

        driver.emit(Bounded(sign * lower_bound))
        driver.optimize(puzzle, visit, on_bound)
        if best_board is None:
            return job.result(Status.IMPOSSIBLE)
        return job.result(
            Status.SOLVED,
            solution=best_board,
            cost=sign * best_cost,
            # A model's bound that its own board breaks is kept, for the judge to see.
            bound=sign * max(lower_bound, best_cost),
            optimal=True,
        )

    def to_match(self, answer: Answer) -> Matched:
        """Any board of the optimal cost is as good as another."""
        return Matched(digest=f"cost {answer.cost}, bound {answer.bound}")

    def difference(self, one: Answer, other: Answer, missed: MissedBoard) -> Difference | None:
        if one.cost is None:
            return None
        found = f"found a board of cost {one.cost:,}"
        if other.status is Status.IMPOSSIBLE:
            words = f"{other.model} calls it impossible, but {one.model} {found}"
        elif beats_bound(one.cost, other):
            claim = "optimum" if other.optimal else "bound"
            words = f"{one.model} {found}, which beats {other.model}'s {claim} of {other.bound:,}"
        else:
            return None
        return Difference(words, board_of(one), is_proof=True)

    def describe(self, result: Result) -> str:
        if result.answered or result.bound is None:
            return super().describe(result)
        so_far = "no board yet" if result.cost is None else f"best so far {result.cost:,}"
        side = "above" if result.maximize else "below"
        none = "it claims none" if result.claimed else "none"
        return f"{super().describe(result)}; {so_far}, and {none} {side} {result.bound:,}"

    def _what_was_done(self, result: Result) -> str:
        extreme = "greatest" if result.maximize else "least"
        if result.claimed:
            return f"cost {result.cost:,}, claimed to be the {extreme}"
        return f"optimal, {extreme} cost {result.cost:,}, proved"


def beats_bound(cost: int, answer: Answer) -> bool:
    if answer.bound is None:
        return False
    return cost > answer.bound if answer.maximize else cost < answer.bound


def _sign(job: Job) -> int:
    """To maximize, the model minimises the negated weights."""
    return -1 if job.maximize else 1


def _sum_of_row_minima(puzzle: Reduced) -> int:
    """Each empty row costs at least as much as its cheapest open square."""
    return sum(
        min(puzzle.weights[row][column] for column in columns)
        for row, columns in puzzle.candidates.items()
        if columns
    )

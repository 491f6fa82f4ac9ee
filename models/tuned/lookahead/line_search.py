"""Depth-first search that branches on a line which must hold a queen.

Sound and free of repeats: every solution has exactly one queen on a line that needs one, and on a
diagonal that the budget requires. So the line's open squares split the solutions between them,
and such a line without an open square has none.
"""

from queenslab.models.tuned.compiled.compiling import (
    Table,
    helper,
    kernel,
    lowest_bit,
    natural,
)
from queenslab.models.tuned.compiled.lanes import VECTOR_BYTES, lanes_at_most, load
from queenslab.models.tuned.lookahead.beliefs import most_decided_line
from queenslab.models.tuned.lookahead.budget import measure_slack, prune_costly, tighter_diagonal
from queenslab.models.tuned.lookahead.line_state import (
    END,
    NEXT,
    NODES_BEFORE,
    ROOMY,
    Lines,
    Stack,
    place,
)

_DEAD = -1
_ROOT_ROUNDS, _ROUNDS = 20, 4
_ROOMY_STRIDE = 64  # Past `ROOMY`, the budget is measured at only one branching in this many.
_NODES_WORTH_BELIEFS = 1500  # Under smaller subtrees, beliefs cost more than they save.


@helper
def _tightest_line(lines: Lines, stack: Stack, depth: int) -> int:
    base, fewest = depth * stack.counts.shape[1], 0
    while True:
        for first in range(0, lines.starts[0], VECTOR_BYTES):
            found = lanes_at_most(load(stack.counts, base + first), fewest)
            if found:
                return first + int(lowest_bit(found))
        fewest += 1


@helper
def _most_failed(lines: Lines, stack: Stack, depth: int, line: int) -> int:
    """Of the lines with as few open squares as `line`, the one most often a dead end."""
    base, fewest = depth * stack.counts.shape[1], stack.counts[natural(depth), natural(line)]
    most = stack.failures[natural(line)]
    for first in range(0, lines.starts[0], VECTOR_BYTES):
        found = lanes_at_most(load(stack.counts, base + first), fewest)
        while found:
            other, found = first + lowest_bit(found), found & found - 1
            failures = stack.failures[natural(other)]
            line, most = other if failures > most else line, max(failures, most)
    return line


@helper
def _choose_line(lines: Lines, stack: Stack, depth: int, queens: int) -> int:
    """Prune until nothing changes, and return the line to branch on, or `_DEAD` at a dead end."""
    here, slack = natural(depth), 0
    is_large = stack.usual_nodes[here] > _NODES_WORTH_BELIEFS
    while True:
        line = _tightest_line(lines, stack, depth)
        if stack.counts[here, natural(line)] == 0:
            stack.failures[natural(line)] += 1
            return _DEAD
        if lines.tightest and stack.counts[here, natural(line)] == 1:
            return line
        line, idle = _most_failed(lines, stack, depth, line), stack.idle[0]
        if not lines.budget:
            break
        stack.idle[0] = idle + 1
        if idle > ROOMY and idle % _ROOMY_STRIDE and not is_large:  # Beliefs need its prices.
            break
        slack = measure_slack(lines, stack, depth, queens)
        if slack < 0:
            stack.idle[0] = 0
            return _DEAD
        if not prune_costly(lines, stack, depth, queens, slack):
            line = tighter_diagonal(lines, stack, depth, queens, slack, line)
            break
        stack.idle[0] = 0
    if lines.beliefs and is_large and stack.counts[here, natural(line)] > 1:
        line = most_decided_line(lines, stack, depth, slack, _ROUNDS if depth else _ROOT_ROUNDS)
    return line if lines.tightest else depth  # Line `depth` is the next row in order.


@helper
def _list_choices(lines: Lines, stack: Stack, depth: int, line: int) -> int:
    """The line's open squares, the likeliest first. Returns how many."""
    here, choices, number = natural(depth), stack.choices, 0
    for word in range(stack.open.shape[1]):
        squares = stack.open[here, word] & lines.squares[natural(line), word]
        while squares:
            square, at = natural(64 * word + lowest_bit(squares)), number
            while at and stack.belief[choices[here, natural(at - 1)]] < stack.belief[square]:
                choices[here, natural(at)] = choices[here, natural(at - 1)]
                at -= 1
            choices[here, natural(at)] = square
            squares, number = squares & squares - 1, number + 1
    return number


@kernel
def advance(
    lines: Lines, stack: Stack, depth: int, is_new: bool, nodes: int, until: int, found: Table
) -> tuple[int, int, int]:
    """Search on from `depth` until `found` is full or the count of `nodes` reaches `until`.

    `is_new` says that the state at `depth` has no choices listed yet. Each entry of `found` gets a
    solution's squares, as many as it has room for. Returns the new depth (-1 when the search is
    over), the number of solutions, and the count of nodes.
    """
    rows, frames = len(stack.choices), stack.frames
    solutions = 0
    while True:
        if is_new:
            is_new, line = False, _choose_line(lines, stack, depth, rows - depth)
            if line == _DEAD:
                depth -= 1
            else:
                here = natural(depth)
                frames[here, NEXT], frames[here, NODES_BEFORE] = 0, nodes
                frames[here, END] = _list_choices(lines, stack, depth, line)
        if depth < 0 or nodes >= until or solutions == len(found):
            return depth, solutions, nodes
        here = natural(depth)
        choice = frames[here, NEXT]
        if choice >= frames[here, END]:
            if choice > 1:
                below = nodes - frames[here, NODES_BEFORE]
                stack.usual_nodes[here] += (below - stack.usual_nodes[here]) / 16
            depth -= 1
            continue
        frames[here, NEXT], nodes = choice + 1, nodes + 1
        if depth + 1 < rows:
            place(lines, stack, depth, stack.choices[here, natural(choice)])
            depth, is_new = depth + 1, True
        else:
            for level in range(found.shape[1]):
                found[solutions, level] = stack.choices[level, frames[level, NEXT] - 1]
            solutions += 1

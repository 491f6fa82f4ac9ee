"""Depth-first search that branches on a line which must hold a queen.

Sound and free of repeats: every solution has exactly one queen on a line that needs one, and on a
diagonal that the budget requires. So the line's open squares split the solutions between them,
and such a line without an open square has none.
"""

from typing import Annotated, NamedTuple

from queenslab.models.tuned.compiled.compiling import (
    Array,
    Table,
    Words,
    helper,
    kernel,
    lowest_bit,
    natural,
)
from queenslab.models.tuned.compiled.lanes import VECTOR_BYTES, lanes_at_most, load
from queenslab.models.tuned.lookahead.beliefs import Beliefs, most_decided_line
from queenslab.models.tuned.lookahead.budget import (
    Budget,
    measure_slack,
    prune_costly,
    tighter_diagonal,
)
from queenslab.models.tuned.lookahead.line_state import (
    Lines,
    OtherRules,
    Stack,
    keep_other_rules,
    place,
)

IDLE_BRANCHINGS = 2_000
"""The budget counts as idle once it has pruned nothing for this many branchings."""
# The columns of `Tree.frames`: the next choice to try, where the choices end, and the count of
# nodes when the search reached this position.
NEXT, END, NODES_BEFORE = range(3)

_DEAD = -1
_ROOT_ROUNDS, _ROUNDS = 20, 4  # Of belief propagation. Below the root it starts from the last.
_IDLE_STRIDE = 64  # An idle budget is measured at only one branching in this many.
_NODES_WORTH_BELIEFS = 1500  # Under smaller subtrees, beliefs cost more than they save.


class Techniques(NamedTuple):
    """Which of the kernel's are turned on."""

    tightest: bool
    budget: bool
    beliefs: bool


class Tree(NamedTuple):
    """Where one thread's search stands, and what it has learnt. The first three are by depth."""

    choices: Annotated[Array, "u4[:, ::1]"]
    frames: Table
    usual_nodes: Annotated[Array, "f8[::1]"]
    """A running mean of the nodes under a branching."""
    failures: Words
    """How often each line that needs a queen has been left with no open square."""
    idle: Words
    """One number: the branchings since the budget last pruned anything."""


class Search(NamedTuple):
    """All that one thread changes. Helpers take only their parts, which shortens the compile."""

    stack: Stack
    tree: Tree
    budget: Budget
    beliefs: Beliefs


@helper
def _tightest_line(counts: Array, depth: int, end: int) -> int:
    """Of the lines before `end`, the first with the fewest open squares."""
    base, fewest = depth * counts.shape[1], 0
    while True:
        for first in range(0, end, VECTOR_BYTES):
            found = lanes_at_most(load(counts, base + first), fewest)
            if found:
                return first + int(lowest_bit(found))
        fewest += 1


@helper
def _most_failed(counts: Array, failures: Array, depth: int, end: int, line: int) -> int:
    """Of the lines with as few open squares as `line`, the one most often a dead end."""
    base, fewest = depth * counts.shape[1], counts[natural(depth), natural(line)]
    most = failures[natural(line)]
    for first in range(0, end, VECTOR_BYTES):
        found = lanes_at_most(load(counts, base + first), fewest)
        while found:
            other = first + lowest_bit(found)
            found &= found - 1
            line = other if failures[natural(other)] > most else line
            most = max(failures[natural(other)], most)
    return line


@helper
def _choose_line(lines: Lines, uses: Techniques, search: Search, depth: int, queens: int) -> int:
    """Prune until nothing changes, and return the line to branch on, or `_DEAD` at a dead end."""
    stack, tree, budget = search.stack, search.tree, search.budget
    here, slack = natural(depth), 0
    is_large = tree.usual_nodes[here] > _NODES_WORTH_BELIEFS
    while True:
        line = _tightest_line(stack.counts, depth, lines.starts[0])
        if stack.counts[here, natural(line)] == 0:
            tree.failures[natural(line)] += 1
            return _DEAD
        if uses.tightest and stack.counts[here, natural(line)] == 1:
            return line
        line = _most_failed(stack.counts, tree.failures, depth, lines.starts[0], line)
        if not uses.budget:
            break
        idle = tree.idle[0]
        tree.idle[0] = idle + 1
        # Under a large subtree it is measured anyway, since the beliefs need its prices.
        if idle > IDLE_BRANCHINGS and idle % _IDLE_STRIDE and not is_large:
            break
        slack = measure_slack(lines, stack, budget, depth, queens)
        if slack < 0:
            tree.idle[0] = 0
            return _DEAD
        if not prune_costly(lines, stack, budget, depth, queens, slack):
            line = tighter_diagonal(stack.counts, budget, depth, queens, slack, line)
            break
        tree.idle[0] = 0
    if uses.beliefs and is_large and stack.counts[here, natural(line)] > 1:
        rounds = _ROUNDS if depth else _ROOT_ROUNDS
        line = most_decided_line(lines, stack, budget, search.beliefs, depth, slack, rounds)
    return line if uses.tightest else depth  # Line `depth` is the next row in order.


@helper
def _list_choices(is_open: Array, on_line: Array, belief: Array, choices: Array) -> int:
    """Sort the line's open squares into `choices`, the likeliest first. Returns how many."""
    number = 0
    for word in range(len(is_open)):
        squares = is_open[word] & on_line[word]
        while squares:
            square = natural(64 * word + lowest_bit(squares))
            squares &= squares - 1
            at = number
            while at and belief[choices[natural(at - 1)]] < belief[square]:
                choices[natural(at)] = choices[natural(at - 1)]
                at -= 1
            choices[natural(at)] = square
            number += 1
    return number


@kernel
def advance(
    lines: Lines,
    others: OtherRules,
    uses: Techniques,
    search: Search,
    depth: int,
    is_new: bool,
    nodes: int,
    until: int,
    found: Table,
) -> tuple[int, int, int]:
    """Search on from `depth` until `found` is full or the count of `nodes` reaches `until`.

    `is_new` says that the position at `depth` has no choices listed yet. Each entry of `found` gets
    a solution's squares, as many as it has room for. Returns the new depth (-1 when the search is
    over), the number of solutions, and the count of nodes.
    """
    stack, tree = search.stack, search.tree
    rows, frames = len(tree.choices), tree.frames
    has_other_rules = len(others.groups) > 0 or others.neighbours.shape[1] > 0
    solutions = 0
    while True:
        if is_new:
            is_new = False
            line = _choose_line(lines, uses, search, depth, rows - depth)
            if line == _DEAD:
                depth -= 1
            else:
                here, on_line = natural(depth), lines.squares[natural(line)]
                frames[here, NEXT] = 0
                frames[here, NODES_BEFORE] = nodes
                frames[here, END] = _list_choices(
                    stack.open[here], on_line, search.beliefs.belief, tree.choices[here]
                )
        if depth < 0 or nodes >= until or solutions == len(found):
            return depth, solutions, nodes
        here = natural(depth)
        choice = frames[here, NEXT]
        if choice >= frames[here, END]:
            if choice > 1:
                below = nodes - frames[here, NODES_BEFORE]
                tree.usual_nodes[here] += (below - tree.usual_nodes[here]) / 16
            depth -= 1
            continue
        frames[here, NEXT] = choice + 1
        nodes += 1
        if depth + 1 < rows:
            square = tree.choices[here, natural(choice)]
            place(lines, stack, depth, square)
            if has_other_rules:
                keep_other_rules(lines, others, stack, depth, square)
            depth += 1
            is_new = True
        else:
            for level in range(found.shape[1]):
                found[solutions, level] = tree.choices[level, frames[level, NEXT] - 1]
            solutions += 1

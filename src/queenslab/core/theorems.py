"""What is known of a puzzle by proof, with no search."""

from queenslab.core.puzzle import Puzzle


def impossible_by_theorem(puzzle: Puzzle) -> str | None:
    """Why the puzzle has no solution whatever is given, if a theorem says so.

    Pólya (1918) showed that a torus has a solution only if n is coprime to 6. Modulo n, the
    queens' rows r, their columns c, r + c and r - c each take every value once. So all four have
    the same sum S = n(n - 1)/2, and the same sum of squares Q = n(n - 1)(2n - 1)/6.

    Adding up r + c gives S = 2S, so n divides S, and n is odd. Adding up
    (r + c)² + (r - c)² = 2r² + 2c² gives 2Q = 4Q, so n divides 2Q, and 3 does not divide n.
    """
    if puzzle.rules != "toroidal":
        return None
    for factor in 2, 3:
        if puzzle.n % factor == 0:
            return (
                "by Pólya's theorem, a toroidal board has no solution if its size is a multiple"
                f" of 2 or 3, and {puzzle.n:,} is a multiple of {factor}"
            )
    return None

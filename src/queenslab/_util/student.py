"""Student's t distribution, for 95% intervals."""

Z_95 = 1.959964
"""The normal distribution's quantile, which Student's tends to."""


def student_95(degrees_of_freedom: float) -> float:
    """Fisher's expansion of the quantile, with a last term that fits it to one degree."""
    terms = Z_95, 2.372, 2.823, 2.556, 1.590, 0.73, 0.675
    return sum(term / degrees_of_freedom**power for power, term in enumerate(terms))

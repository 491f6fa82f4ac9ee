"""Numbers and users' names as text."""

from __future__ import annotations

import math
from collections.abc import Iterable

from queenslab.runners.isolation.limits import Limits


def plain(text: str) -> str:
    """One line that any format can hold: control characters are spelled out."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def three_figures(number: float) -> str:
    rounded = float(f"{number:.3g}")
    return f"{number:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def time_text(seconds: float) -> str:
    if math.isinf(seconds):
        return "unsolved"
    if seconds == 0:
        return "0"
    for unit, scale in ("µs", 1e6), ("ms", 1e3):
        if seconds * scale < 999.5:
            return f"{three_figures(seconds * scale)} {unit}"
    return f"{three_figures(seconds)} s"


def span(low: str, high: str) -> str:
    return low if low == high else f"{low} to {high}"


def some(names: Iterable[str], most: int = 6) -> str:
    listed = list(names)
    rest = f" and {len(listed) - most:,} more" if len(listed) > most else ""
    return "; ".join(listed[:most]) + rest


def limits_text(limits: Limits) -> str:
    time = f"{limits.seconds:g} s" if limits.seconds else "no time limit"
    memory = f"{limits.memory_mb:,.0f} MB" if limits.memory_mb else "no memory limit"
    return f"{time} and {memory}"

"""The eluder dimension of a finite class, by exhaustive search, with a longest sequence."""

import itertools
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from theory.errors import require
from theory.exact import Number, exact

__all__ = ["eluder_dimension"]

MAX_FUNCTIONS, MAX_POINTS, MAX_WORK = 64, 14, 2_000_000


def eluder_dimension(
    values: Sequence[Sequence[Number]], epsilon: Number, definition: str = "russo-van-roy"
) -> dict[str, Any]:
    """The dimension of the class whose function f has `values[f][x]` at the point x.

    Under "russo-van-roy", a point is independent of earlier ones if two functions differ by more
    than ε′ there and by at most ε′ on them in the 2-norm, for one ε′ ≥ ε throughout. Under "paper"
    (Definition D.2), ε′ = ε and the norm is the maximum. Returns the `dimension`, the `scale` ε′,
    and a longest `sequence` of `{point, functions}`. At most 64 functions on 14 points.
    """
    require(
        definition in ("russo-van-roy", "paper"), 'the definition is "russo-van-roy" or "paper"'
    )
    scale = Fraction(exact(epsilon, "epsilon"))
    require(scale > 0, f"epsilon must be positive, not {epsilon}")
    require(1 <= len(values) <= MAX_FUNCTIONS, f"there must be 1 to {MAX_FUNCTIONS} functions")
    require(all(hasattr(row, "__len__") for row in values), "each function is a row of values")
    require(len({len(row) for row in values}) == 1, "the functions have different lengths")
    require(1 <= len(values[0]) <= MAX_POINTS, f"there must be 1 to {MAX_POINTS} points")
    rows = [[Fraction(exact(value, "each value")) for value in row] for row in values]
    squares = {
        tuple((a - b) ** 2 for a, b in zip(rows[f], rows[g], strict=True)): (f, g)
        for f, g in itertools.combinations(range(len(rows)), 2)
    }
    # A sequence that works at some ε′ works just below the next distance that occurs.
    distances = {square for gaps in squares for square in gaps if square > scale**2}
    ceilings = [None] if definition == "paper" else sorted(distances)
    work = len(ceilings) * len(squares) * 2 ** len(rows[0])
    require(work <= MAX_WORK, "the class is too large to search; use fewer points or functions")
    best = max(
        (_longest(squares, scale**2, c) for c in ceilings),
        key=lambda s: len(s[0]),
        default=([], scale**2),
    )
    sequence = [{"point": point, "functions": list(pair)} for point, pair in best[0]]
    return {"dimension": len(sequence), "scale": float(best[1]) ** 0.5, "sequence": sequence}


def _longest(
    squares: dict[tuple[Fraction, ...], tuple[int, int]], least: Fraction, ceiling: Fraction | None
) -> tuple[list[tuple[int, tuple[int, int]]], Fraction]:
    """Breadth first over sets of points: what may come next does not depend on their order."""
    level: dict[frozenset[int], tuple[list, Fraction]] = {frozenset(): ([], least)}
    while True:
        longer: dict[frozenset[int], tuple[list, Fraction]] = {}
        for seen, (sequence, needed) in level.items():
            for gaps, pair in squares.items():
                earlier = [gaps[point] for point in seen]
                past = (
                    max(earlier, default=Fraction(0))
                    if ceiling is None
                    else sum(earlier, Fraction(0))
                )
                if past <= least if ceiling is None else past < ceiling:
                    for point, gap in enumerate(gaps):
                        if gap > least if ceiling is None else gap >= ceiling:
                            longer.setdefault(
                                seen | {point}, ([*sequence, (point, pair)], max(needed, past))
                            )
        if not longer:
            return next(iter(level.values()))
        level = longer

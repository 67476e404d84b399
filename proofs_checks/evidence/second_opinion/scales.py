"""Values at the scale of a statement's own constants. T·K < 10¹³ fails only out there."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from .choices import Choices
from .formulas import Node

USUAL = 20
FACTORS = [Fraction(x) for x in ("1", "1", "2", "1/2", "11/10", "9/10", "10", "1/10")]


def scales_of(formulas: Iterable[Node]) -> list[Fraction]:
    """The sizes of those numbers that the usual draws would not reach."""
    sizes = {abs(number) for formula in formulas for number in formula.numbers() if number}
    return sorted(size for size in sizes if not 1 / USUAL < size < USUAL)


def at_scale(scales: Sequence[Fraction], rng: Choices) -> Fraction:
    """Near a constant, its inverse or its root, of either sign."""
    size = rng.choice(scales)
    root = Fraction(math.isqrt(size.numerator), math.isqrt(size.denominator))
    return rng.choice([size, size, root, 1 / size]) * rng.choice(FACTORS) * rng.choice([1, 1, -1])

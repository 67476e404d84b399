"""What a certificate proves, and how it writes numbers and formulas."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import sympy as sp

from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.intervals import Box
from proofs_checks.kernel.normal import normal
from proofs_checks.kernel.piecewise import larger, magnitude, smaller, xlogx

MAX_BITS = 1 << 15
MAX_WRITTEN_BITS = 4_096
MAX_WRITTEN_POWER = 1_000
HEADS: dict[str, Any] = {
    "+": sp.Add, "*": sp.Mul, "^": sp.Pow, "exp": sp.exp, "log": sp.log,
    "abs": magnitude, "max": larger, "min": smaller, "xlogx": xlogx,
    "floor": sp.floor, "ceil": sp.ceiling,
}  # fmt: skip


class Condition(NamedTuple):
    """g ≥ 0, or if strict g > 0."""

    g: sp.Expr
    strict: bool = False


@dataclass(frozen=True)
class Goal:
    """f ≥ 0, or if strict f > 0, at every point of a region where f is defined.

    The region is that part of the box where each `given` condition is defined and holds, and each
    `whole` variable is an integer. An end of the box may be infinite; an open end is a condition.
    """

    f: sp.Expr
    box: Box
    strict: bool = False
    given: tuple[Condition, ...] = ()
    whole: frozenset[sp.Symbol] = frozenset()

    def about(self, f: sp.Expr, strict: bool = False, box: Box | None = None) -> "Goal":
        """A new goal on the same region, less the variables that it does not use."""
        f, box = normal(f), self.box if box is None else box
        used = variables(f).union(*(variables(g) for g, _ in self.given))
        box = {x: ends for x, ends in box.items() if x in used}
        return Goal(f, box, strict, self.given, self.whole & used)

    def assuming(self, conditions: Iterable[Condition]) -> "Goal":
        new = (Condition(normal(g), strict) for g, strict in conditions)
        return replace(self, given=tuple(dict.fromkeys([*self.given, *new])))

    def bounds(self, x: sp.Symbol) -> list[Condition]:
        ends = zip((1, -1), self.box[x], strict=True)
        return [Condition(side * (x - end)) for side, end in ends if end.is_Rational]

    @property
    def is_box(self) -> bool:
        """Whether the region is closed and bounded, with no conditions."""
        return not self.given and all(len(self.bounds(x)) == 2 for x in self.box)

    def variable(self, name: str) -> sp.Symbol:
        return {x.name: x for x in self.box}[name]

    def bits(self) -> int:
        """Enough precision for the longest number in sight."""
        ends = (_bits(end) for pair in self.box.values() for end in pair if end.is_Rational)
        return min(192 + 6 * max([longest_number(self.f), *ends]), MAX_BITS)


def need(holds: bool, otherwise: str) -> None:
    if not holds:
        raise Rejected(otherwise)


@lru_cache(maxsize=4096)
def variables(f: sp.Expr) -> frozenset[sp.Symbol]:
    return frozenset(f.free_symbols)


def _bits(number: sp.Rational) -> int:
    return int(max(abs(number.p), number.q).bit_length())


@lru_cache(maxsize=4096)
def longest_number(f: sp.Expr) -> int:
    return max(map(_bits, f.atoms(sp.Rational)), default=0)


def real_valued(f: sp.Expr) -> sp.Expr:
    need(not f.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.I), "a term has no real value")
    return normal(f)


def rational_from(text: str) -> sp.Rational:
    need(bool(re.fullmatch(r"-?[0-9]+(/[0-9]+)?", text)), "a number must be written as a fraction")
    return sp.Rational(Fraction(text))


def formula_from(tree: Any, goal: Goal) -> sp.Expr:
    """A variable's name, a rational, or a tree such as ["log", ["+", "1", "x"]]."""
    if isinstance(tree, str):
        named = {"pi": sp.pi, **{x.name: x for x in goal.box}}
        return named[tree] if tree in named else rational_from(tree)
    parts = [formula_from(part, goal) for part in tree[1:]]
    # SymPy writes out 9^(9^9) and exp(n·log 9), however long.
    powers = parts[1:] if tree[0] == "^" else parts if tree[0] == "exp" else []
    powers = [power for power in powers if tree[0] == "^" or power.has(sp.log)]
    small = all(2 ** longest_number(power) < 2 * MAX_WRITTEN_POWER for power in powers)
    need(small and max(map(longest_number, parts)) <= MAX_WRITTEN_BITS, "a formula is too large")
    return real_valued(HEADS[tree[0]](*parts))

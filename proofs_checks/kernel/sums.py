"""The sums of the prover: from a fixed whole number up to a term."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, ClassVar

import sympy as sp
from sympy.core.function import FunctionClass

MAX_WRITTEN_OUT, MAX_ADDED = 32, 2_000


class PartialSum(sp.Function):
    """`S(last, *parameters)` has a value if `last` is whole and each of its terms has one.

    Each summand has a class of its own, so that no rule meets the index as a free variable.
    """

    first: ClassVar[int]
    index: ClassVar[sp.Symbol]
    slots: ClassVar[tuple[sp.Symbol, ...]]
    summand: ClassVar[sp.Expr]

    last = property(lambda self: self.args[0])

    def term(self, at: Any) -> sp.Expr:
        values = dict(zip(self.slots, self.args[1:], strict=True))
        return self.summand.xreplace({**values, self.index: sp.S(at)})

    def places(self, most: int) -> range | None:
        is_short = self.last.is_Integer and self.last.p - self.first < most
        return range(self.first, self.last.p + 1) if is_short else None

    def written_out(self) -> sp.Expr:
        places = self.places(MAX_WRITTEN_OUT)
        return self if places is None else sp.Add(*map(self.term, places))


@cache
def _head(summand: sp.Expr, index: sp.Symbol, first: int, slots: Sequence[sp.Symbol]) -> Any:
    fields = {"first": first, "index": index, "slots": slots, "summand": summand}
    return FunctionClass(f"sum[{summand}, {index}, {first}]", (PartialSum,), fields)


def partial_sum(summand: sp.Expr, index: sp.Symbol, first: int, last: sp.Expr) -> sp.Expr:
    """Term by term, with the factors that do not vary taken out."""

    def parts() -> Iterator[sp.Expr]:
        for term in sp.Add.make_args(summand):
            factors = sp.Mul.make_args(term)
            varying = sp.Mul(*(factor for factor in factors if factor.has(index)))
            slots = tuple(sorted(varying.free_symbols - {index}, key=str))
            total = _head(varying, index, first, slots)(last, *slots)
            yield sp.Mul(*(factor for factor in factors if not factor.has(index)), total)

    return sp.Add(*parts())

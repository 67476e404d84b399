"""What expressions are made of, beyond SymPy's own arithmetic, exp and log.

A *variable* is a real number. An *axis* is what a sum or an expectation runs over; different
axes are independent. A *family*, such as Z(θ) or η(t), is a real function of axes. A relation
with a free axis holds at every point of that axis. Every expectation written is taken as finite.
"""

from collections.abc import Callable
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter

from proofs_checks.kernel.failures import Malformed


class Name(sp.Symbol):
    """A symbol with its own TeX and, for an index, the variable that counts its values.

    Its `sort` is real, positive or count. That is a hypothesis which the kernel holds. SymPy is
    told nothing, so it can rewrite a term only in ways that hold for all complex values.
    """

    __slots__ = ("size", "sort", "tex")
    sort: str
    size: "Variable | None"
    tex: str

    def __new__(
        cls, name: str, tex: str | None = None, sort: str = "real", size: Any = None
    ) -> Any:
        if sort not in ("real", "positive", "count"):
            raise Malformed(f"{name} must be made by real, positive or count")
        if size is not None and not (type(size) is Variable and size.sort == "count"):
            raise Malformed(f"the size of {name} must be a variable made by count")
        symbol = sp.Symbol.__xnew__(cls, name)
        symbol.tex = tex or LatexPrinter()._deal_with_super_sub(name)
        symbol.sort, symbol.size = sort, size
        return symbol

    def _hashable_content(self) -> tuple:
        size = "" if self.size is None else f"{self.size.name} {self.size.tex}"
        return (*super()._hashable_content(), self.tex, self.sort, size)


class Variable(Name):
    __slots__ = ()


class Axis(Name):
    __slots__ = ()


def real(name: str, tex: str | None = None) -> Variable:
    """A real variable. Its name is typeset as SymPy would, unless `tex` is given."""
    return Variable(name, tex)


def positive(name: str, tex: str | None = None) -> Variable:
    """A variable above zero."""
    return Variable(name, tex, "positive")


def count(name: str, tex: str | None = None) -> Variable:
    """A whole number, at least 1."""
    return Variable(name, tex, "count")


def index(name: str, size: Variable, tex: str | None = None) -> Axis:
    """An axis that runs from 1 to the count `size`, for `total`."""
    return Axis(name, tex, "count", size)


def outcome(name: str, tex: str | None = None) -> Axis:
    """An axis with any probability law, for `mean`."""
    return Axis(name, tex)


class Family(AppliedUndef):
    tex: str


def family(name: str, tex: str | None = None) -> Callable[..., sp.Expr]:
    """A real function of axes. Indices are typeset as subscripts; outcomes are left implicit."""
    return sp.Function(name, bases=(Family,), tex=tex or Name(name).tex)


class Aggregate(sp.Function):
    """The sum of `body` over an index, or its expectation over an outcome."""

    body = property(lambda self: self.args[0])
    axis = property(lambda self: self.args[1])

    @property
    def free_symbols(self) -> set[sp.Symbol]:
        return (self.body.free_symbols - {self.axis}) | ({self.axis.size} - {None})

    def _sympystr(self, printer: Any) -> str:
        operator = "E" if self.axis.size is None else "sum"
        return f"{operator}_{self.axis.name}[{printer._print(self.body)}]"


def total(body: Any, axis: Axis) -> sp.Expr:
    """The sum over an index."""
    if axis.size is None:
        raise ValueError(f"{axis} is an outcome: use mean")
    return Aggregate(body, axis)


def mean(body: Any, axis: Axis) -> sp.Expr:
    """The expectation over an outcome, or the average over an index."""
    return Aggregate(body, axis) / (axis.size or 1)


class Abbreviation(sp.Function):
    """A name for an expression. The page shows the name; the kernel sees the expression."""

    label = property(lambda self: self.args[0])
    body = property(lambda self: self.args[1])

    def _sympystr(self, printer: Any) -> str:
        return str(self.label.name)


def define(name: str, body: Any, tex: str | None = None) -> sp.Expr:
    """Give an expression a name. Pages list the definition beside the statement."""
    return Abbreviation(Name(name, tex), body)


class table(sp.Function):
    """`table(axis, a, b, …)` is a at the first point of a finite axis, b at the second, …"""

    @classmethod
    def eval(cls, position: sp.Expr, *values: sp.Expr) -> sp.Expr | None:
        return values[position - 1] if position.is_Integer and 0 < position <= len(values) else None

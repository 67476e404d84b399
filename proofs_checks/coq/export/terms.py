"""Real terms exactly as Coq reads them. Unlike SymPy's, they are never simplified."""

from collections.abc import Iterator, Mapping
from functools import cached_property, reduce
from typing import Any

import sympy as sp
from flint import arb

from proofs_checks.coq.toolchain import Untranslatable
from proofs_checks.kernel.piecewise import larger, magnitude, smaller, xlogx

_SUM, _PRODUCT, _SIGNED, _POWER, _CALL, _ATOM = range(6)
_INFIX = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT}
ARITHMETIC = ("+", "-", "*", "neg", "^", "number")
KINKS = ("Rabs", "Rmax", "Rmin")


class Term:
    """`op` is an operator, the name of a Coq function, `fun`, `number` or `variable`.

    The `label` is the number, the name, the variable of `fun`, or the natural exponent of `^`.
    """

    def __init__(self, op: str, *parts: "Term", label: Any = None) -> None:
        self.op, self.parts, self.label = op, parts, label
        self.text, self.binding = self._written()

    def _written(self) -> tuple[str, int]:
        op, parts = self.op, self.parts
        if not parts:
            return str(op if self.label is None else self.label), _ATOM
        if op in _INFIX:
            right = parts[1].within(_POWER if parts[1].op == "neg" else _INFIX[op] + 1)
            return f"{parts[0].within(_INFIX[op])} {op} {right}", _INFIX[op]
        if op in ("neg", "inv"):
            return f"{'-' if op == 'neg' else '/'} {parts[0].within(_CALL)}", _SIGNED
        if op == "^":
            return f"{parts[0].within(_CALL)} ^ {self.label}", _POWER
        if op == "fun":
            return f"fun {self.label} => {parts[0].text}", _SUM
        return " ".join([op, *map(str, parts)]), _CALL

    def within(self, binding: int) -> str:
        return self.text if self.binding >= binding else f"({self.text})"

    def __str__(self) -> str:
        """Fit to be an argument."""
        return self.within(_ATOM)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __add__(self, other: "Term") -> "Term":
        return Term("+", self, other)

    def __sub__(self, other: "Term") -> "Term":
        return Term("-", self, other)

    def __mul__(self, other: "Term") -> "Term":
        return Term("*", self, other)

    def __neg__(self) -> "Term":
        return Term("neg", self)

    def __pow__(self, n: int) -> "Term":
        base = self if n >= 0 else Term("inv", self)
        return base if abs(n) == 1 else Term("^", base, label=abs(n))

    @cached_property
    def variables(self) -> frozenset["Term"]:
        own = frozenset([self] * (self.op == "variable"))
        return own.union(*(part.variables for part in self.parts))

    @cached_property
    def depth(self) -> int:
        """How deeply functions and quotients by other than numbers are nested."""
        is_plain = self.op in ARITHMETIC or not self.parts or self.is_reciprocal
        return max((part.depth for part in self.parts), default=0) + (not is_plain)

    @cached_property
    def is_linear(self) -> bool:
        varying = sum(bool(part.variables) for part in self.parts)
        is_plain = self.op in ("+", "-", "neg", "number", "variable") or self.is_reciprocal
        return (is_plain or (self.op == "*" and varying < 2)) and all(
            x.is_linear for x in self.parts
        )

    @property
    def is_reciprocal(self) -> bool:
        return self.op == "inv" and self.parts[0].op == "number" and self.parts[0].label != 0

    def nodes(self) -> Iterator["Term"]:
        """Inner ones first."""
        yield from (node for part in self.parts for node in part.nodes())
        yield self

    def replaced(self, values: Mapping["Term", "Term"]) -> "Term":
        if self in values or not self.parts:
            return values.get(self, self)
        return Term(self.op, *(part.replaced(values) for part in self.parts), label=self.label)

    def cases(self) -> tuple["Term", "Term", "Term"]:
        """Of a kink: a test, the value where it is at least 0, and the value elsewhere."""
        a, b = self.parts[0], self.parts[-1]
        return {"Rabs": (a, a, -a), "Rmax": (a - b, a, b), "Rmin": (b - a, a, b)}[self.op]

    def ball(self) -> arb:
        """The value of a constant. It is not a number where Interval would not evaluate it."""
        if self.op in ("number", "PI"):
            return arb.pi() if self.op == "PI" else arb(self.label)
        if self.op == "^":
            return reduce(arb.__mul__, [self.parts[0].ball()] * self.label, arb(1))
        return _BALLS.get(self.op, lambda *_: arb.nan())(*(part.ball() for part in self.parts))


_BALLS: dict[str, Any] = {
    "+": arb.__add__, "-": arb.__sub__, "*": arb.__mul__, "neg": arb.__neg__, "Rabs": abs,
    "inv": lambda x: 1 / x, "exp": arb.exp, "ln": arb.log, "sqrt": arb.sqrt,
}  # fmt: skip


def number(p: Any, q: Any = 1) -> Term:
    size = Term("number", label=abs(int(p)))
    top = -size if p < 0 else size
    return top if q == 1 else top * number(q) ** -1


def variable(name: str) -> Term:
    return Term("variable", label=name)


ZERO, ONE = number(0), number(1)
Values = Mapping[sp.Symbol, Term]
_HEADS = {
    sp.exp: "exp", sp.log: "ln", magnitude: "Rabs", larger: "Rmax", smaller: "Rmin",
    sp.floor: "floor", sp.ceiling: "ceil",
}  # fmt: skip


def total(terms: list[Term]) -> Term:
    return reduce(Term.__add__, terms) if terms else ZERO


def product(terms: list[Term]) -> Term:
    return reduce(Term.__mul__, terms) if terms else ONE


def term_of(e: sp.Expr, values: Values) -> Term:
    """A formula of the kernel. A root other than √ is right only for a positive base."""
    if e.is_Rational:
        return number(e.p, e.q)
    if e.is_Symbol:
        return values[e]
    if e in (sp.pi, sp.E):
        return Term("PI") if e is sp.pi else Term("exp", ONE)
    parts = [term_of(part, values) for part in e.args]
    if e.is_Add or e.is_Mul:
        return total(parts) if e.is_Add else product(parts)
    if e.is_Pow and e.exp.is_Rational and e.exp.q <= 2:
        return (parts[0] if e.exp.q == 1 else Term("sqrt", parts[0])) ** e.exp.p
    if e.is_Pow:
        return Term("exp", parts[1] * Term("ln", parts[0]))
    if e.func is xlogx:
        return parts[0] * Term("ln", parts[0])
    if e.func not in _HEADS:
        raise Untranslatable("a sum has no translation")
    return Term(_HEADS[e.func], *parts)

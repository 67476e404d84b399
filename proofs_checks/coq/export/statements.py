"""A problem as it was typed, in Coq's words, with the conditions for its terms to be defined."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import sympy as sp

from proofs_checks.coq.export.terms import ONE, ZERO, Term, number, variable
from proofs_checks.prover.formulas import Builder
from proofs_checks.prover.problems import Inequality
from proofs_checks.prover.syntax import written

_FUNCTIONS = {"log": "ln", "abs": "Rabs", "min": "Rmin", "max": "Rmax"}
_TAKEN = {
    *_FUNCTIONS.values(), "R", "PI", "Rpower", "power", "whole", "floor", "ceil", "ln", "as", "at",
    "by", "cofix", "else", "end", "exists", "exists2", "fix", "for", "forall", "fun", "if", "IF",
    "in", "let", "match", "mod", "return", "then", "using", "where", "with", "Prop", "SProp", "Set",
    "Type", "Axiom", "CoFixpoint", "Definition", "Fixpoint", "Hypothesis", "Parameter", "Theorem",
    "Variable", "Admitted", "admit", "o", "O", "S", "I", "sum",
}  # fmt: skip


class CoqRelation(NamedTuple):
    left: Term
    op: str
    right: Term

    def __str__(self) -> str:
        return f"{self.left.text} {self.op.replace('!=', '<>')} {self.right.text}"

    @property
    def is_strict(self) -> bool:
        return self.op in ("<", ">")

    def unfolded(self, values: Mapping[Term, Term]) -> "CoqRelation":
        return CoqRelation(unfolded(self.left, values), self.op, unfolded(self.right, values))

    def replaced(self, values: Mapping[Term, Term]) -> "CoqRelation":
        return CoqRelation(self.left.replaced(values), self.op, self.right.replaced(values))

    def gaps(self) -> list[Term]:
        """The larger side less the smaller; for an equation, both ways."""
        low, high = (self.right, self.left) if ">" in self.op else (self.left, self.right)
        low, high = (high, low) if self.op == "!=" and high == ZERO else (low, high)
        return [high if low == ZERO else high - low, *[low - high] * (self.op == "=")]

    def negated(self) -> "CoqRelation":
        return self._replace(op={"<": ">=", "<=": ">", ">": "<=", ">=": "<"}[self.op])


class Series(NamedTuple):
    """A sum, with what must hold at each of its indices for its terms to be defined."""

    term: Term
    bound: Term
    first: int
    last: sp.Expr
    needed: list[CoqRelation]


def coq_names(problem: Inequality) -> dict[str, Term]:
    names: dict[str, Term] = {}
    for x in problem.region.box:
        names[x.name] = _fresh(x.name, names.values())
    return names


def _fresh(name: str, others: Collection[Term]) -> Term:
    """In ASCII, and no word of Coq's. So a user's text is never more than a name."""
    name = re.sub(r"[^A-Za-z0-9_]", _spelled, name)
    name = name if name[0].isalpha() else f"x{name}"
    while name in _TAKEN or variable(name) in others:
        name += "_"
    return variable(name)


def _spelled(letter: re.Match[str]) -> str:
    *words, last = unicodedata.name(letter[0], "x").split()
    last = re.sub(r"\W", "_", last.lower().replace("lamda", "lambda"))
    return last.capitalize() if "CAPITAL" in words else last


def fraction(value: Any) -> Term:
    p, q = Fraction(str(value)).as_integer_ratio()
    return number(p) if q == 1 else Term("/", number(p), number(q))


class Wording:
    """`needed` collects what must hold for the terms read so far to be defined, outside `sums`."""

    def __init__(self, builder: Builder, names: Mapping[str, Term]) -> None:
        self.builder, self.names = builder, {**names, "pi": Term("PI")}
        self.needed: dict[CoqRelation, None] = {}
        self.sums: list[Series] = []

    def comparisons(self, tree: Any) -> tuple[list[CoqRelation], list[CoqRelation]]:
        """The new conditions for its terms to be defined, and its links."""
        before, sides = len(self.needed), [self.term(side) for side in tree.children[::2]]
        links = map(CoqRelation, sides, map(str, tree.children[1::2]), sides[1:])
        return list(self.needed)[before:], list(links)

    def require(self, left: Term, op: str, right: Term) -> None:
        if left.op != "number" or right.op != "number":
            self.needed[CoqRelation(left, op, right)] = None

    def term(self, tree: Any) -> Term:
        kind, children = tree.data, tree.children
        if kind in ("number", "name"):
            return fraction(Fraction(children[0])) if kind == "number" else self.names[children[0]]
        if kind == "call" and children[0] == "sum":
            return self.series(*children[1:])
        if kind == "call":
            return self.call(str(children[0]), [self.term(part) for part in children[1:]])
        if kind == "power":
            return self.power(self.term(children[0]), children[1])
        if kind in ("negative", "positive"):
            return -self.term(children[1]) if kind == "negative" else self.term(children[1])
        total = self.term(children[0])
        for sign, part in zip(children[1::2], map(self.term, children[2::2]), strict=True):
            if sign == "/":
                self.require(part, "!=", ZERO)
            total = Term(str(sign), total, part)
        return total

    def series(self, body: Any, index: Any, first: Any, last: Any) -> Term:
        name, start = written(index), self.builder.build(first)
        bound = _fresh(name, self.names.values())
        inner = Wording(
            self.builder.with_index(sp.Symbol(name), start), {**self.names, name: bound}
        )
        summand = Term("fun", inner.term(body), label=bound)
        total = Term("sum", number(start), self.term(last), summand)
        self.sums.append(Series(total, bound, start.p, self.builder.build(last), [*inner.needed]))
        return total

    def call(self, name: str, parts: list[Term]) -> Term:
        if name in ("log", "sqrt"):
            self.require(ZERO, "<" if name == "log" else "<=", parts[0])
        for x, op in zip(parts, ("<=", "<"), strict=False) if name == "kl" else ():
            self.require(ZERO, op, x)
            self.require(x, op, ONE)
        op = _FUNCTIONS.get(name, name)
        return reduce(lambda a, b: Term(op, a, b), parts) if len(parts) > 1 else Term(op, *parts)

    def power(self, base: Term, tree: Any) -> Term:
        """By the value of the exponent, as the prover reads it."""
        value, exponent = self.builder.build(tree), self.term(tree)
        is_above = self.builder.needs_positive_base(value)
        if value.is_Integer:
            whole = Term("^", base, label=abs(value.p))
            if value.p < 0:
                self.require(base, "!=", ZERO)
            return whole if value.p >= 0 else Term("/", ONE, whole)
        self.require(ZERO, "<" if is_above else "<=", base)
        if value.is_Rational and value.q == 2 and not is_above:
            return Term("sqrt", base) ** value.p
        return Term("Rpower" if is_above else "power", base, exponent)


def _exp(x: Term) -> Term:
    return Term("exp", x)


def _ln(x: Term) -> Term:
    return Term("ln", x)


_DEFINITIONS: dict[str, Any] = {
    "/": lambda a, b: a * b**-1,
    "Rpower": lambda x, y: _exp(y * _ln(x)),
    "sigmoid": lambda x: ONE * (ONE + _exp(-x)) ** -1,
    "softplus": lambda x: _ln(ONE + _exp(x)),
    "kl": lambda p, q: p * (_ln(p) - _ln(q)) + (ONE - p) * (_ln(ONE - p) - _ln(ONE - q)),
    "cosh": lambda x: (_exp(x) + _exp(-x)) * number(2) ** -1,
    "sinh": lambda x: (_exp(x) - _exp(-x)) * number(2) ** -1,
    "tanh": lambda x: _DEFINITIONS["sinh"](x) * _DEFINITIONS["cosh"](x) ** -1,
}


def unfolded(term: Term, values: Mapping[Term, Term]) -> Term:
    """The same term to Coq, with definitions and variables replaced."""
    if not term.parts:
        return values.get(term, term)
    parts = [unfolded(part, values) for part in term.parts]
    define = _DEFINITIONS.get(term.op)
    return define(*parts) if define else Term(term.op, *parts, label=term.label)


def range_ends(problem: Inequality, names: Mapping[str, Term]) -> Iterator[CoqRelation]:
    """The closed ends that are numbers. The others are among the problem's conditions."""
    for each in problem.ranges:
        for low, end, is_open in zip((True, False), each.ends, each.is_open, strict=True):
            if isinstance(end, sp.Rational) and not is_open:
                sides = fraction(end), names[each.name]
                yield CoqRelation(sides[not low], "<=", sides[low])

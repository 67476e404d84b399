"""Relations, premises and statements."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from proofs_checks.kernel.failures import Malformed
from proofs_checks.kernel.normal import normal
from proofs_checks.kernel.terms import Variable

Assignment = Mapping[Any, Any]
NEGATION = {"<": ">=", "<=": ">", "=": "!=", "!=": "=", ">=": "<", ">": "<="}


def as_expression(value: Any) -> sp.Expr:
    """Never parses text, and refuses floats, which are not the decimals that they look like."""
    if isinstance(value, str | bool):
        raise Malformed(f"{value!r} is not an expression")
    expression = sp.sympify(value, strict=True)
    if not isinstance(expression, sp.Expr) or expression.has(sp.Float):
        raise Malformed(f"{value} is not an exact expression; write Rational(1, 10) for 0.1")
    return normal(expression)


@dataclass(frozen=True)
class Relation:
    lhs: sp.Expr
    op: str
    rhs: sp.Expr

    def __post_init__(self) -> None:
        if self.op not in NEGATION:
            raise Malformed(f"{self.op!r} is not one of {', '.join(NEGATION)}")
        object.__setattr__(self, "lhs", as_expression(self.lhs))
        object.__setattr__(self, "rhs", as_expression(self.rhs))

    @property
    def parts(self) -> tuple[sp.Expr, ...]:
        return self.lhs, self.rhs

    def map(self, change: Callable[[sp.Expr], sp.Expr]) -> "Relation":
        return Relation(change(self.lhs), self.op, change(self.rhs))

    def negated(self) -> "Relation":
        return Relation(self.lhs, NEGATION[self.op], self.rhs)

    def __str__(self) -> str:
        return f"{self.lhs} {self.op} {self.rhs}"


def _relation(op: str) -> Callable[[Any, Any], Relation]:
    return lambda lhs, rhs: Relation(lhs, op, rhs)


lt, le, eq, ge, gt = map(_relation, ("<", "<=", "=", ">=", ">"))


def between(low: Any, middle: Any, high: Any) -> tuple[Relation, Relation]:
    """low ≤ middle ≤ high, as two relations; unpack them with `*`."""
    return le(low, middle), le(middle, high)


@dataclass(frozen=True)
class Premise:
    """A hypothesis in words, with <0>, <1>, … for its parts. It is matched, never deduced."""

    text: str
    parts: tuple[sp.Expr, ...]

    def map(self, change: Callable[[sp.Expr], sp.Expr]) -> "Premise":
        return Premise(self.text, tuple(map(change, self.parts)))

    def worded(self, show: Callable[[sp.Expr], str]) -> str:
        text = self.text
        for position, part in enumerate(self.parts):
            text = text.replace(f"<{position}>", show(part))
        return text

    def __str__(self) -> str:
        return self.worded(str)


def notion(text: str) -> Callable[..., Premise]:
    return lambda *parts: Premise(text, tuple(map(as_expression, parts)))


@dataclass(frozen=True)
class Statement:
    """For all values of its variables, families and laws: the hypotheses imply the conclusions.

    With `constants`: there are values of those constants for which that is so. A cited theorem
    may say that there exist the families and outcomes that it `introduces`.
    """

    hypotheses: Sequence[Relation | Premise]
    conclusions: Sequence[Relation]
    constants: Sequence[sp.Symbol] = ()
    introduces: Sequence[sp.Expr] = ()

    def __post_init__(self) -> None:
        # Copied, so that what was checked cannot change afterwards.
        for part in ("hypotheses", "conclusions", "constants", "introduces"):
            object.__setattr__(self, part, tuple(getattr(self, part)))
        if any(type(constant) is not Variable for constant in self.constants):
            raise Malformed("a constant must be a variable")
        fits = all(type(h) in (Relation, Premise) for h in self.hypotheses)
        if not (fits and self.conclusions and all(type(c) is Relation for c in self.conclusions)):
            raise Malformed("a statement needs a conclusion, and relations made by le, ge, eq, …")

    def expressions(self) -> Iterator[sp.Expr]:
        for line in (*self.hypotheses, *self.conclusions):
            yield from line.parts


@dataclass(frozen=True, eq=False)
class Theorem:
    """A result taken on trust. The kernel accepts only those in its table.

    It is `assumed` if no book states it in this form. `compared` names the copy of the source that
    the restatement was held against, if any.
    """

    name: str
    source: str
    statement: Statement
    assumed: bool = False
    compared: str = ""

    def at(self, values: Assignment | None = None) -> "Instance":
        return Instance(self, values or {})


@dataclass(frozen=True, eq=False)
class Instance:
    """A theorem, lemma or claim, with some of its variables, families and axes replaced."""

    result: Any
    values: Assignment

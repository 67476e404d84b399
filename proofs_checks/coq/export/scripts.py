"""Facts with their Coq proofs, and the script in which they are asserted."""

import itertools
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce

from proofs_checks.coq.export.terms import Term, number

# Only our own names hold a prime before a digit.
_NAME = re.compile(r"\b[a-z]'[0-9]+")


def sign(strict: bool) -> str:
    return "<" if strict else "<="


def suffix(strict: bool) -> str:
    """Lemmas of the prelude come in a strict and a weak form."""
    return "s" if strict else "w"


@dataclass(frozen=True)
class Fact:
    """0 ≤ term, or if strict 0 < term."""

    term: Term
    strict: bool
    proof: str

    @property
    def weak(self) -> str:
        return f"(weak {self.proof})" if self.strict else self.proof

    def proof_of(self, strict: bool) -> str:
        return self.proof if strict else self.weak

    def __add__(self, other: "Fact") -> "Fact":
        first, second = self.strict, other.strict and not self.strict
        proof = f"(add_{suffix(first)}{suffix(second)} {self.proof} {other.proof_of(second)})"
        return Fact(self.term + other.term, first or second, proof)

    def __mul__(self, other: "Fact") -> "Fact":
        strict = self.strict and other.strict
        proof = f"(mul_{suffix(strict)} {self.proof_of(strict)} {other.proof_of(strict)})"
        return Fact(self.term * other.term, strict, proof)

    def __pow__(self, n: int) -> "Fact":
        """A negative power needs a strict fact."""
        proof = self.proof if n >= 0 else f"(inv_s {self.proof})"
        proof = proof if abs(n) == 1 else f"(pow_{suffix(self.strict)} {abs(n)} {proof})"
        return Fact(self.term**n, self.strict, proof)


def whole_number(n: int) -> Fact:
    return Fact(number(n), True, f"(number {n})")


def square(term: Term, nonzero: str | None = None) -> Fact:
    proof = f"(square_w {term})" if nonzero is None else f"(square_s {nonzero})"
    return Fact(term**2, nonzero is not None, proof)


def product_of(facts: Sequence[Fact]) -> Fact:
    return reduce(Fact.__mul__, facts) if facts else whole_number(1)


def indented(lines: str) -> str:
    return textwrap.indent(lines, "  ")


def braced(lines: str) -> str:
    return "{" + indented(lines)[1:] + " }"


@dataclass
class Script:
    """One block of a proof. An assertion that nothing goes on to use is left out of it."""

    counter: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    asserted: dict[str, str] = field(default_factory=dict)
    lines: list[tuple[str | None, str]] = field(default_factory=list)

    def inner(self) -> "Script":
        return replace(self, asserted=dict(self.asserted), lines=[])

    def name(self, letter: str = "h") -> str:
        return f"{letter}'{next(self.counter)}"

    def do(self, line: str) -> None:
        self.lines.append((None, line))

    def have(self, claim: str, proof: str) -> str:
        if claim not in self.asserted:
            name = self.asserted[claim] = self.name()
            self.lines.append((name, f"assert ({name} : {claim}).\n{braced(proof)}"))
        return self.asserted[claim]

    def fact(self, term: Term, strict: bool, proof: str) -> Fact:
        return Fact(term, strict, self.have(f"0 {sign(strict)} {term.text}", proof))

    def closed(self, *last: str) -> str:
        kept: list[str] = []
        needed: set[str] = set()
        ending: Iterable[tuple[str | None, str]] = ((None, line) for line in last)
        for name, text in reversed([*self.lines, *ending]):
            if name is None or name in needed:
                kept.append(text)
                needed.update(_NAME.findall(text))
        return "\n".join(reversed(kept))

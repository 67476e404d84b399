"""SymPy expressions of the ledger as Coq terms. Anything unknown is an error, never a guess."""

import re
from dataclasses import dataclass, field

import sympy as sp

from proofs_checks.authoring import exceeds, larger, magnitude, reaches, smaller
from proofs_checks.coq.toolchain import Untranslatable
from proofs_checks.kernel.evident import above_zero, sort_of
from proofs_checks.kernel.terms import Abbreviation, Aggregate, Axis, Family, Variable
from theory import functions

_FUNCTIONS = {
    sp.exp: "exp",
    sp.log: "ln",
    sp.ceiling: "ceiling",
    larger: "Rmax",
    smaller: "Rmin",
    magnitude: "Rabs",
    exceeds: "exceeds",
    reaches: "reaches",
    **{
        getattr(functions, name): name
        for name in ("sigmoid", "slope", "logit", "softplus", "kl", "entropy", "phi")
    },
}
_RESERVED = {
    *_FUNCTIONS.values(),
    *("R", "nat", "INR", "PI", "sqrt", "Rpower", "sum_to", "mean", "has_mean", "law", "Type"),
    *("S", "O", "fun", "let", "in", "at", "as", "if", "then", "else", "end", "with", "forall"),
    "for_large",
}
# How tightly a term binds, from a sum to a name or a bracket.
_SUM, _PRODUCT, _POWER, _CALL, _ATOM = range(5)


def is_whole(symbol: sp.Symbol) -> bool:
    return sort_of(symbol) == "count"


def _is_natural(e: sp.Expr) -> bool:
    """A sum or product of counts. There is no subtraction, which Coq would cut off at 0."""
    if e.is_Add or e.is_Mul:
        return all(map(_is_natural, e.args))
    return bool(e.is_Integer and e >= 0) or (e.is_Symbol and is_whole(e))


def free_axes(*expressions: sp.Expr) -> list[Axis]:
    found = {s for e in expressions for s in e.free_symbols if isinstance(s, Axis)}
    return sorted(found, key=lambda axis: axis.name)


@dataclass
class Translator:
    """Translates the expressions of one statement, and records what they mention."""

    variables: dict[Variable, str] = field(default_factory=dict)
    families: dict[str, str] = field(default_factory=dict)  # name: type
    outcomes: dict[Axis, tuple[str, str]] = field(default_factory=dict)  # its space and its law
    definitions: dict[str, str] = field(default_factory=dict)  # name and axes: body
    integrands: dict[Aggregate, str] = field(default_factory=dict)
    _names: dict[object, str] = field(default_factory=dict)

    def name(self, thing: object, wanted: str) -> str:
        """Different things get different names, so that none can capture another."""
        if thing not in self._names:
            name = re.sub(r"[^A-Za-z0-9_']+", "_", wanted).strip("_")
            name = name if name[:1].isalpha() else f"x{name}"
            while name in _RESERVED or name in self._names.values():
                name += "_"
            self._names[thing] = name
        return self._names[thing]

    def symbol(self, symbol: sp.Expr) -> str:
        if not isinstance(symbol, Variable | Axis):
            raise Untranslatable(f"{symbol} is neither a variable nor an axis")
        name = self.name(symbol, symbol.name)
        if isinstance(symbol, Variable):
            self.variables[symbol] = name
        elif symbol.size is not None:
            self.symbol(symbol.size)
        else:
            space = self.name((symbol, "space"), name.capitalize())
            self.outcomes[symbol] = space, self.name((symbol, "law"), "Pr")
        return name

    def type_of(self, argument: sp.Expr) -> str:
        return self.outcomes[argument][0] if argument in self.outcomes else "nat"

    def term(self, expression: sp.Expr, at_least: int = _SUM) -> str:
        text, binding = self._term(expression)
        return text if binding >= at_least else f"({text})"

    def _term(self, e: sp.Expr) -> tuple[str, int]:
        if e.is_Add:
            return self._sum(e), _SUM
        if e.is_Integer and e >= 0:
            return str(e), _ATOM
        if e.is_Rational or e.is_Mul or (e.is_Pow and e.exp.could_extract_minus_sign()):
            return self._product(e)
        if e.is_Pow:
            return self._power(*e.args)
        if e in (sp.pi, sp.E):
            return ("PI", _ATOM) if e == sp.pi else ("exp 1", _CALL)
        if e.is_Symbol:
            return (f"INR {self.symbol(e)}", _CALL) if is_whole(e) else (self._real(e), _ATOM)
        if isinstance(e, Aggregate):
            return self._aggregate(e), _CALL
        if isinstance(e, Abbreviation):
            return self._abbreviation(e), _CALL if free_axes(e.body) else _ATOM
        if isinstance(e, Family):
            return self._family(e), _CALL
        if type(e) in _FUNCTIONS:
            return " ".join([_FUNCTIONS[type(e)], *(self.term(a, _ATOM) for a in e.args)]), _CALL
        raise Untranslatable(f"{type(e).__name__}, in {e}, has no counterpart in Coq")

    def _real(self, symbol: sp.Symbol) -> str:
        if isinstance(symbol, Axis):
            raise Untranslatable(f"the outcome {symbol} is used as a number")
        return self.symbol(symbol)

    def _sum(self, e: sp.Expr) -> str:
        terms = sorted(e.args, key=lambda a: (a.could_extract_minus_sign(), str(a)))
        text = self.term(terms[0])
        for term in terms[1:]:
            minus = term.could_extract_minus_sign()
            text += f" {'-' if minus else '+'} {self.term(-term if minus else term, _PRODUCT)}"
        return text

    def _product(self, e: sp.Expr) -> tuple[str, int]:
        coefficient, factors = e.as_coeff_mul(rational=True)
        above = [sp.Integer(abs(coefficient.p))] if abs(coefficient.p) != 1 else []
        below = [sp.Integer(coefficient.q)] if coefficient.q != 1 else []
        for factor in sorted(factors, key=str):
            if factor.is_Pow and factor.exp.could_extract_minus_sign():
                below.append(sp.Pow(factor.base, -factor.exp))
            else:
                above.append(factor)
        text = " * ".join(self.term(factor, _POWER) for factor in above) or "1"
        text += "".join(f" / {self.term(factor, _POWER)}" for factor in below)
        if coefficient < 0:
            return (f"-{text}" if text[0].isdigit() else f"- {text}"), _SUM
        return text, _PRODUCT

    def _power(self, base: sp.Expr, exponent: sp.Expr) -> tuple[str, int]:
        if exponent == sp.S.Half:
            return f"sqrt {self.term(base, _ATOM)}", _CALL
        if _is_natural(exponent):
            return f"{self.term(base, _CALL)} ^ {self.whole(exponent)}", _POWER
        if not above_zero(base):
            # Coq's Rpower is exp (y ln x), which means x^y only for a positive x.
            raise Untranslatable(f"the base of ({base})^({exponent}) may not be positive")
        return f"Rpower {self.term(base, _ATOM)} {self.term(exponent, _ATOM)}", _CALL

    def whole(self, e: sp.Expr) -> str:
        if not _is_natural(e):
            raise Untranslatable(f"{e} is not a sum or product of counts")
        if e.is_Atom:
            return str(e) if e.is_Integer else self.symbol(e)
        parts = sorted(e.args, key=lambda a: (a.is_number == e.is_Add, str(a)))
        return f"({(' + ' if e.is_Add else ' * ').join(map(self.whole, parts))})%nat"

    def _family(self, e: Family) -> str:
        name = self.name(e.func, e.func.__name__)
        arguments = [self.symbol(a) if isinstance(a, Axis) else self.whole(a) for a in e.args]
        kind = " -> ".join([*map(self.type_of, e.args), "R"])
        if self.families.setdefault(name, kind) != kind:
            raise Untranslatable(f"the family {name} is used on different axes")
        return " ".join([name, *(f"{a}%nat" if a.isdigit() else a for a in arguments)])

    def _aggregate(self, e: Aggregate) -> str:
        body = f"(fun {self.symbol(e.axis)} => {self.term(e.body)})"
        if e.axis.size is not None:
            return f"sum_to {self.symbol(e.axis.size)} {body}"
        self.integrands[e] = f"{self.outcomes[e.axis][1]} {body}"
        return f"mean {self.integrands[e]}"

    def _abbreviation(self, e: Abbreviation) -> str:
        body, axes = self.term(e.body), free_axes(e.body)
        name = self.name(e, e.label.name)
        binders = [f"({self.symbol(axis)} : {self.type_of(axis)})" for axis in axes]
        self.definitions[" ".join([name, *binders])] = body
        return " ".join([name, *map(self.symbol, axes)])

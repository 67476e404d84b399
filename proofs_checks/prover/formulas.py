"""From a tree of `syntax` to SymPy, with the conditions under which it is defined as typed."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import lark
import sympy as sp

from proofs_checks.kernel.algebra import guards, satisfies, sign_of
from proofs_checks.kernel.discrete import exponents_of_whole
from proofs_checks.kernel.evident import above_zero, at_least_zero
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import Goal
from proofs_checks.kernel.intervals import enclose
from proofs_checks.kernel.normal import normal
from proofs_checks.kernel.piecewise import larger, magnitude, smaller, xlogx
from proofs_checks.kernel.sums import partial_sum
from proofs_checks.prover.syntax import FUNCTIONS, NAME, written
from theory.errors import InputError, require
from theory.exact import exact

MAX_DEGREE = 1_000
MAX_NODES = 5_000
MAX_CONSTANT_BITS = 10_000


@dataclass(frozen=True)
class Guard:
    """`expression op 0` must hold for the statement to be defined. `cause` names the operation.

    In a sum, it must hold for each whole index from the first to the last of its `terms`.
    """

    expression: sp.Expr
    op: str
    cause: str
    terms: tuple[sp.Symbol, sp.Integer, sp.Expr] | None = None


class Builder:
    """Builds SymPy expressions, and notes each guard first, since SymPy turns x/x into 1."""

    def __init__(self, region: Goal) -> None:
        self.region, self.names = region, {**{x.name: x for x in region.box}, "pi": sp.pi}
        self.guards: list[Guard] = []

    def build(self, tree: Any) -> sp.Expr:
        if tree.data == "call" and tree.children[0] == "sum":
            return self.limited(normal(self.series(*tree.children[1:])))
        tokens = [child for child in tree.children if isinstance(child, lark.Token)]
        parts = [self.build(child) for child in tree.children if isinstance(child, lark.Tree)]
        return self.limited(normal(self.combine(tree.data, tokens, parts)))

    def combine(self, kind: str, tokens: list[lark.Token], parts: list[sp.Expr]) -> sp.Expr:
        if kind == "number":
            return exact(tokens[0].value, "each number")
        if kind == "name":
            is_product = set(tokens[0]) <= set(self.names)
            hint = f"write {'*'.join(tokens[0])} for the product, or " * is_product
            require(tokens[0] in self.names, f"{tokens[0]} has no range: {hint}give it with --for")
            return self.names[tokens[0]]
        if kind == "call":
            return self.call(tokens[0].value, parts)
        if kind == "power":
            return self.power(*parts)
        if kind in ("negative", "positive"):
            return -parts[0] if kind == "negative" else parts[0]
        total = parts[0]
        for token, part in zip(tokens, parts[1:], strict=True):
            if token == "/":
                part = 1 / self.guarded(part, "!=", "a denominator is zero")
            total = total + part if token == "+" else total - part if token == "-" else total * part
        return total

    def guarded(self, expression: sp.Expr, op: str, cause: str) -> sp.Expr:
        if expression.free_symbols:
            self.guards.append(Guard(expression, op, cause))
            return expression
        try:
            require(satisfies(sign_of(expression), op), f"undefined everywhere: {cause}")
        except Rejected:
            raise InputError(f"cannot decide whether {cause}, in a constant") from None
        return expression

    def power(self, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        if exponent.is_Rational:
            small = max(abs(exponent.p), exponent.q) <= 10**9 and abs(exponent) <= MAX_DEGREE
            require(small, f"an exponent must be within ±{MAX_DEGREE}, with at most 9 decimals")
            bits = max(
                (n.p.bit_length() + n.q.bit_length() for n in base.atoms(sp.Rational)), default=0
            )
            require(bits * abs(exponent) <= 4 * MAX_CONSTANT_BITS, "a constant is too large")
            _limit_root(base.as_coeff_Mul()[0], exponent)
        if exponent.is_Integer:
            if exponent < 0:
                self.guarded(base, "!=", "zero has a negative exponent")
        elif not self.needs_positive_base(exponent):
            self.guarded(base, ">=", "a negative number is under a root")
        else:
            self.guarded(base, ">", "a power of this kind has a base that is not positive")
            return _exp(exponent * sp.log(base))
        return self.root(base, exponent)

    @staticmethod
    def needs_positive_base(exponent: sp.Expr) -> bool:
        return not (exponent.is_number and above_zero(exponent))

    def root(self, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        """√(x²y) is |x|·√y where the ranges keep y from being negative."""
        factors = sp.Mul.make_args(base) if exponent.is_Rational and exponent.q > 1 else ()
        rest = sp.Mul(*(factor for factor in factors if not at_least_zero(factor)))
        if len(factors) < 2 or not enclose(rest, self.region.box)[0] >= 0:
            return base**exponent
        return sp.Mul(
            *(factor**exponent for factor in filter(at_least_zero, factors)), rest**exponent
        )

    def with_index(self, index: sp.Symbol, first: sp.Expr) -> "Builder":
        """A builder for the body of a sum."""
        return Builder(replace(self.region, box={**self.region.box, index: (first, sp.oo)}))

    def series(self, *parts: Any) -> sp.Expr:
        require(len(parts) == 4, "write a sum as sum(BODY, t, 1, T)")
        nested = any(node.children[0] == "sum" for node in parts[0].find_data("call"))
        require(not nested, "a sum within a sum is not supported")
        name, (first, last) = written(parts[1]), map(self.build, parts[2:])
        is_new = re.fullmatch(NAME, name) and name not in (*self.names, *FUNCTIONS)
        require(bool(is_new), f"the index of a sum must be a name with no range, not {name}")
        require(bool(first.is_Integer), "a sum must start at a fixed whole number")
        try:
            require(not list(exponents_of_whole(self.region, last)), "a sum cannot end at a power")
        except Rejected:
            raise InputError(
                f"a sum must end at a whole number: give --integer for {last}"
            ) from None
        index = sp.Symbol(name)
        inner = self.with_index(index, first)
        summand = inner.build(parts[0])
        self.guards += [replace(guard, terms=(index, first, last)) for guard in inner.guards]
        total = partial_sum(summand, index, int(first), last)
        # A factor that is taken out must have a value even where the sum has no terms.
        self.guards += [
            Guard(g, op, "a factor of a sum has no value")
            for g, op in guards(total)
            if g.free_symbols
        ]
        return total

    def call(self, name: str, arguments: list[sp.Expr]) -> sp.Expr:
        if name in ("min", "max"):
            require(2 <= len(arguments) <= 8, f"{name} takes 2 to 8 arguments")
        else:
            count = 2 if name == "kl" else 1
            require(
                len(arguments) == count, f"{name} takes {count}, not {len(arguments)} arguments"
            )
        if name == "log":
            self.guarded(arguments[0], ">", "the argument of log is not positive")
        elif name == "sqrt":
            self.guarded(arguments[0], ">=", "the argument of sqrt is negative")
            return self.root(arguments[0], sp.S.Half)
        elif name == "kl":
            for p, q in (arguments, [1 - argument for argument in arguments]):
                self.guarded(p, ">=", "kl(p, q) has p outside [0, 1]")
                self.guarded(q, ">", "kl(p, q) has q outside (0, 1)")
        return _FUNCTIONS[name](*arguments)

    @staticmethod
    def limited(expression: sp.Expr) -> sp.Expr:
        require(_size(expression) <= MAX_NODES, f"the statement unfolds to over {MAX_NODES} terms")
        for power in expression.atoms(sp.Pow):
            small = not power.exp.is_Rational or abs(power.exp) <= MAX_DEGREE
            require(small, f"an exponent must be within ±{MAX_DEGREE}")
        if expression.is_number:
            reach = max(abs(end) for end in enclose(expression, {}))
            require(reach < 2**MAX_CONSTANT_BITS, "a constant is too large")
        return expression


def _size(node: sp.Expr) -> int:
    return sum(1 for _ in zip(sp.preorder_traversal(node), range(MAX_NODES + 1), strict=False))


def _exp(x: sp.Expr) -> sp.Expr:
    # SymPy would turn exp(n·log 9) into the whole number 9ⁿ, however long.
    for term in sp.Add.make_args(sp.expand_mul(x, deep=False) if x.has(sp.log) else x):
        factor, rest = term.as_coeff_Mul()
        if rest.func is sp.log:
            require(abs(factor) <= MAX_DEGREE, "an exponent is too large")
            _limit_root(rest.args[0].as_coeff_Mul()[0], factor)
    return sp.exp(x)


def _limit_root(number: sp.Rational, exponent: sp.Rational) -> None:
    # SymPy writes 18^(p/q) as the q-th root of a whole number with about p digits.
    small = abs(number) == 1 or min(abs(exponent.p), exponent.q) <= 10**4
    require(small, "the exponent of a constant has too many decimals; at most 4 are read")


def bernoulli_kl(p: sp.Expr, q: sp.Expr) -> sp.Expr:
    return xlogx(p) + xlogx(1 - p) - p * sp.log(q) - (1 - p) * sp.log(1 - q)


_FUNCTIONS: dict[str, Callable[..., sp.Expr]] = {
    "exp": _exp,
    "log": sp.log,
    "ceil": sp.ceiling,
    "floor": sp.floor,
    "abs": magnitude,
    "min": lambda *arguments: reduce(smaller, arguments),
    "max": lambda *arguments: reduce(larger, arguments),
    "cosh": lambda x: (_exp(x) + _exp(-x)) / 2,
    "sinh": lambda x: (_exp(x) - _exp(-x)) / 2,
    "tanh": lambda x: 1 - 2 / (1 + _exp(2 * x)),
    "sigmoid": lambda x: 1 / (1 + _exp(-x)),
    "softplus": lambda x: sp.log(1 + _exp(x)),
    "kl": bernoulli_kl,
}

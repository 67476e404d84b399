"""A user's formula: read by the prover's parser, and computed from its tree in floating point."""

import functools
import math
from collections.abc import Callable, Collection, Mapping
from typing import Any

import numpy as np
from lark import Tree
from scipy import special

from proofs_checks.prover import syntax
from theory.bernoulli import bernoulli_kl
from theory.errors import InputError, require

CONSTANT = "C"
MAX_TERMS = 10**7
MAX_CONSTANT = 1e15
_UNARY: dict[str, Callable[[Any], Any]] = {
    "exp": np.exp, "log": np.log, "sqrt": np.sqrt, "abs": np.abs, "ceil": np.ceil,
    "floor": np.floor, "cosh": np.cosh, "sinh": np.sinh, "tanh": np.tanh,
    "sigmoid": special.expit, "softplus": lambda x: np.logaddexp(0, x),
}  # fmt: skip
_OPERATORS = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_HINTS = {
    **dict.fromkeys(("delta", "δ"), " (it needs --delta)"),
    **dict.fromkeys(("gap", "Delta", "Δ"), " (no smallest gap is known for this environment)"),
}


class NumericFormula:
    """`text` may use the `known` names. `subject` says in messages what the formula is for."""

    def __init__(self, text: str, known: Collection[str], subject: str) -> None:
        self.text, self.subject = text, f"{subject} {text[:80]!r}"
        try:
            sides = syntax.parse(text, known).children
        except InputError as error:
            # The parser's advice is for a statement of the prover.
            cause = str(error).split("; write LHS")[0].split("; for LaTeX")[0].split(". If ")[0]
            cause = cause.replace("statement", "formula").replace("The prover", "It")
            raise InputError(f"{self.subject}: {cause}") from None
        require(len(sides) == 1, f"{self.subject}: give one side only, with no comparison")
        self.tree: Any = sides[0]
        self.names = _free_names(self.tree)
        self._require_known(known)

    @property
    def has_constant(self) -> bool:
        """Whether it has the free constant C."""
        return CONSTANT in self.names

    def at(self, values: Mapping[str, float]) -> float:
        """Its value, with C = 1."""
        value = self._with_constant(values, 1.0)
        where = ", ".join(f"{name} = {values[name]:g}" for name in values if name in self.names)
        require(math.isfinite(value), f"{self.subject} has no finite value at {where or 'all'}")
        return value

    def least_constant(self, values: Mapping[str, float], regret: float) -> float | None:
        """The least C ≥ 0 with which the formula reaches `regret`; None if there is none."""
        from scipy import optimize  # Slow to import, and a table of bounds does without it.

        def excess(log_constant: float) -> float:
            return min(self._with_constant(values, math.exp(log_constant)), 1e300) - regret

        reach = math.log(MAX_CONSTANT)
        least, most = excess(-reach), excess(reach)
        require(least <= most, f"{self.subject} must be defined for C > 0, and grow with C")
        if least >= 0 or most < 0:
            return 0.0 if least >= 0 else None
        return math.exp(optimize.brentq(excess, -reach, reach, xtol=1e-12, disp=False))

    def _require_known(self, known: Collection[str]) -> None:
        for name in sorted(self.names):
            product = f" (for a product write {'*'.join(name)})" * (set(name) <= set(known))
            require(
                name in known,
                f"{self.subject}: unknown name {name!r}{_HINTS.get(name, product)}; "
                f"the known names are {', '.join(known)}",
            )

    def _with_constant(self, values: Mapping[str, float], constant: float) -> float:
        values = {**values, CONSTANT: constant}
        self._require_known(values)
        try:
            with np.errstate(all="ignore"):
                return float(_value(self.tree, {"pi": math.pi, **values}))
        except InputError as error:
            raise InputError(f"{self.subject}: {error}") from None


def _is_series(tree: Any) -> bool:
    return tree.data == "call" and tree.children[0] == "sum"


def _free_names(tree: Any) -> set[str]:
    if tree.data == "name":
        return {str(tree.children[0])} - {"pi"}
    parts = [_free_names(child) for child in tree.children if isinstance(child, Tree)]
    if _is_series(tree):
        require(len(parts) == 4 and len(parts[1]) == 1, "write a sum as sum(BODY, t, 1, T)")
        nested = any(_is_series(node) for node in tree.iter_subtrees() if node is not tree)
        require(not nested, "a sum within a sum is not supported")
        parts[:2] = [parts[0] - parts[1]]
    return set().union(*parts)


def _value(tree: Any, values: Mapping[str, Any]) -> Any:
    if _is_series(tree):
        return _series(*tree.children[1:], values=values)
    words = [str(child) for child in tree.children if not isinstance(child, Tree)]
    parts = [_value(child, values) for child in tree.children if isinstance(child, Tree)]
    match tree.data:
        case "number":
            return np.float64(words[0])
        case "name":
            return np.float64(values[words[0]])
        case "call":
            return _call(words[0], parts)
        case "power":
            return np.power(*parts)
        case "negative":
            return -parts[0]
        case "positive":
            return parts[0]
    total = parts[0]
    for sign, part in zip(words, parts[1:], strict=True):
        total = _OPERATORS[sign](total, part)
    return total


def _call(name: str, parts: list[Any]) -> Any:
    if name in ("min", "max"):
        return functools.reduce(np.minimum if name == "min" else np.maximum, parts)
    count = 2 if name == "kl" else 1
    require(len(parts) == count, f"{name} takes {count}, not {len(parts)} arguments")
    return bernoulli_kl(*parts) if name == "kl" else _UNARY[name](*parts)


def _series(body: Any, index: Any, *ends: Any, values: Mapping[str, Any]) -> Any:
    first, last = (_value(end, values) for end in ends)
    require(abs(last - first) <= MAX_TERMS, f"a sum may have at most {MAX_TERMS:,} terms")
    places = np.arange(first, np.floor(last) + 1)
    (name,) = _free_names(index)
    return np.broadcast_to(_value(body, {**values, name: places}), places.shape).sum()

"""Formulas as plain trees, read off SymPy's without asking it anything."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple


class Symbol(NamedTuple):
    """`kind` is real, positive, count, index, outcome or family. An index has a `size`."""

    name: str
    kind: str
    tex: str = ""
    size: "Symbol | None" = None


@dataclass(frozen=True, eq=False)
class Node:
    """`op` applied to `parts`. The `label` is a number, a symbol, or the axes that `at` binds."""

    op: str
    parts: tuple["Node", ...] = ()
    label: Any = None
    axes: tuple[Symbol, ...] = field(init=False)

    def __post_init__(self) -> None:
        free = [self.label] if self.op == "axis" else [a for x in self.parts for a in x.axes]
        if self.op in ("sum", "mean", "series"):
            free = [axis for axis in free if axis != self.label]
        elif self.op == "at":
            body, *points = self.parts
            free = [a for a in body.axes if a not in self.label]
            free += [a for x in points for a in x.axes]
        object.__setattr__(self, "axes", tuple(dict.fromkeys(free)))

    def numbers(self) -> Iterator[Fraction]:
        yield from [self.label] * (self.op == "number")
        yield from (number for part in self.parts for number in part.numbers())

    def holds(self, op: str) -> bool:
        return self.op == op or any(part.holds(op) for part in self.parts)

    def __add__(self, other: "Node") -> "Node":
        return Node("Add", (self, other))

    def __mul__(self, other: "Node") -> "Node":
        return Node("Mul", (self, other))

    def __pow__(self, other: "Node") -> "Node":
        return Node("Pow", (self, other))

    def __neg__(self) -> "Node":
        return number(-1) * self

    def __sub__(self, other: "Node") -> "Node":
        return self + -other

    def __truediv__(self, other: "Node") -> "Node":
        return self * other ** number(-1)


def number(value: int | Fraction) -> Node:
    return Node("number", label=Fraction(value))


def variable(symbol: Symbol) -> Node:
    return Node("variable", label=symbol)


def call(name: str, *parts: Node) -> Node:
    name = _SPELLINGS.get(name.lower(), name)
    return _DEFINITIONS[name](*parts) if name in _DEFINITIONS else Node(name, parts)


ONE = number(1)


def _weighted_log(p: Node, q: Node) -> Node:
    """p·ln(p/q), which is 0 at p = 0 for any q ≥ 0."""
    return p * (call("log", p) - call("log", q)) + number(0) * call("sqrt", q)


_DEFINITIONS: dict[str, Callable[..., Node]] = {
    "sigmoid": lambda x: ONE / (ONE + call("exp", -x)),
    "slope": lambda x: call("sigmoid", x) * call("sigmoid", -x),
    "logit": lambda p: call("log", p / (ONE - p)),
    "softplus": lambda x: call("log", ONE + call("exp", x)),
    "kl": lambda p, q: _weighted_log(p, q) + _weighted_log(ONE - p, ONE - q),
    "entropy": lambda p: -(_weighted_log(p, ONE) + _weighted_log(ONE - p, ONE)),
    "phi": lambda x: x - ONE - call("log", x),
    "ceiling": lambda x: -call("floor", -x),
    "magnitude": lambda x: call("larger", x, -x),
    "smaller": lambda x, y: -call("larger", -x, -y),
    "reaches": lambda x, y: call("not", call("exceeds", y, x)),
    "sqrt": lambda x: x ** number(Fraction(1, 2)),
    "cosh": lambda x: (call("exp", x) + call("exp", -x)) / number(2),
    "sinh": lambda x: (call("exp", x) - call("exp", -x)) / number(2),
    "tanh": lambda x: call("sinh", x) / call("cosh", x),
    "Exp1": lambda: call("exp", ONE),
}
_SPELLINGS = {"abs": "magnitude", "max": "larger", "min": "smaller", "ceil": "ceiling"}


def _is(expression: Any, kind: str) -> bool:
    return any(base.__name__ == kind for base in type(expression).__mro__)


def symbol_of(thing: Any) -> Symbol:
    """A variable, an axis, or the family that is applied."""
    if _is(thing, "Family"):
        return Symbol(thing.name, "family", thing.tex)
    if _is(thing, "Axis"):
        size = None if thing.size is None else symbol_of(thing.size)
        return Symbol(thing.name, "outcome" if size is None else "index", thing.tex, size)
    return Symbol(thing.name, thing.sort, thing.tex)


@dataclass
class FormulaReader:
    """Reads expressions with some variables and families replaced, all at once."""

    replaced: Mapping[Symbol, tuple[tuple[Symbol, ...], Any]] = field(default_factory=dict)
    in_values: bool = False
    seen: dict[Any, Node] = field(default_factory=dict)
    symbols: dict[Symbol, None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # What a value itself mentions is not replaced again.
        self.values = (
            self if self.in_values else FormulaReader(self.replaced, True, {}, self.symbols)
        )

    def read(self, expression: Any) -> Node:
        if expression not in self.seen:
            self.seen[expression] = self._read(expression)
        return self.seen[expression]

    def size(self, axis: Symbol) -> Node:
        assert axis.size is not None
        given = self.replaced.get(axis.size)
        return variable(axis.size) if given is None else self.values.read(given[1])

    def _read(self, expression: Any) -> Node:
        if isinstance(expression, int | Fraction):
            return number(expression)
        if _is(expression, "Rational"):
            return number(Fraction(expression.p, expression.q))
        if _is(expression, "Abbreviation"):
            return self.read(expression.args[1])
        if _is(expression, "Aggregate"):
            body, axis = map(self.read, expression.args)
            if axis.label.size is None:
                return Node("mean", (body,), axis.label)
            return Node("sum", (body, self.size(axis.label)), axis.label)
        parts = tuple(map(self.read, expression.args))
        if _is(expression, "Name") or _is(expression, "Family"):
            return self._named(symbol_of(expression), parts)
        return call(type(expression).__name__, *parts)

    def _named(self, symbol: Symbol, parts: tuple[Node, ...]) -> Node:
        self.symbols[symbol] = None
        if symbol.kind in ("index", "outcome"):
            return Node("axis", label=symbol)
        axes, value = self.replaced.get(symbol, ((), None))
        if value is None or self.in_values or len(axes) != len(parts):
            return Node("family", parts, symbol) if symbol.kind == "family" else variable(symbol)
        body = self.values.read(value)
        used = {axis: part for axis, part in zip(axes, parts, strict=True) if axis in body.axes}
        return Node("at", (body, *used.values()), tuple(used)) if used else body

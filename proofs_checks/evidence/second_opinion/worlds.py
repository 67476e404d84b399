"""One instance of a statement: its unknowns get values when they are first read."""

import itertools
import math
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from .choices import GRID, Choices
from .formulas import FormulaReader, Node, Symbol
from .reals import ONE, ZERO, Real, Reals, Singular, Undecided, Undefined, nearby, written
from .scales import at_scale

Point = Mapping[Symbol, Real]
EDGES = [Fraction(x) for x in ("0", "0", "1", "1", "1/2", "2", "3", "1/1000", "999/1000")]
FAR_OUT = [Fraction(10) ** power for power in (-12, -4, -2, 1, 2, 4)]
MAX_TERMS, SHARE_AT_SCALE = 2_000, 0.3
SMALL_COUNTS, LARGE_COUNTS = (1, 1, 2, 2, 3, 4), (5, 8, 13, 100, 10**6)


class Unknown(NamedTuple):
    """A variable, or a family at one point."""

    symbol: Symbol
    at: tuple[Fraction, ...] = ()

    def __str__(self) -> str:
        return self.symbol.name + (f"({', '.join(map(written, self.at))})" if self.at else "")


class TooMuchWork(Exception):
    pass


def _unit(rng: Choices) -> Fraction:
    return Fraction(rng.randint(1, 999), 1000)


# Hypotheses often bound a whole family, so all of its values are drawn in one manner.
MANNERS: list[Callable[[Choices], Fraction]] = [
    _unit,
    lambda rng: 2 * _unit(rng) - 1,
    lambda rng: 12 * _unit(rng) - 4,
    lambda rng: rng.choice(EDGES),
    lambda rng: rng.choice(EDGES) * rng.choice((1, -1)),
    lambda rng: rng.choice(FAR_OUT) * rng.randint(1, 9) * rng.choice((1, 1, -1)),
]


@dataclass
class World:
    """`given_laws` has the probabilities of some outcomes; the others get random finite laws."""

    reader: FormulaReader
    reals: Reals
    rng: Choices
    allowance: int
    given_laws: Mapping[Symbol, Sequence[Node]] = field(default_factory=dict)
    values: dict[Unknown, Real] = field(default_factory=dict)
    laws: dict[Symbol, list[tuple[Real, Real]]] = field(default_factory=dict)
    reads: list[Unknown] = field(default_factory=list)
    work: int = 0
    scales: Sequence[Fraction] = ()
    ranges: Mapping[Symbol, tuple[Fraction, Fraction]] = field(default_factory=dict)
    _manners: dict[Symbol, Callable[[Choices], Fraction]] = field(default_factory=dict)
    _known: dict[tuple, Real] = field(default_factory=dict)

    def draw(self, symbol: Symbol) -> Fraction:
        if symbol in self.ranges:
            low, high = self.ranges[symbol]
            if symbol.kind == "count":
                return Fraction(self.rng.randint(int(low), int(high)))
            return low + (high - low) * Fraction(self.rng.randint(0, GRID), GRID)
        summed_over = any(axis.size == symbol for axis in self.reader.symbols)
        if self.scales and not summed_over and self.rng.random() < SHARE_AT_SCALE:
            value = at_scale(self.scales, self.rng)
            kinds = {"count": Fraction(math.ceil(abs(value))), "positive": abs(value)}
            return kinds.get(symbol.kind, value)
        if symbol.kind == "count":
            return Fraction(self.rng.choice(SMALL_COUNTS + (() if summed_over else LARGE_COUNTS)))
        if symbol.kind != "family" or symbol not in self._manners:
            self._manners[symbol] = self.rng.choice(MANNERS)
        value = self._manners[symbol](self.rng)
        return abs(value) or ONE if symbol.kind == "positive" else value

    def assign(self, unknown: Unknown, value: Real) -> None:
        self.values[unknown] = value
        self.forget()

    def forget(self) -> None:
        self._known.clear()
        self.reads = []

    def points(self, axes: Sequence[Symbol]) -> Iterator[Point]:
        ranges = [[point for point, _ in self._law(axis)] for axis in axes]
        return (dict(zip(axes, point, strict=True)) for point in itertools.product(*ranges))

    def _law(self, axis: Symbol) -> list[tuple[Real, Real]]:
        """The points of an axis, with their weights."""
        if axis.kind == "index":
            size = self.value(self.reader.size(axis), {})
            if not isinstance(size, Fraction) or size > self.allowance - self.work:
                raise TooMuchWork
            return [(Fraction(n + 1), ONE) for n in range(int(size))]
        if axis in self.given_laws:
            weights = (self.value(weight, {}) for weight in self.given_laws[axis])
            return [(Fraction(n + 1), weight) for n, weight in enumerate(weights)]
        if axis not in self.laws:
            points = sorted({self.draw(axis) for _ in range(self.rng.randint(1, 4))})
            odds = [self.rng.choice((1, 1, 2, 3, 7, 100)) for _ in points]
            self.laws[axis] = [
                (x, Fraction(n, sum(odds))) for x, n in zip(points, odds, strict=True)
            ]
        return self.laws[axis]

    def value(self, node: Node, point: Point) -> Real:
        if node.op == "number":
            return node.label
        key = (node, *(point[axis] for axis in node.axes))
        if key not in self._known:
            self.work += 1
            if self.work > self.allowance:
                raise TooMuchWork
            self._known[key] = self._compute(node, point)
        return self._known[key]

    def _compute(self, node: Node, point: Point) -> Real:
        reals, op = self.reals, node.op
        if op == "axis":
            return point[node.label]
        if op in ("sum", "mean"):
            return self._aggregate(node, point)
        if op == "series":
            return self._series(node, point)
        if op == "Mul":
            return self._product(node.parts, point)
        if op == "at":
            body, *places = node.parts
            moved = zip(node.label, [self.value(place, point) for place in places], strict=True)
            return self.value(body, {**point, **dict(moved)})
        if op == "table":
            position = self.value(node.parts[0], point)
            if position not in range(1, len(node.parts)):
                # Past its end, a table may hold anything.
                return self._unknown(Symbol("table", "family"), [position])
            return self.value(node.parts[int(nearby(position))], point)
        parts = [self.value(part, point) for part in node.parts]
        if op in ("variable", "family"):
            return self._unknown(node.label, parts)
        if op in ("larger", "exceeds"):
            above = reals.sign(reals.subtract(*parts)) > 0
            return Fraction(above) if op == "exceeds" else parts[0] if above else parts[1]
        if op == "not":
            return reals.subtract(ONE, parts[0])
        if op == "Add":
            return reduce(reals.add, parts)
        if op not in _FUNCTIONS:
            raise Undecided
        return _FUNCTIONS[op](reals, *parts)

    def _unknown(self, symbol: Symbol, at: Sequence[Real]) -> Real:
        unknown = Unknown(symbol, tuple(map(nearby, at)))
        if unknown not in self.values:
            self.values[unknown] = self.draw(symbol)
        self.reads.append(unknown)
        return self.values[unknown]

    def _aggregate(self, node: Node, point: Point) -> Real:
        body, axis = node.parts[0], node.label
        if axis not in body.axes:
            return self._product(node.parts, point)
        terms = (
            self.reals.multiply(weight, self.value(body, {**point, axis: place}))
            for place, weight in self._law(axis)
        )
        return reduce(self.reals.add, [ZERO, *terms])

    def _series(self, node: Node, point: Point) -> Real:
        first, last = (int(nearby(self.value(end, point))) for end in node.parts[1:])
        if last - first > MAX_TERMS:
            raise TooMuchWork
        places = ({**point, node.label: Fraction(t)} for t in range(first, last + 1))
        return reduce(self.reals.add, [ZERO, *(self.value(node.parts[0], at) for at in places)])

    def _product(self, factors: Sequence[Node], point: Point) -> Real:
        """As readers do, take 0·ln 0 for 0, and so anything times an indicator that is off."""
        values, needs_indicator = {}, False
        for n, factor in enumerate(factors):
            try:
                values[n] = self.value(factor, point)
            except Undefined as fault:
                needs_indicator |= not (isinstance(fault, Singular) and factor.holds("log"))
        if len(values) == len(factors):
            return reduce(self.reals.multiply, values.values())
        zeros = [factors[n] for n, value in values.items() if self.reals.sign(value) == 0]
        if any(zero.holds("exceeds") or not needs_indicator for zero in zeros):
            return ZERO
        raise Undefined if needs_indicator else Singular

    def identity(self) -> Hashable:
        laws = frozenset((axis, *law) for axis, law in self.laws.items())
        return frozenset(self.reader.replaced), frozenset(self.values.items()), laws

    def __str__(self) -> str:
        values = sorted(f"{unknown} = {written(x)}" for unknown, x in self.values.items())
        laws = (
            f"{axis.name} = {', '.join(f'{written(x)} with chance {written(p)}' for x, p in law)}"
            for axis, law in self.laws.items()
        )
        return "; ".join(filter(None, [", ".join(values), *laws]))


_FUNCTIONS: dict[str, Callable[..., Real]] = {
    "Pow": Reals.power,
    "exp": Reals.exp,
    "log": Reals.log,
    "floor": Reals.floor,
    "Pi": Reals.pi,
}

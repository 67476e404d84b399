"""The second opinion on the prover's answers, from the statement as it was typed."""

import itertools
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any

import lark

from proofs_checks.evidence.second_opinion.choices import Choices
from proofs_checks.evidence.second_opinion.conditions import Requirement
from proofs_checks.evidence.second_opinion.formulas import Node, Symbol, call, number, variable
from proofs_checks.evidence.second_opinion.opinions import Opinion, on_point
from proofs_checks.evidence.second_opinion.scales import at_scale, scales_of
from proofs_checks.kernel.goals import Goal
from proofs_checks.prover.problems import Inequality
from proofs_checks.prover.syntax import written

Values = Mapping[str, Fraction]
SCATTER, CORNERS = 24, 64
_OPERATORS = {"+": Node.__add__, "-": Node.__sub__, "*": Node.__mul__, "/": Node.__truediv__}


def _formula(tree: Any, index: Symbol | None = None) -> Node:
    if tree.data == "call" and tree.children[0] == "sum":
        body, name, *ends = tree.children[1:]
        index = Symbol(written(name), "index")
        return Node("series", (_formula(body, index), *map(_formula, ends)), index)
    tokens = [str(child) for child in tree.children if isinstance(child, lark.Token)]
    parts = [_formula(child, index) for child in tree.children if isinstance(child, lark.Tree)]
    if tree.data == "number":
        return number(Fraction(tokens[0]))
    if tree.data == "name" and index is not None and tokens[0] == index.name:
        return Node("axis", label=index)
    if tree.data == "name":
        return call("Pi") if tokens[0] == "pi" else variable(Symbol(tokens[0], "real"))
    if tree.data == "call" and tokens[0] in ("min", "max"):
        return reduce(lambda a, b: call(tokens[0], a, b), parts)
    if tree.data == "call":
        return call(tokens[0], *parts)
    if tree.data == "power":
        return parts[0] ** parts[1]
    if tree.data in ("negative", "positive"):
        return -parts[0] if tree.data == "negative" else parts[0]
    total = parts[0]
    for token, part in zip(tokens, parts[1:], strict=True):
        total = _OPERATORS[token](total, part)
    return total


def _conditions(tree: Any) -> list[Requirement]:
    sides, signs = list(map(_formula, tree.children[::2])), map(str, tree.children[1::2])
    links = zip(sides, signs, sides[1:], strict=False)
    return [Requirement(left - right, sign, tree) for left, sign, right in links]


def _opinions(trees: Iterable[lark.Tree], point: Values, holds: bool = True) -> Iterator[Opinion]:
    values = {Symbol(x, "real"): value for x, value in point.items()}
    return (on_point(each, values, holds) for tree in trees for each in _conditions(tree))


def _marks(lo: Any, hi: Any) -> list[Fraction]:
    """The ends, the middle, and zero if it lies between. An infinite end is stood in for."""
    low = Fraction(str(lo)) if lo.is_finite else Fraction(str(min(hi, 0))) - 20
    high = Fraction(str(hi)) if hi.is_finite else max(low, Fraction(0)) + 20
    return [low, high, (low + high) / 2, min(max(Fraction(0), low), high)]


def _points(region: Goal, scales: Sequence[Fraction]) -> Iterator[Values]:
    marks, rng = {x: _marks(*ends) for x, ends in region.box.items()}, random.Random(0)

    def draw(x: Any) -> Fraction:
        (lo, hi), (low, high, *_) = region.box[x], marks[x]
        if (
            scales
            and rng.random() < 0.4
            and lo <= (value := at_scale(scales, Choices.seeded(rng.random()))) <= hi
        ):
            return value
        stretch = 10 ** rng.choice([0, 0, 1, 3, 9])
        low -= (stretch - 1) * (not lo.is_finite)
        high += (stretch - 1) * (not hi.is_finite)
        return low + (high - low) * rng.randint(1, 999) / 1000

    grid = list(itertools.product(*map(dict.fromkeys, marks.values())))
    scatter = [map(draw, marks) for _ in range(SCATTER * bool(marks) * (1 + bool(region.given)))]
    for values in (*rng.sample(grid, min(len(grid), CORNERS)), *scatter):
        point = zip(marks, values, strict=True)
        yield {x.name: Fraction(round(v)) if x in region.whole else v for x, v in point}


def objection_to_proof(problem: Inequality) -> str | None:
    trees = (problem.statement, *problem.conditions)
    gaps = (condition.gap for tree in trees for condition in _conditions(tree))
    for point in _points(problem.region, scales_of(gaps)):
        if all(met.instances and not met.objection for met in _opinions(problem.conditions, point)):
            for opinion in _opinions([problem.statement], point):
                if opinion.objection:
                    return opinion.objection
    return None


def objection_to_witness(problem: Inequality, witness: Mapping[str, str]) -> str | None:
    point = {x: Fraction(at) for x, at in witness.items()}
    missed = [opinion.objection for opinion in _opinions(problem.conditions, point)]
    held = [opinion.objection for opinion in _opinions([problem.statement], point, holds=False)]
    return next(filter(None, missed), held[0] if all(held) else None)

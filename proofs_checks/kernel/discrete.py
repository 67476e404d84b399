"""The rules of certificates for whole numbers: rounding, gaps of one, and induction."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import sympy as sp

from proofs_checks.kernel.derivatives import guards_on
from proofs_checks.kernel.goals import Condition, Goal, formula_from, need, real_valued
from proofs_checks.kernel.regions import as_conditions, defined
from proofs_checks.kernel.sums import PartialSum


def roundings(goal: Goal) -> list[sp.Expr]:
    formulas = (goal.f, *(g for g, _ in goal.given))
    nodes = dict.fromkeys(node for f in formulas for node in sp.postorder_traversal(f))
    return [node for node in nodes if node.func in (sp.floor, sp.ceiling)]


def new_whole(goal: Goal) -> sp.Symbol:
    names = (f"k{n or ''}" for n in range(len(goal.box) + 1))
    return next(k for k in map(sp.Symbol, names) if k not in goal.box)


def _round(goal: Goal, index: int) -> list[Goal]:
    """A floor or ceiling becomes a whole variable, less than 1 from its argument."""
    node, k = roundings(goal)[index], new_whole(goal)
    gap = (k - node.args[0]) * (1 if node.func is sp.ceiling else -1)
    given = [Condition(g.xreplace({node: k}), strict) for g, strict in goal.given]
    wider = Goal(goal.f, {**goal.box, k: (-sp.oo, sp.oo)}, whole=goal.whole | {k})
    wider = wider.assuming([*given, Condition(gap), Condition(1 - gap, True)])
    return [wider.about(goal.f.xreplace({node: k}), goal.strict)]


def exponents_of_whole(goal: Goal, node: sp.Expr) -> Iterator[sp.Expr]:
    """The term is whole where none of these is negative. Rejected if it has another form."""
    if node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer and node.exp.p > 0):
        yield from (each for part in node.args for each in exponents_of_whole(goal, part))
    elif node.func is sp.exp:
        logs = [f for f in sp.Mul.make_args(node.exp) if f.func is sp.log and f.args[0].is_Integer]
        need(len(logs) == 1, "it is no power of a whole number")
        yield from (*exponents_of_whole(goal, node.exp / logs[0]), node.exp / logs[0])
    else:
        rounded = node.func in (sp.floor, sp.ceiling)
        need(node.is_Integer or node in goal.whole or rounded, "a term is not evidently whole")


def _whole(goal: Goal, index: int | None) -> list[Goal]:
    """A whole number above 0 is at least 1: in a condition, or with no `index` in the goal."""
    g, strict = (goal.f, not goal.strict) if index is None else goal.given[index]
    need(strict, "there is nothing to gain")
    last = goal.about(g + 1, True) if index is None else goal.assuming([Condition(g - 1)])
    return [*map(goal.about, exponents_of_whole(goal, g)), last]


def advanced(f: sp.Expr, n: sp.Symbol) -> sp.Expr:
    """f at n + 1, with each sum written as the sum up to n and one further term."""
    sums = {s: s + s.term(s.last + 1) for s in f.atoms(PartialSum) if s.has(n)}
    return real_valued(f.xreplace({**sums, n: n + 1}))


def _induction(goal: Goal, name: str, factor: Any, margin: Any) -> list[Goal]:
    """With g = f − margin: g ≥ 0 at the first n, and g(n + 1) ≥ factor·g(n) from there on."""
    n, m, slack = goal.variable(name), formula_from(factor, goal), formula_from(margin, goal)
    (lo, hi), g = goal.box[n], goal.f - slack
    need(n in goal.whole and lo.is_Integer and lo < hi, "there is no first whole number")
    sums = sorted((s for s in g.atoms(PartialSum) if s.has(n)), key=str)
    for s in sums:
        need((s.last - n).is_Integer, "a sum does not end at the variable")
        need(not any(part.has(n) for part in s.args[1:]), "the variable stands in a summand")
    region = replace(goal, given=tuple(c for c in goal.given if not c.g.has(n)))
    before = replace(region, box={**goal.box, n: (lo, hi - 1)})
    return [
        *(region.about(*condition) for condition in as_conditions(guards_on(goal.f, n))),
        *defined(region, m, slack),
        *(region.about(s.last + 1 - s.first) for s in sums),
        region.about(slack),
        region.about(m, goal.strict),
        region.about(real_valued(g.xreplace({n: lo})), goal.strict),
        before.about(advanced(g, n) - m * g),
    ]


RULES: dict[str, Any] = {"round": _round, "whole": _whole, "induction": _induction}

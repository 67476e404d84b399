"""The rules of certificates for regions: unbounded or open ranges, conditions, whole numbers.

A goal speaks only of points where its formula is defined. So a rule that brings in a new formula
also leaves the goals that it is defined, inner terms first.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import sympy as sp

from proofs_checks.kernel import arithmetic
from proofs_checks.kernel.algebra import guards, is_zero, sign_of, split_logs
from proofs_checks.kernel.derivatives import (
    MAX_ORDER,
    derivative,
    derivative_at,
    guards_on,
    is_smooth,
)
from proofs_checks.kernel.expansions import ONE, Expander
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import (
    Condition,
    Goal,
    formula_from,
    need,
    rational_from,
    real_valued,
)
from proofs_checks.kernel.intervals import enclose
from proofs_checks.kernel.statements import Relation
from proofs_checks.kernel.terms import Variable, positive, real

EXPANSION_LENGTHS = (2, 4, 6)


def as_conditions(needed: Iterable[tuple[sp.Expr, str]]) -> Iterator[Condition]:
    return (Condition(g**2 if op == "!=" else g, op != ">=") for g, op in needed)


def defined(goal: Goal, *formulas: sp.Expr) -> list[Goal]:
    known = set(guards(goal.f))
    new = dict.fromkeys(guard for f in formulas for guard in guards(f) if guard not in known)
    return [goal.about(*condition) for condition in as_conditions(new)]


def _defined_at(goal: Goal, f: sp.Expr, x: sp.Symbol, value: sp.Expr) -> list[Goal]:
    conditions = as_conditions(guards_on(f, x))
    return [goal.about(real_valued(g.xreplace({x: value})), strict) for g, strict in conditions]


def facts_of(goal: Goal) -> tuple[tuple[Relation, ...], dict[sp.Symbol, Variable]]:
    """What holds on the region where the formula is defined, in variables that Z3 is told of."""
    names = {x: real(x.name) for x in goal.box}
    conditions = [*goal.given, *(bound for x in goal.box for bound in goal.bounds(x))]
    pairs = (*guards(goal.f), *((g, ">" if strict else ">=") for g, strict in conditions))
    facts = (Relation(real_valued(g.xreplace(names)), op, 0) for g, op in pairs)
    return tuple(dict.fromkeys(facts)), names


def _follows(goal: Goal, wanted: Condition, tangents: bool = False) -> bool:
    facts, names = facts_of(goal)
    conclusion = Relation(real_valued(wanted.g.xreplace(names)), ">" if wanted.strict else ">=", 0)
    return arithmetic.follows_quickly(conclusion, facts, tangents)


def is_evidently_positive(goal: Goal, g: sp.Expr) -> bool:
    """For a g that is defined wherever the goal's formula is."""
    return bool(enclose(g, goal.box)[0] > 0) or _follows(goal, Condition(g, True))


def _arithmetic(goal: Goal, level: int) -> list[Goal]:
    """Level 1 may use tangents. Level 2 also takes logarithms apart, in the conditions too."""
    if level == 2:
        apart = partial(split_logs, known_positive=partial(is_evidently_positive, goal))
        goal = goal.assuming(Condition(apart(g), strict) for g, strict in goal.given)
        goal = goal.about(apart(goal.f), goal.strict)
    need(_follows(goal, Condition(goal.f, goal.strict), bool(level)), "it does not follow")
    return []


def _forget(goal: Goal) -> list[Goal]:
    """What holds without the conditions, and for all real values, holds with them."""
    return [Goal(goal.f, goal.box).about(goal.f, goal.strict)]


def _keep(goal: Goal, kept: Sequence[int]) -> list[Goal]:
    """What holds under some of the conditions holds under all."""
    return [replace(goal, given=tuple(goal.given[n] for n in kept)).about(goal.f, goal.strict)]


def _without(goal: Goal, index: int) -> Goal:
    return replace(goal, given=tuple(c for c in goal.given if c != goal.given[index]))


def _combine(goal: Goal, index: int, factor: Any) -> list[Goal]:
    """f is at least a nonnegative multiple of a condition, whether or not that holds."""
    m, (g, strict) = formula_from(factor, goal), goal.given[index]
    rest = _without(goal, index).about(goal.f - m * g, goal.strict and not strict)
    return [*defined(goal, m), goal.about(m, goal.strict and strict), rest]


def _weaken(goal: Goal, index: int, tree: Any) -> list[Goal]:
    """A condition gives way to a larger formula."""
    h, (g, strict), others = formula_from(tree, goal), goal.given[index], _without(goal, index)
    weaker = others.assuming([Condition(h, strict)]).about(goal.f, goal.strict)
    return [*defined(replace(goal, f=g), h), others.about(h - g), weaker]


def _cases(goal: Goal, tree: Any) -> list[Goal]:
    g = formula_from(tree, goal)
    return [*defined(goal, g), *(goal.assuming([c]) for c in (Condition(g, True), Condition(-g)))]


def _with_value(goal: Goal, x: sp.Symbol, value: sp.Expr, box: Any) -> list[Goal]:
    """The goal where x has this value, or none if a condition rules that out."""
    given = []
    for g, strict in (*goal.bounds(x), *goal.given):
        try:
            g = real_valued(g.xreplace({x: value}))
            if not g.is_number:
                given.append(Condition(g, strict))
            elif sign_of(g) < strict:
                return []
        except Rejected:
            continue  # A condition may always be dropped.
    there = Goal(goal.f, box, whole=goal.whole - {x}).assuming(given)
    return [there.about(real_valued(goal.f.xreplace({x: value})), goal.strict)]


def _around(goal: Goal, name: str, tree: Any) -> list[Goal]:
    """A variable is at a value, below it, or above it."""
    x, c = goal.variable(name), formula_from(tree, goal)
    need(not c.has(x), "the value depends on the variable")
    goals, (lo, hi) = [*defined(goal, c), *_with_value(goal, x, c, goal.box)], goal.box[x]
    if x in goal.whole and c.is_Integer:
        parts = (lo, min(hi, c - 1)), (max(lo, c + 1), hi)
        return goals + [replace(goal, box={**goal.box, x: (a, b)}) for a, b in parts if a <= b]
    parts = ((lo, min(hi, c)), (max(lo, c), hi)) if c.is_Rational else ((lo, hi),) * 2
    for side, (a, b) in zip((-1, 1), parts, strict=True):
        if not c.is_Rational or (a < c if side < 0 else c < b):
            part = replace(goal, box={**goal.box, x: (a, b)})
            goals.append(part.assuming([Condition(side * (x - c), True)]))
    return goals


def _substitute(goal: Goal, name: str, new: Any, old: Any, ends: Sequence[Any]) -> list[Goal]:
    """Go over to the variable u = new(x), where x = old(u). It takes the name of x."""
    x, g, h = goal.variable(name), formula_from(new, goal), formula_from(old, goal)
    lo = -sp.oo if ends[0] is None else rational_from(ends[0])
    hi = sp.oo if ends[1] is None else rational_from(ends[1])
    need(lo < hi, "the new range is empty")
    box, error = {**goal.box, x: (lo, hi)}, real_valued(h.xreplace({x: g})) - x
    within = (bound.xreplace({x: g}) for bound, _ in replace(goal, box=box).bounds(x))
    checks = defined(goal, g)
    checks += [goal.about(real_valued(c.xreplace({x: g})), s) for c, s in as_conditions(guards(h))]
    checks += map(goal.about, (error, -error, *within))
    changed = (part.assuming(as_conditions(guards(h))) for part in _with_value(goal, x, h, box))
    return [*checks, *(replace(part, box=box).about(part.f, part.strict) for part in changed)]


def _rewrite(goal: Goal, factor: Any, tree: Any) -> list[Goal]:
    """f is a positive factor times another formula."""
    m, g = formula_from(factor, goal), formula_from(tree, goal)
    need(is_zero(goal.f - m * g, lambda base: is_evidently_positive(goal, base)), "they differ")
    return [*defined(goal, m, g), goal.about(m, True), goal.about(g, goal.strict)]


def _logarithms(goal: Goal, tree: Any) -> list[Goal]:
    """f is a − b for positive a and b, and ln a ≥ ln b."""
    a = formula_from(tree, goal)
    b = a - goal.f
    difference = goal.about(real_valued(sp.log(a) - sp.log(b)), goal.strict)
    return [*defined(goal, a), goal.about(a, True), goal.about(b, True), difference]


def _is_polynomial(f: sp.Expr, x: sp.Symbol, degree: int) -> bool:
    return is_smooth(f, x) and not guards_on(f, x) and derivative(f, x, degree + 1) == 0


def _quadratic(goal: Goal, name: str) -> list[Goal]:
    """ax² + bx + c ≥ 0 when a ≥ 0, c ≥ 0 and b² ≤ 4ac."""
    x = goal.variable(name)
    need(_is_polynomial(goal.f, x, 2) and not goal.strict, "it is no quadratic")
    c, b, twice_a = (derivative_at(goal.f, x, j, sp.S.Zero) for j in range(3))
    return [goal.about(g) for g in (twice_a, c, 2 * twice_a * c - b**2)]


def _towards(
    goal: Goal, x: sp.Symbol, end: sp.Expr, side: int, kept: Sequence[int]
) -> tuple[list[Goal], Goal]:
    """The open segments from the end to each point x on this `side` of it, other variables fixed.

    Returns goals, which make f smooth on those segments, and a region that then holds them all.
    Of the conditions on x it keeps the `kept`: a linear one holds between two points where it does.
    """
    need(side in (1, -1) and is_smooth(goal.f, x) and not end.has(x), "no such segment")
    linear = [goal.given[index] for index in kept]
    need(all(_is_polynomial(g, x, 1) for g, _ in linear), "a condition is not linear")
    given = [*(condition for condition in goal.given if not condition.g.has(x)), *linear]
    lines = [g for g, _ in (*goal.bounds(x), *linear)]
    if end == -side * sp.oo:
        goals = [goal.about(-side * derivative(g, x, 1)) for g in lines]
    else:
        goals = defined(goal, end) + [goal.about(g.xreplace({x: end})) for g in lines]
        given.append(Condition(side * (x - end), True))
    inside = Goal(goal.f, goal.box, whole=goal.whole - {x}).assuming(given)
    goals += [inside.about(g, True) for g, _ in as_conditions(guards_on(goal.f, x))]
    return goals, inside


def _segment(
    goal: Goal, name: str, tree: Any, side: int, kept: Sequence[int], order: int, apart: int
) -> list[Goal]:
    """Taylor's theorem about an end. A strict goal is strict at that end, or else `apart` from it.

    The lower derivatives must be defined at the end, and so are continuous up to it.
    """
    x, end = goal.variable(name), formula_from(tree, goal)
    need(order in range(1, MAX_ORDER), "no such expansion")
    goals, inside = _towards(goal, x, end, side, kept)
    goals.append(goal.about(side * (x - end), bool(apart)))
    for j in range(order):
        goals += _defined_at(goal, derivative(goal.f, x, j), x, end)
        term = side**j * derivative_at(goal.f, x, j, end)
        goals.append(goal.about(term, goal.strict and j == 0 and not apart))
    return [*goals, inside.about(side**order * derivative(goal.f, x, order), bool(apart))]


def _limit(goal: Goal, name: str, tree: Any, side: int, kept: Sequence[int]) -> list[Goal]:
    """f falls towards an end, which is infinite if `tree` is None, and its limit is at least 0."""
    x = goal.variable(name)
    end = -side * sp.oo if tree is None else formula_from(tree, goal)
    goals, inside = _towards(goal, x, end, side, kept)
    goals += [] if tree is None else [goal.about(side * (x - end), True)]
    slope = inside.about(side * derivative(goal.f, x, 1), goal.strict)
    return [*goals, goal.about(limit_at(goal, x, end, side)), slope]


def limit_at(goal: Goal, x: sp.Symbol, end: sp.Expr, side: int) -> sp.Expr:
    """From an expansion with a bounded remainder, whose signs hold throughout the region."""

    @cache
    def sign(quantity: sp.Expr) -> int:
        if (quantity := sp.S(quantity)).is_number:
            return sign_of(quantity)
        if is_zero(quantity, lambda base: is_evidently_positive(goal, base)):
            return 0
        signs = [s for s in (1, -1) if is_evidently_positive(goal, s * quantity)]
        need(bool(signs), "a sign in the expansion is not known")
        return signs[0]

    n = positive("n")
    far = real_valued(goal.f.xreplace({x: -side * n if end in (sp.oo, -sp.oo) else end + side / n}))
    for length in EXPANSION_LENGTHS:
        expander = Expander(n, sign, length)
        try:
            expansion = expander.expand(far)
        except Rejected:
            continue
        if expansion.error is None or expander.compare(expansion.error, ONE) < 0:
            orders = [(c, expander.compare(scale, ONE)) for c, scale in expansion.terms]
            need(all(order <= 0 for _, order in orders), "it has no finite limit")
            return sp.Add(*(c for c, order in orders if order == 0))
    raise Rejected("no limit was found")


RULES: dict[str, Any] = {
    "arithmetic": _arithmetic,
    "forget": _forget,
    "keep": _keep,
    "combine": _combine,
    "weaken": _weaken,
    "cases": _cases,
    "around": _around,
    "substitute": _substitute,
    "rewrite": _rewrite,
    "logarithms": _logarithms,
    "quadratic": _quadratic,
    "segment": _segment,
    "limit": _limit,
}

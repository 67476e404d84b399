"""The checker of inequality certificates, and its rules for boxes.

A rule turns a goal into smaller goals, or into none. A certificate lists the rules of a complete
tree, in preorder. How they were found is of no concern here.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import sympy as sp

from proofs_checks.kernel import discrete, regions, series
from proofs_checks.kernel.algebra import factored, guards, is_zero, satisfies, sign_of, split_logs
from proofs_checks.kernel.derivatives import MAX_ORDER, derivative_at, guards_on, is_smooth
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import (
    MAX_BITS,
    Goal,
    formula_from,
    longest_number,
    need,
    rational_from,
)
from proofs_checks.kernel.intervals import enclose, precision
from proofs_checks.kernel.piecewise import Cased, Indicator

Rule = Sequence[Any]


class Application(NamedTuple):
    """A goal, the rule that was applied to it, and the proofs of what that left."""

    goal: Goal
    rule: Rule
    parts: list["Application"]


def replay(goal: Goal, certificate: Sequence[Rule], *further: Goal) -> list[Application]:
    """The proofs of the goal and then of the further ones, or else raise Rejected."""
    proofs: list[Application] = []
    pending = [(each, proofs) for each in (*reversed(further), goal)]
    for rule in certificate:
        need(bool(pending), "the certificate has rules left over")
        goal, siblings = pending.pop()
        siblings.append(step := Application(goal, rule, []))
        try:
            pending.extend((part, step.parts) for part in reversed(subgoals(goal, rule)))
        except (ArithmeticError, LookupError, RecursionError, TypeError, ValueError) as error:
            raise Rejected("a rule does not fit its goal") from error
    need(not pending, "the certificate ends with goals still open")
    return proofs


def subgoals(goal: Goal, rule: Rule) -> list[Goal]:
    """Goals that together imply this one, by the rule."""
    need(_is_exact(rule), "a rule may hold only text and whole numbers")
    with precision(goal.bits()):
        return _RULES[rule[0]](goal, *rule[1:])


def _is_exact(part: Any) -> bool:
    """A side of 1.0 passes for 1, and would round every coefficient that it multiplies."""
    if isinstance(part, list | tuple):
        return all(map(_is_exact, part))
    return part is None or isinstance(part, str | int | sp.Integer)


def _closed_by(goal: Goal, bound: Any) -> list[Goal]:
    need(bound > 0 if goal.strict else bound >= 0, "the lower bound is not enough")
    return []


def _interval(goal: Goal) -> list[Goal]:
    terms = [term.as_coeff_Mul(rational=True) for term in sp.Add.make_args(goal.f)]
    ranges = {sp.S.One: (1, 1), **goal.box}
    if all(rest in ranges for _, rest in terms):
        # Linear, so exactly: rounding would lose the sign of 7/10 − x at 7/10.
        return _closed_by(goal, sum(min(c * end for end in ranges[x]) for c, x in terms))
    return _closed_by(goal, enclose(goal.f, goal.box)[0])


def _series(goal: Goal, order: int) -> list[Goal]:
    need(goal.is_box and bool(goal.box) and order in range(1, MAX_ORDER), "no such series")
    return _closed_by(goal, series.lower_bound(goal.f, goal.box, order))


def _exact(goal: Goal) -> list[Goal]:
    if not goal.f.free_symbols:
        return _closed_by(goal, sign_of(goal.f))
    need(is_zero(goal.f, lambda g: enclose(g, goal.box)[0] > 0), "it is not identically zero")
    return _closed_by(goal, 0)


def _split(goal: Goal, name: str, where: str) -> list[Goal]:
    x, cut = goal.variable(name), rational_from(where)
    lo, hi = goal.box[x]
    need(lo < cut < hi, "the cut is outside the box")
    return [replace(goal, box={**goal.box, x: part}) for part in ((lo, cut), (cut, hi))]


@lru_cache(maxsize=4096)
def kinks(f: sp.Expr) -> list[Cased]:
    nodes = dict.fromkeys(sp.postorder_traversal(f))
    return [node for node in nodes if isinstance(node, Cased) and not isinstance(node, Indicator)]


def _kink(goal: Goal, index: int, side: int) -> list[Goal]:
    """max, min and abs equal one of two branches, and both where they meet."""
    node = kinks(goal.f)[index]
    test, *values = node.cases()
    above, below = (goal.about(goal.f.xreplace({node: v}), goal.strict) for v in values)
    return {0: [above, below], 1: [goal.about(test), above], -1: [goal.about(-test), below]}[side]


def _factor(goal: Goal, signs: Sequence[int]) -> list[Goal]:
    """A product has the sign of its factors. A square needs no sign, marked 0."""
    product, factors = factored(goal.f)
    goals = []
    for (base, power), sign in zip(factors, signs, strict=True):
        free = sign == 0 and power % 2 == 0 and not goal.strict
        need(free or sign in (1, -1), "a factor has no sign")
        if not free:
            product *= int(sign) ** abs(power)
            goals.append(goal.about(int(sign) * base, goal.strict))
    _closed_by(goal, product)
    return goals


def roots(f: sp.Expr) -> list[sp.Expr]:
    nodes = dict.fromkeys(sp.postorder_traversal(f))
    return [node for node in nodes if node.is_Pow and node.exp == sp.S.Half and node.free_symbols]


def _square(goal: Goal, index: int, sign: int) -> list[Goal]:
    """a + b√g ≥ 0 when one term is nonnegative and has the larger square."""
    root, s = roots(goal.f)[index], sp.Dummy()
    linear = goal.f.xreplace({root: s})
    a, b = linear.xreplace({s: sp.S.Zero}), sp.Add.make_args(linear)
    slopes = [term.as_independent(s, as_Add=False) for term in b if term.has(s)]
    need(all(rest == s for _, rest in slopes), "the root does not enter linearly")
    slope = sp.Add(*(coefficient for coefficient, _ in slopes))
    excess = slope**2 * root.base - a**2
    dominant, margin = {1: (slope, excess), -1: (a, -excess)}[sign]
    return [goal.about(dominant), goal.about(margin, goal.strict)]


def _logarithm(goal: Goal) -> list[Goal]:
    """a ≥ b for positive a and b, when ln a ≥ ln b."""
    first, second = sp.Add.make_args(goal.f)
    a, b = (second, -first) if first.as_coeff_Mul()[0] < 0 else (first, -second)
    difference = split_logs(sp.log(a) - sp.log(b), lambda g: enclose(g, goal.box)[0] > 0)
    return [goal.about(a, True), goal.about(b, True), goal.about(difference, goal.strict)]


def _exponential(goal: Goal, index: int) -> list[Goal]:
    """c·ln a + b ≥ 0 for a rational c, when a is on the side of exp(−b/c) that c points to."""
    term = sp.Add.make_args(goal.f)[index]
    c, logarithm = term.as_coeff_Mul()
    need(logarithm.func is sp.log, "the term is not a logarithm")
    power = sp.expand_mul((term - goal.f) / c, deep=False)
    need(longest_number(power) <= 10 or not power.has(sp.log), "the power is too large")
    return [goal.about((1 if c.p > 0 else -1) * (logarithm.args[0] - sp.exp(power)), goal.strict)]


def _taylor(
    goal: Goal, name: str, centre: Any, order: int, side: int, smoothness: Sequence[Sequence[int]]
) -> list[Goal]:
    """Taylor's theorem in one variable, on one `side` of the centre or (0) on both.

    Every term below `order` must be nonnegative, and so must the remainder. `smoothness` has a
    pair (sign, edge) for each guard: the guard keeps that sign, or, at an edge, is nonnegative
    and strictly monotone, so that only the far end of the segment can be singular.
    """
    x, c = goal.variable(name), formula_from(centre, goal)
    goal = replace(goal, whole=frozenset())
    need(goal.is_box and order in range(1, MAX_ORDER) and side in (-1, 0, 1), "no such expansion")
    need(not c.has(x) and is_smooth(goal.f, x), "not smooth")
    for guard, op in guards(c):
        need(guard.is_number and satisfies(sign_of(guard), op), "the centre is undefined")
    (lo, hi), ends = goal.box[x], enclose(c, goal.box)
    sized = (end.is_zero() or abs(abs(end).log()) < MAX_BITS for end in ends)
    need(all(sized), "the centre is too large")
    reach = [c] if c.is_Rational else [sp.Rational(str(end.fmpq())) for end in ends]
    reach = list(goal.box[c]) if c in goal.box else reach
    box = {**goal.box, x: (min(lo, *reach), max(hi, *reach))}
    goals = [goal.about(int(side) * (x - c))] if side else []
    for (g, op), (sign, edge) in zip(guards_on(goal.f, x), smoothness, strict=True):
        need(sign in (1, -1) and (op == ">=" if edge else sign == 1 or op == "!="), "bad guard")
        goals.append(goal.about(int(sign) * (g.diff(x) if edge else g), True, box))
        if edge:
            inner_edges = any(inner == ">=" for _, inner in guards_on(g, x))
            need(not inner_edges, "one singular edge lies within another")
            goals += [goal.about(g, box=box), goal.about(g.xreplace({x: c}), strict=order > 1)]
    for j in range(order + 1):
        term = derivative_at(goal.f, x, j, x if j == order else c)
        directions = (1,) if j % 2 == 0 else (int(side),) if side else (1, -1)
        goals += [goal.about(d * term, goal.strict and j == 0, box) for d in directions]
    return goals


_RULES: dict[str, Any] = {
    "interval": _interval,
    "series": _series,
    "exact": _exact,
    "split": _split,
    "kink": _kink,
    "factor": _factor,
    "square": _square,
    "logarithm": _logarithm,
    "exponential": _exponential,
    "taylor": _taylor,
    **regions.RULES,
    **discrete.RULES,
}

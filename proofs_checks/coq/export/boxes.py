"""A bound on a box, by Coq's Interval library."""

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp
from flint import arb

from proofs_checks.coq.export.scopes import Scope
from proofs_checks.coq.export.scripts import Fact
from proofs_checks.coq.export.terms import Values, term_of
from proofs_checks.kernel import series
from proofs_checks.kernel.algebra import guards
from proofs_checks.kernel.certificates import Application
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import Goal
from proofs_checks.kernel.intervals import enclose, precision

BITS = (40, 80, 160, 320, 640)
_UNSUPPORTED = {"Rmax", "Rmin", "floor", "ceil"}


def _bound(goal: Goal, order: int | None) -> arb:
    """Interval gives up wherever a term may be undefined on the closed box."""
    for g, op in guards(goal.f):
        lo, hi = enclose(g, goal.box)
        if not (lo > 0 or (op == "!=" and hi < 0)):
            return arb(0)
    with suppress(Rejected):
        return (
            enclose(goal.f, goal.box)[0]
            if order is None
            else series.lower_bound(goal.f, goal.box, order)
        )
    return arb(0)


def by_interval(scope: Scope, step: Application, values: Values) -> Fact | None:
    """With more precision than Arb needs for a positive bound, and leave to halve the box."""
    goal, order = step.goal, step.rule[1] if step.rule[0] == "series" else None
    f, free = term_of(goal.f, values), [x for x in goal.box if goal.f.has(x)]
    if _UNSUPPORTED & {node.op for node in f.nodes()}:
        return None
    for bits in BITS:
        with precision(bits):
            if _bound(goal, order) > 0:
                break
    else:
        return None
    names, options = [], [f"i_prec {bits + 13}"]
    for x in free:
        (lo, hi), t = goal.box[x], values[x]
        gaps = " ".join(scope.need(term_of(g, values), False).proof for g, _ in goal.bounds(x))
        sides = [term_of(end, values).text for end in (lo, hi) if end.is_Rational]
        sides.insert(int(lo.is_Rational), t.text)
        if len(sides) > 1:
            names.append(scope.script.have(" <= ".join(sides), f"generalize {gaps}; clear; lra."))
        options += [f"i_bisect {t}"] * (len(sides) == 3)
    if order is not None:
        method = (
            f"i_taylor {values[free[0]]}, i_degree {order}"
            if len(free) == 1
            else f"i_autodiff {values[free[0]]}"
        )
        options.append(method)
    known = f"generalize {' '.join(names)}; clear; intros" if names else "clear"
    return scope.script.fact(f, True, f"{known}; interval with ({', '.join(options)}).")


def bounds_of_parts(scope: Scope, step: Application, values: Values) -> Iterator[Fact]:
    """Enclosures of each exp, ln and root on the box, for algebra to go on from."""
    goal = step.goal
    for node in dict.fromkeys(sp.postorder_traversal(goal.f)):
        if not (node.free_symbols and (node.func in (sp.exp, sp.log) or node.is_Pow)):
            continue
        with precision(BITS[0]):
            ends = enclose(node, goal.box)
        for side, end in zip((1, -1), ends, strict=True):
            if end.is_finite() and 1e-9 < abs(end) < 1e9:
                near = sp.Rational(f"{float(end - side * abs(end) / 10**6):.8g}")
                part = step._replace(goal=goal.about(side * (node - near)))
                yield from filter(None, [by_interval(scope, part, values)])

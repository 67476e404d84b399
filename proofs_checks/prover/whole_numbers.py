"""Rules worth trying on floors, sums and other whole numbers. These are only guesses."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from proofs_checks.kernel import discrete
from proofs_checks.kernel.certificates import Rule
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import Condition, Goal
from proofs_checks.kernel.sums import PartialSum
from proofs_checks.prover.points import as_tree
from proofs_checks.prover.sampling import seems_true
from proofs_checks.prover.solving import linear_parts

# How many first values may be checked one by one before an induction starts.
HEAD_STARTS = (1, 2, 4, 8, 16, 32, 64)


def roundings(goal: Goal) -> Iterator[Rule]:
    for index, node in enumerate(discrete.roundings(goal)):
        if node.free_symbols:
            yield ["round", index]


def _is_whole(goal: Goal, g: sp.Expr) -> bool:
    with suppress(Rejected):
        return all(seems_true(goal, e) for e in discrete.exponents_of_whole(goal, g))
    return False


def gaps(goal: Goal) -> Iterator[Rule]:
    """Where it matters that several whole numbers differ by at least 1."""
    for index, (g, strict) in enumerate(goal.given if goal.whole else ()):
        is_new = len(g.free_symbols) > 1 and Condition(g - 1) not in goal.given
        if strict and is_new and _is_whole(goal, g):
            yield ["whole", index]
    if goal.whole and goal.given and not goal.strict and _is_whole(goal, goal.f):
        yield ["whole", None]


def inductions(goal: Goal) -> Iterator[Rule]:
    """With the factor that cancels a sum, and if need be for a stronger statement."""
    sums = sorted(goal.f.atoms(PartialSum), key=str)
    for n in (x for x in goal.box if x in goal.whole and any(s.last.has(x) for s in sums)):
        total = next(s for s in sums if s.last.has(n))
        parts = linear_parts(goal.f, total)
        if parts is None or parts[0].has(PartialSum) or not goal.box[n][0].is_Integer:
            continue
        weight, latest = parts[0], total.term(total.last)
        factor = weight.xreplace({n: n + 1}) / weight
        margins = [sp.S.Zero, *(-weight * latest * size for size in (1, n, 2 * n))]
        yield from (["induction", n.name, as_tree(factor), as_tree(each)] for each in margins)
        steps = [discrete.advanced(goal.f - each, n) - factor * (goal.f - each) for each in margins]
        lo, hi = goal.box[n]
        for cut in (lo + ahead - 1 for ahead in HEAD_STARTS if lo + ahead < hi):
            tail = replace(goal, box={**goal.box, n: (cut + 1, hi)})
            if total.last.xreplace({n: cut + 2}) - total.first >= 0 and any(
                seems_true(tail, step) for step in steps
            ):
                yield ["around", n.name, str(cut)]
                break

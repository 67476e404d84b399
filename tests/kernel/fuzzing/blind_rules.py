"""Rules for regions, at random. The prover's own choice would keep their side conditions."""

import contextlib
import random

import sympy as sp

from proofs_checks.kernel.certificates import subgoals
from proofs_checks.kernel.failures import Rejected
from proofs_checks.prover import sampling
from proofs_checks.prover.descent import Descent
from proofs_checks.prover.points import as_tree
from proofs_checks.prover.search import Budget, OutOfBudget

TRIES, CELLS = 24, 40


def random_rule(rng, goal):
    x, y = rng.choice(list(goal.box)), rng.choice(list(goal.box))
    side, name = rng.choice([1, -1]), x.name
    ends = [end for end in goal.box[x] if end.is_finite]
    place = as_tree(sp.S(rng.choice([*ends * 3, 0, 1, -1, sp.S.Half, y, y, sp.log(y), 1 / y])))
    kept = [n for n in range(len(goal.given)) if rng.random() < 0.6]
    part = rng.choice([*sp.Add.make_args(goal.f), *sp.preorder_traversal(goal.f), x, 1 / x])
    new, old = rng.choice([
        (sp.exp(x), sp.log(x)), (sp.log(x), sp.exp(x)), (x**2, sp.sqrt(x)), (sp.sqrt(x), x**2),
        (1 / x, 1 / x), (-x, -x), (x - y, x + y), (x / y, x * y), (x - 1, x), (2 * x, x),
    ])  # fmt: skip
    condition = rng.randrange(len(goal.given) or 1)
    span = rng.choice([None, "0", "1", "-1"]), rng.choice([None, None, "0", "1"])
    return rng.choice([
        *[["segment", name, place, side, kept, rng.randint(1, 3), rng.randint(0, 1)]] * 5,
        *[["limit", name, rng.choice([place, None]), side, kept]] * 4,
        *[["substitute", name, as_tree(new), as_tree(old), span]] * 2,
        ["rewrite", as_tree(part), as_tree(sp.expand(goal.f / part))],
        ["logarithms", as_tree(part)], ["around", name, place], ["cases", as_tree(part)],
        ["quadratic", name], ["keep", kept], ["forget"], ["arithmetic", rng.randint(1, 2)],
        ["combine", condition, place], ["weaken", condition, as_tree(part)],
        ["whole", rng.choice([None, condition])],
        ["induction", name, place, rng.choice(["0", place])],
    ])  # fmt: skip


def blind_search(goal):
    """A random rule whose subgoals the prover can prove. The goal itself is never looked at."""
    rng = random.Random(str(goal.f))
    for _ in range(TRIES if goal.box else 0):
        with contextlib.suppress(
            Rejected, OutOfBudget, ArithmeticError, LookupError, TypeError, ValueError
        ):
            parts = subgoals(goal, rule := random_rule(rng, goal))
            if all(sampling.failing_point(part) is None for part in parts):
                descent = Descent(Budget(CELLS), lambda _: None)
                if all(map(descent.prove, parts)):
                    return [rule, *(each for part in parts for each in descent.prove(part))]
    return None

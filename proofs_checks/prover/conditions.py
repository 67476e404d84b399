"""Rules that use up a side condition which calculus cannot follow. These are only guesses."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np
import sympy as sp

from proofs_checks.kernel.certificates import Rule
from proofs_checks.kernel.goals import Goal
from proofs_checks.kernel.piecewise import larger, xlogx
from proofs_checks.prover import sampling
from proofs_checks.prover.formulas import bernoulli_kl
from proofs_checks.prover.points import as_tree, simplest
from proofs_checks.prover.solving import linear_parts


def eliminations(goal: Goal) -> Iterator[Rule]:
    for index, (g, _) in enumerate(goal.given):
        if g.has(sp.log, sp.exp, xlogx):
            yield from (["weaken", index, as_tree(h)] for h in _without_divergence(goal, g))
            yield from (["combine", index, as_tree(m)] for m in _multipliers(goal, index))


def _without_divergence(goal: Goal, g: sp.Expr) -> Iterator[sp.Expr]:
    """With kl(p, q) replaced by a usual bound on it, which the search must then prove."""
    logs = sorted((node.args[0] for node in g.atoms(sp.log, xlogx)), key=sp.default_sort_key)
    for p in (p for p in logs if p.free_symbols or p.is_Rational):
        for q in (q for q in logs if q not in (p, 1 - p) and not q.could_extract_minus_sign()):
            marker = xlogx(p) if p.free_symbols else -p * sp.log(q)
            if p.could_extract_minus_sign() or (parts := linear_parts(g, marker)) is None:
                continue
            rest = sp.expand_mul(g - parts[0] * bernoulli_kl(p, q))
            if not rest.has(xlogx, sp.log(q)):
                lower = 2 * (p - q) ** 2, (p - q) ** 2 / (2 * larger(p, q))
                below = sampling.sign_on(goal, parts[0]) < 0
                bounds = lower if below else [(p - q) ** 2 / (q * (1 - q))]
                yield from (rest + parts[0] * bound for bound in bounds)
                return


def _multipliers(goal: Goal, index: int) -> Iterator[sp.Expr]:
    """Those that cancel a variable, and the simplest number m for which f ≥ m·g everywhere."""
    g = goal.given[index].g
    for x in goal.box:
        ours, theirs = linear_parts(goal.f, x), linear_parts(g, x)
        if ours and theirs:
            yield ours[0] / theirs[0]
    columns = sampling.samples(replace(goal, given=goal.given[:index] + goal.given[index + 1 :]))
    below = sampling.evaluate(g, columns)
    with np.errstate(all="ignore"):
        ratios = sampling.evaluate(goal.f, columns) / below
    usable = np.isfinite(ratios)
    least = np.max(ratios[usable & (below < 0)], initial=1e-6)
    most = np.min(ratios[usable & (below > 0)], initial=1e6)
    if least <= most * (1 + 1e-9):
        yield simplest(
            *(sp.Rational(Fraction(end)) for end in (least * (1 - 1e-8), most * (1 + 1e-8)))
        )

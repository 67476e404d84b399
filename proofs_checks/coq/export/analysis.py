"""What is known of exp, ln, roots, kinks and constants, as facts for algebra to go on from."""

import itertools
from collections.abc import Iterator, Sequence

from proofs_checks.coq.export.canonical import Forms
from proofs_checks.coq.export.products import unknowns_in
from proofs_checks.coq.export.scripts import Fact, Script, suffix, whole_number
from proofs_checks.coq.export.terms import KINKS, ONE, ZERO, Term, number
from proofs_checks.kernel.intervals import precision

BITS = (50, 100, 200, 400, 800, 1600, 3200)
MAX_COMPARED, ENCLOSURE_SCALE = 6, 10**6


def by_evaluation(script: Script, constant: Term) -> Fact | None:
    """By Interval, at twice the precision at which Arb sees that the constant is positive."""
    for bits in BITS if constant.depth or "PI" in constant.text else ():
        with precision(bits):
            value = constant.ball()
        if value > 0:
            return script.fact(constant, True, f"clear; interval with (i_prec {2 * bits}).")
        if value < 0:
            break
    return None


def signs_of(x: Term) -> Iterator[Fact]:
    if x.op == "number" and x.label:
        yield whole_number(x.label)
    elif x.op in ("exp", "sqrt", "Rabs"):
        yield Fact(x, x.op == "exp", f"({x.op}_pos {x.parts[0]})")


def bounds(forms: Forms, facts: Sequence[Fact]) -> list[Fact]:
    return [fact for x in unknowns_in(forms, facts) for fact in _bounds_on(forms, x)]


def _bounds_on(forms: Forms, x: Term) -> Iterator[Fact]:
    parts, inner = " ".join(map(str, x.parts)), forms.arguments.get(x)
    if x.op == "sqrt" and inner and inner.strict:
        yield Fact(x, True, f"(sqrt_lt_R0 {parts} {inner.proof})")
    else:
        yield from signs_of(x)
    if x.op in ("floor", "ceil"):
        gap = x.parts[0] - x if x.op == "floor" else x - x.parts[0]
        yield Fact(gap, False, f"({x.op}_low {parts})")
        yield Fact(ONE - gap, True, f"({x.op}_high {parts})")
    for which, value in zip(
        ("first", "second"), x.cases()[1:] if x.op in KINKS else (), strict=False
    ):
        yield Fact(value - x if x.op == "Rmin" else x - value, False, f"({x.op}_{which} {parts})")
    if not x.variables:
        with precision(100):
            scaled = x.ball() * ENCLOSURE_SCALE
        if scaled.is_finite() and abs(scaled) < 10**15:
            low = int(scaled.mid().floor().unique_fmpz() or 0)
            gaps = x - number(low - 1, ENCLOSURE_SCALE), number(low + 2, ENCLOSURE_SCALE) - x
            yield from filter(None, (by_evaluation(forms.script, gap) for gap in gaps))


def _pairs(forms: Forms, facts: Sequence[Fact], op: str) -> Iterator[tuple[Term, Term]]:
    """Of the function's arguments, and the place where its value is plain."""
    arguments = {ZERO if op == "exp" else ONE: ZERO if op == "exp" else ONE}
    for node in (
        *(node for fact in facts for node in fact.term.nodes()),
        *unknowns_in(forms, facts),
    ):
        if node.op == op and node in forms.forms:
            arguments.setdefault(forms.ring.term(forms.of(node.parts[0])), node.parts[0])
    pairs = itertools.permutations(list(arguments.values())[:MAX_COMPARED], 2)
    return ((u, v) for u, v in pairs if u.variables | v.variables)


def orders(forms: Forms, facts: Sequence[Fact]) -> list[Fact]:
    """exp and ln increase."""
    found, glance = [], forms.signs.glance
    for op in ("exp", "ln"):
        for u, v in _pairs(forms, facts, op):
            gap = glance(u - v, False) and (glance(u - v, True) or glance(u - v, False))
            needed = [glance(v, True), gap] if gap and op == "ln" else [gap]
            if gap and all(needed):
                proofs = " ".join(fact.proof for fact in needed if fact)
                lemma = f"({op}_order_{suffix(gap.strict)} {proofs})"
                found.append(Fact(Term(op, u) - Term(op, v), gap.strict, lemma))
    return found


def tangents(forms: Forms, facts: Sequence[Fact]) -> list[Fact]:
    """exp lies above its tangents, and ln below."""
    found = [
        Fact(Term("exp", u) - Term("exp", v) * (ONE + u - v), False, f"(exp_tangent {u} {v})")
        for u, v in _pairs(forms, facts, "exp")
    ]
    for u, v in _pairs(forms, facts, "ln"):
        if (first := forms.signs.known(u, True)) and (second := forms.signs.known(v, True)):
            gap = u - v * (ONE + Term("ln", u) - Term("ln", v))
            found.append(Fact(gap, False, f"(ln_tangent {first.proof} {second.proof})"))
    return found

"""Derivatives, continuity, and the mean value theorem."""

from collections.abc import Callable

from proofs_checks.coq.export.scopes import Scope
from proofs_checks.coq.export.scripts import Fact, suffix
from proofs_checks.coq.export.terms import ONE, ZERO, Term, number, variable
from proofs_checks.coq.toolchain import Untranslatable

_LEMMAS = {"+": "add", "-": "sub", "neg": "neg", "*": "mul"}


def _outer(scope: Scope, f: Term, u: Term) -> tuple[str, Term, str]:
    """The outermost function of f, its derivative at u, and the proof."""
    if f.op == "^" and f.label:
        slope = number(f.label) * Term("^", u, label=f.label - 1)
        return f"(fun x => x ^ {f.label})", slope, f"(d_pow {f.label - 1} {u})"
    if f.op == "exp":
        return "exp", Term("exp", u), f"(derivable_pt_lim_exp {u})"
    if f.op == "inv":
        return "Rinv", -(u**-2), f"(d_inv {scope.apart_from_zero(u)})"
    if f.op == "ln":
        return "ln", u**-1, f"(derivable_pt_lim_ln {u} {scope.need(u, True).proof})"
    if f.op == "sqrt":
        return "sqrt", (number(2) * Term("sqrt", u)) ** -1, f"(d_sqrt {scope.need(u, True).proof})"
    raise Untranslatable(f"{f.op} has no derivative")


def derivative(scope: Scope, f: Term, t: Term) -> tuple[Term, str]:
    if t not in f.variables or f == t:
        return (ONE, f"(d_id {t})") if f == t else (ZERO, f"(d_const {f} {t})")
    slopes, proofs = zip(*(derivative(scope, part, t) for part in f.parts), strict=True)
    if f.op in _LEMMAS:
        slope = (
            slopes[0] * f.parts[1] + f.parts[0] * slopes[1] if f.op == "*" else Term(f.op, *slopes)
        )
        return slope, f"(d_{_LEMMAS[f.op]} {' '.join(proofs)})"
    function, slope, proof = _outer(scope, f, f.parts[0])
    return slope * slopes[0], f"(d_after {function} {proofs[0]} {proof})"


def continuity(scope: Scope, f: Term, t: Term, at: Term) -> str:
    if t not in f.variables or f == t:
        return f"(c_smooth (d_id {at}))" if f == t else f"(c_smooth (d_const {f} {at}))"
    proofs = " ".join(continuity(scope, part, t, at) for part in f.parts)
    if f.op in _LEMMAS:
        return f"(c_{_LEMMAS[f.op]} {proofs})"
    u = f.parts[0].replaced({t: at})
    if f.op == "sqrt":
        return f"(c_after sqrt {proofs} (continuity_pt_sqrt {u} {scope.need(u, False).weak}))"
    function, _, proof = _outer(scope, f, u)
    return f"(c_after {function} {proofs} (c_smooth {proof}))"


def rises(
    scope: Scope, f: Callable[[Term], Term], a: Term, b: Term, slope: Callable[[Scope, Term], Fact]
) -> Fact:
    """f(a) ≤ f(b), for a < b. `slope` shows, between them, that the derivative is not negative."""
    t, inner = variable(scope.script.name("t")), scope.inner()
    after, before = (inner.add(Fact(gap, True, scope.script.name())) for gap in (t - a, b - t))
    known = slope(inner, t)
    d, proof = derivative(inner, f(t), t)
    sign = inner.need(d, known.strict, known).proof_of(known.strict)
    between = inner.script.closed(f"exists {d}; split; [exact {proof} | exact {sign}].")
    ends = " ".join(continuity(scope, f(t), t, end) for end in (a, b))
    order = scope.need(b - a, True).proof
    lines = (
        f"(* The mean value theorem. *)\n"
        f"refine (rises_{suffix(known.strict)} (fun {t} => {f(t).text}) {a} {b}\n"
        f"  {order} {ends} _).\n"
        f"intros {t} {after.proof} {before.proof}.\n{between}"
    )
    return scope.script.fact(f(b) - f(a), known.strict, lines)

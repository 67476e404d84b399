"""Proofs by cases, changes of variable, and whole numbers."""

from collections.abc import Callable

from proofs_checks.coq.export.scopes import GLANCE, THOROUGH, Scope
from proofs_checks.coq.export.scripts import Fact, braced, sign
from proofs_checks.coq.export.terms import KINKS, ONE, Term, variable
from proofs_checks.coq.toolchain import Untranslatable

Branch = Callable[[Scope], Fact]
MAX_KINKS = 5


def _branch(scope: Scope, term: Term, strict: bool, assumed: Fact, prove: Branch) -> str:
    inner = scope.inner()
    inner.add(assumed)
    if void := inner.attempt(-ONE, False, GLANCE):
        return braced(inner.script.closed(f"exact (impossible {void.weak})."))
    fact = prove(inner)
    return braced(inner.script.closed(f"exact {inner.need(term, strict, fact).proof_of(strict)}."))


def by_sign(
    scope: Scope, term: Term, strict: bool, test: Term, above: Branch, rest: Branch
) -> Fact:
    name = scope.script.name()
    first = _branch(scope, term, strict, Fact(test, True, name), above)
    second = _branch(scope, term, strict, Fact(-test, False, name), rest)
    proof = f"destruct (two_ways {test}) as [{name} | {name}].\n{first}\n{second}"
    return scope.script.fact(term, strict, proof)


def _carried(lemma: str, x: Term, term: Term, strict: bool, equation: str, proof: str) -> str:
    return f"({lemma} (fun {x} => 0 {sign(strict)} {term.text}) {equation} {proof})"


def _at_value(scope: Scope, x: Term, value: Term, equation: str) -> Scope:
    inner = scope.inner(fact for fact in scope.facts if x not in fact.term.variables)
    for fact in (fact for fact in scope.facts if x in fact.term.variables):
        proof = _carried("to_value", x, fact.term, fact.strict, equation, fact.proof)
        inner.add(inner.script.fact(fact.term.replaced({x: value}), fact.strict, f"exact {proof}."))
    return inner


def around(
    scope: Scope,
    term: Term,
    strict: bool,
    x: Term,
    value: Term,
    at: Branch,
    below: Branch,
    above: Branch,
) -> Fact:
    """The variable x is at the value, below it or above it."""
    name = scope.script.name()
    inner = _at_value(scope, x, value, name)
    if void := inner.attempt(-ONE, False, GLANCE):
        last = f"(impossible {void.weak})"
    else:
        fact = at(inner)
        there = inner.need(term.replaced({x: value}), strict, fact)
        last = _carried("from_value", x, term, strict, name, there.proof_of(strict))
    blocks = [
        braced(inner.script.closed(f"exact {last}.")),
        _branch(scope, term, strict, Fact(value - x, True, name), below),
        _branch(scope, term, strict, Fact(x - value, True, name), above),
    ]
    opening = f"destruct (three_ways {x} {value}) as [{name} | [{name} | {name}]]."
    return scope.script.fact(term, strict, "\n".join([opening, *blocks]))


def with_variable(
    scope: Scope,
    value: Term,
    conditions: Callable[[Term], list[tuple[Term, bool]]],
    prove: Callable[[Scope, Term], Fact],
) -> Fact:
    """A fact of a new variable that meets the `conditions`, as one of the value that it names."""
    u, equation = variable(scope.script.name("u")), scope.script.name()
    met = [(g, scope.attempt(g.replaced({u: value}), s, THOROUGH)) for g, s in conditions(u)]
    inner = scope.inner()
    for g, known in met:
        if known is not None:
            proof = _carried("from_value", u, g, known.strict, equation, known.proof)
            inner.add(inner.script.fact(g, known.strict, f"exact {proof}."))
    if value.op in ("floor", "ceil"):
        inner.wholes[u] = f"(from_value whole {equation} {wholeness(scope, value)})"
    fact = prove(inner, u)
    last = _carried("to_value", u, fact.term, fact.strict, equation, fact.proof)
    proof = f"destruct (named {value}) as [{u} {equation}].\n" + inner.script.closed(
        f"exact {last}."
    )
    return scope.script.fact(fact.term.replaced({u: value}), fact.strict, proof)


def by_kinks(scope: Scope, term: Term, strict: bool, left: int = MAX_KINKS) -> Fact:
    """By algebra, if need be in each case of abs, min and max."""
    kinks = [node for node in term.nodes() if node.op in KINKS]
    if fact := kinks and scope.attempt(term, strict):
        return fact
    for test in (kink.cases()[0] for kink in kinks if left):
        if not (scope.attempt(test, False) or scope.attempt(-test, False)):

            def rest(inner: Scope) -> Fact:
                return by_kinks(inner, term, strict, left - 1)

            return by_sign(scope, term, strict, test, rest, rest)
    return scope.need(term, strict)


def wholeness(scope: Scope, term: Term) -> str:
    if term in scope.wholes:
        return scope.wholes[term]
    if term.op in ("number", "floor", "ceil"):
        return f"(w_{term.op} {term.parts[0] if term.parts else term})"
    factors = term.parts[0].parts if term.op == "exp" and term.parts[0].op == "*" else ()
    if factors and factors[1].op == "ln" and factors[1].parts[0].op == "number":
        h, base = factors[0], factors[1].parts[0]
        return f"(w_power {base} {wholeness(scope, h)} {scope.need(h, False).weak})"
    lemmas = {"+": "add", "-": "sub", "neg": "neg", "*": "mul", "^": f"pow {term.label}"}
    if term.op not in lemmas:
        raise Untranslatable("a term could not be shown whole")
    return f"(w_{lemmas[term.op]} {' '.join(wholeness(scope, part) for part in term.parts)})"


def at_least_one(scope: Scope, term: Term) -> Fact:
    """Of a whole number that is positive."""
    proof = f"(whole_gap {wholeness(scope, term)} {scope.need(term, True).proof})"
    return scope.add(Fact(term - ONE, False, proof))

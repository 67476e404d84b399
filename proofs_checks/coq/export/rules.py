"""Each rule of a certificate, as a piece of Coq proof."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import sympy as sp

from proofs_checks.coq.export import cases
from proofs_checks.coq.export.boxes import bounds_of_parts, by_interval
from proofs_checks.coq.export.calculus import rises
from proofs_checks.coq.export.scopes import GLANCE, THOROUGH, USUAL, Scope
from proofs_checks.coq.export.scripts import Fact, product_of, square, suffix
from proofs_checks.coq.export.terms import ONE, Term, Values, number, term_of
from proofs_checks.coq.toolchain import Untranslatable
from proofs_checks.kernel import certificates, discrete
from proofs_checks.kernel.algebra import factored, guards
from proofs_checks.kernel.certificates import Application, Rule
from proofs_checks.kernel.derivatives import derivative, derivative_at, guards_on
from proofs_checks.kernel.goals import Condition, Goal, formula_from, rational_from
from proofs_checks.kernel.regions import as_conditions, defined
from proofs_checks.prover.descent import Descent
from proofs_checks.prover.search import Budget, OutOfBudget

SEARCH_CELLS = 400


class NoTranslation(Untranslatable):
    """It names the rule."""


def conditions_of(goal: Goal) -> Iterator[Condition]:
    """All that the goal may assume."""
    yield from (bound for x in goal.box for bound in goal.bounds(x))
    for g, strict in goal.given:
        yield from (*as_conditions(guards(g)), Condition(g, strict))
    yield from as_conditions(guards(goal.f))


def scope_of(goal: Goal) -> tuple[Scope, Values]:
    """In which to try whether the goal has a translation."""
    values = {x: Term("variable", label=f"x'{n}") for n, x in enumerate(goal.box)}
    facts = [Fact(term_of(g, values), strict, "I") for g, strict in conditions_of(goal)]
    return Scope(facts=facts, wholes={values[x]: "I" for x in goal.whole}), values


def _is_allowed(goal: Goal, rule: Rule) -> bool:
    if rule[0] not in _LEAVES:
        return rule[0] in _RULES
    with suppress(Untranslatable):
        scope, values = scope_of(goal)
        return bool(Place(scope, Application(goal, rule, []), values).leaf())
    return False


@dataclass(frozen=True)
class Place:
    """One rule, with the Coq term for each variable of its goal."""

    scope: Scope
    step: Application
    values: Values
    may_search: bool = True

    @property
    def goal(self) -> Goal:
        return self.step.goal

    @property
    def f(self) -> Term:
        return self.term(self.goal.f)

    def term(self, formula: sp.Expr) -> Term:
        return term_of(formula, self.values)

    def within(self, scope: Scope, **changes: object) -> "Place":
        return replace(self, scope=scope, **changes)  # type: ignore[arg-type]

    def part(self, index: int) -> Fact:
        return self.scope.add(replace(self, step=self.step.parts[index]).proved())

    def parts(self, end: int | None = None) -> list[Fact]:
        return [self.part(index) for index in range(len(self.step.parts))[:end]]

    def branch(self, index: int) -> cases.Branch:
        return lambda scope: self.within(scope).part(index)

    def close(self, *hints: Fact) -> Fact:
        return self.scope.need(self.f, self.goal.strict, *hints)

    def proved(self) -> Fact:
        """By the certificate's rule; or else by a new search, among rules that translate."""
        name = self.step.rule[0]
        if fact := self.scope.attempt(self.f, self.goal.strict, GLANCE):
            return fact
        try:
            return self.by_its_rule()
        except Untranslatable as failure:
            obstacle = failure
        if name not in _LEAVES and (fact := self.scope.attempt(self.f, self.goal.strict, THOROUGH)):
            return fact
        is_own = not isinstance(obstacle, NoTranslation) or name not in _RULES
        if is_own and self.may_search and (other := self.searched()):
            with suppress(Untranslatable):
                return replace(self, step=other, may_search=False).proved()
        if isinstance(obstacle, NoTranslation):
            raise obstacle
        raise NoTranslation(f"the rule {name} has no translation here: {obstacle}")

    def by_its_rule(self) -> Fact:
        name, *arguments = self.step.rule
        if name not in (*_LEAVES, *_RULES):
            raise NoTranslation(f"the rule {name} has no translation")
        return self.leaf() if name in _LEAVES else _RULES[name](self, *arguments)

    def searched(self) -> Application | None:
        with suppress(OutOfBudget):
            if rules := Descent(Budget(SEARCH_CELLS), lambda _: None, _is_allowed).prove(self.goal):
                return certificates.replay(self.goal, rules)[0]
        return None

    def leaf(self) -> Fact:
        scope, f, strict = self.scope, self.f, self.goal.strict
        if self.step.rule[0] != "series" and (fact := scope.attempt(f, strict, USUAL)):
            return fact
        if fact := by_interval(scope, self.step, self.values):
            return fact
        bounds = (
            []
            if self.step.rule[0] != "interval"
            else list(bounds_of_parts(scope, self.step, self.values))
        )
        return (bounds and scope.attempt(f, strict, USUAL, bounds)) or cases.by_kinks(
            scope, f, strict
        )

    def moved(self, index: int, x: sp.Symbol, t: Term) -> Fact:
        """A part of the proof at another value of x, of which only its own conditions are kept."""
        scope, there = self.scope, {**self.values, x: t}
        step = self.step.parts[index]
        for g, strict in conditions_of(step.goal):
            if g.has(x) and (fact := scope.attempt(term_of(g, there), strict, THOROUGH)):
                scope.add(fact)
        own = frozenset().union(*(value.variables for value in there.values()))
        narrow = Scope(
            scope.script, [a for a in scope.facts if a.term.variables <= own], scope.wholes
        )
        return scope.add(Place(narrow, step, there, self.may_search).proved())


def _plainly(place: Place, *_: object) -> Fact:
    return place.close(*place.parts())


def _split(place: Place, name: str, where: str) -> Fact:
    test = place.term(place.goal.variable(name) - rational_from(where))
    return cases.by_sign(
        place.scope, place.f, place.goal.strict, test, place.branch(1), place.branch(0)
    )


def _cases(place: Place, tree: object) -> Fact:
    place.parts(-2)
    test = place.term(formula_from(tree, place.goal))
    return cases.by_sign(
        place.scope, place.f, place.goal.strict, test, place.branch(-2), place.branch(-1)
    )


def _kink(place: Place, index: int, side: int) -> Fact:
    if side:
        return place.close(place.parts()[-1])
    test = place.term(certificates.kinks(place.goal.f)[index].cases()[0])
    return cases.by_sign(
        place.scope, place.f, place.goal.strict, test, place.branch(0), place.branch(1)
    )


def _void(scope: Scope) -> Fact:
    return scope.need(-ONE, False)


def _around(place: Place, name: str, tree: object) -> Fact:
    goal = place.goal
    x, c = goal.variable(name), formula_from(tree, goal)
    first = len(place.parts(len(defined(goal, c))))
    rest = dict(list(enumerate(part.goal for part in place.step.parts))[first:])
    at = next((place.branch(n) for n, part in rest.items() if x not in part.box), _void)
    apart = [n for n, part in rest.items() if x in part.box]
    if len(apart) == 1:
        apart = [apart[0], -1] if rest[apart[0]].box[x][1] <= c else [-1, apart[0]]

    def beside(index: int, side: int) -> cases.Branch:
        def prove(scope: Scope) -> Fact:
            if x in goal.whole and c.is_Integer:
                cases.at_least_one(scope, place.term(side * (x - c)))
            return _void(scope) if index < 0 else place.within(scope).part(index)

        return prove

    below, above = map(beside, apart or [-1, -1], (-1, 1))
    return cases.around(
        place.scope, place.f, goal.strict, place.values[x], place.term(c), at, below, above
    )


def _factor(place: Place, signs: list[int]) -> Fact:
    facts, parts = iter(place.parts()), []
    for (base, n), sign in zip(factored(place.goal.f)[1], signs, strict=True):
        if sign == 0:
            apart = place.scope.apart_from_zero(place.term(base)) if n < 0 else None
            parts.append(square(place.term(base), apart) ** (n // 2))
        else:
            fact = next(facts)
            parts.append((fact if n > 0 else place.scope.need(fact.term, True, fact)) ** n)
    return place.close(product_of(parts))


def _square(place: Place, index: int, sign: int) -> Fact:
    dominant, margin = place.parts()
    root = place.term(certificates.roots(place.goal.f)[index])
    a = dominant * place.scope.need(root, False) if sign > 0 else dominant
    b, strict = place.f - a.term, place.goal.strict
    squares = place.scope.need(a.term * a.term - b * b, strict, margin).proof_of(strict)
    return place.close(
        Fact(a.term + b, strict, f"(by_squares_{suffix(strict)} {a.weak} {squares})")
    )


def _logarithms(place: Place, *_: object) -> Fact:
    a, b, logs = place.parts()[-3:]
    strict = place.goal.strict
    gap = place.scope.need(Term("ln", a.term) - Term("ln", b.term), strict, logs).proof_of(strict)
    return place.close(
        Fact(a.term - b.term, strict, f"(by_logs_{suffix(strict)} {a.proof} {b.proof} {gap})")
    )


def _exponential(place: Place, index: int) -> Fact:
    c, logarithm = (term := sp.Add.make_args(place.goal.f)[index]).as_coeff_Mul()
    sides = place.term(logarithm.args[0]), Term("exp", place.term((term - place.goal.f) / c))
    (u, v), strict = sides[:: 1 if c > 0 else -1], place.goal.strict
    gap = place.scope.need(u - v, strict, *place.parts()).proof_of(strict)
    proof = f"(ln_order_{suffix(strict)} {place.scope.need(v, True).proof} {gap})"
    return place.close(Fact(Term("ln", u) - Term("ln", v), strict, proof))


def _rewrite(place: Place, *_: object) -> Fact:
    factor, rest = place.parts()[-2:]
    return place.close(factor * rest)


def _combine(place: Place, index: int, _: object) -> Fact:
    factor, rest = place.parts()[-2:]
    g, strict = place.goal.given[index]
    return place.close(factor * place.scope.need(place.term(g), strict), rest)


def _weaken(place: Place, index: int, tree: object) -> Fact:
    gain = place.parts(-1)[-1]
    weaker = place.term(formula_from(tree, place.goal))
    place.scope.add(place.scope.need(weaker, place.goal.given[index].strict, gain))
    return place.close(place.part(-1))


def _quadratic(place: Place, name: str) -> Fact:
    x, (a, c, margin) = place.goal.variable(name), place.parts()
    t, b, two = place.values[x], place.term(derivative_at(place.goal.f, x, 1, sp.S.Zero)), number(2)
    gap = place.scope.need(two * a.term * c.term - b * b, False, margin)
    value = a.term * t * t + two * b * t + two * c.term
    return place.close(Fact(value, False, f"(quadratic {t} {b} {a.weak} {c.weak} {gap.weak})"))


def _renamed(place: Place, x: sp.Symbol, value: Term) -> Fact:
    """The last part, in which x stands for this value."""
    step = place.step.parts[-1]

    def conditions(u: Term) -> list[tuple[Term, bool]]:
        there = {**place.values, x: u}
        return [(term_of(g, there), strict) for g, strict in conditions_of(step.goal) if g.has(x)]

    def prove(scope: Scope, u: Term) -> Fact:
        return place.within(scope, step=step, values={**place.values, x: u}).proved()

    return place.close(cases.with_variable(place.scope, value, conditions, prove))


def _substitute(place: Place, name: str, new: object, *_: object) -> Fact:
    place.parts(-1)
    return _renamed(place, place.goal.variable(name), place.term(formula_from(new, place.goal)))


def _round(place: Place, index: int) -> Fact:
    return _renamed(
        place, discrete.new_whole(place.goal), place.term(discrete.roundings(place.goal)[index])
    )


def _whole(place: Place, index: int | None) -> Fact:
    place.parts(-1)
    if index is None:
        return place.close(cases.at_least_one(place.scope, place.part(-1).term))
    cases.at_least_one(place.scope, place.term(place.goal.given[index].g))
    return place.close(place.part(-1))


def _expansion(place: Place, x: sp.Symbol, centre: sp.Expr, order: int, moving: list[int]) -> Fact:
    """Taylor's theorem, as the mean value theorem `order` times.

    The parts that are `moving` hold between the centre and x. They end with the last derivative.
    """
    goal, c = place.goal, place.term(centre)
    for index in range(len(place.step.parts)):
        if index not in moving:
            place.part(index)
    parts = {index: place.step.parts[index].goal.f for index in moving}
    remainders = {
        side: goal.about(side**order * derivative(goal.f, x, order)).f for side in (1, -1)
    }

    def signed(j: int, side: int, at: Term) -> Term:
        return term_of(side**j * derivative(goal.f, x, j), {**place.values, x: at})

    def slope(j: int, side: int, scope: Scope, t: Term) -> Fact:
        """Of the j-th derivative, strictly between the centre and x."""
        here, there = place.within(scope), {**place.values, x: t}
        for g, _ in as_conditions(guards_on(goal.f, x)):
            if fact := scope.attempt(term_of(g, there), True):
                scope.add(fact)
                continue
            for index in (n for n, f in parts.items() if f == g or f**2 == g):
                here.moved(index, x, t)
        if j < order:
            return from_centre(j, side, scope, t)
        return here.moved(max(n for n, f in parts.items() if f == remainders[side]), x, t)

    def from_centre(j: int, side: int, scope: Scope, point: Term) -> Fact:
        def rising(t: Term) -> Term:
            return signed(j, side, t) if side > 0 else -signed(j, side, t)

        a, b = (c, point)[::side]
        gain = rises(scope, rising, a, b, partial(slope, j + 1, side))
        first = signed(j, side, c)
        start = scope.attempt(first, True, GLANCE) or scope.need(first, False)
        return scope.need(signed(j, side, point), gain.strict or start.strict, gain, start)

    def beside(side: int) -> cases.Branch:
        return lambda scope: from_centre(0, side, scope, place.values[x])

    for side in (1, -1):
        if place.scope.attempt(place.term(side * (x - centre)), True, GLANCE):
            return place.close(beside(side)(place.scope))

    def at(scope: Scope) -> Fact:
        return scope.need(signed(0, 1, c), goal.strict)

    return cases.around(
        place.scope, place.f, goal.strict, place.values[x], c, at, beside(-1), beside(1)
    )


def _segment(
    place: Place, name: str, tree: object, side: int, kept: list[int], order: int, apart: int
) -> Fact:
    goal = place.goal
    x, end = goal.variable(name), formula_from(tree, goal)
    first = len(defined(goal, end)) + len(goal.bounds(x)) + len(kept)
    moving = [*range(first, first + len(guards_on(goal.f, x))), len(place.step.parts) - 1]
    return _expansion(place, x, end, order, moving)


def _taylor(
    place: Place, name: str, tree: object, order: int, side: int, smoothness: list[list[int]]
) -> Fact:
    x, count = place.goal.variable(name), len(place.step.parts)
    moving, index = [], abs(side)
    for _, edge in smoothness:
        moving += [index] * (not edge)
        index += 3 if edge else 1
    moving += range(count - (2 if order % 2 and not side else 1), count)
    return _expansion(place, x, formula_from(tree, place.goal), order, moving)


_LEAVES = ("interval", "series", "exact", "arithmetic")
_RULES: dict[str, Callable[..., Fact]] = {
    "forget": _plainly, "keep": _plainly, "split": _split, "cases": _cases, "kink": _kink,
    "around": _around, "factor": _factor, "square": _square, "logarithm": _logarithms,
    "logarithms": _logarithms, "exponential": _exponential, "rewrite": _rewrite,
    "combine": _combine, "weaken": _weaken, "quadratic": _quadratic, "substitute": _substitute,
    "round": _round, "whole": _whole, "segment": _segment, "taylor": _taylor,
}  # fmt: skip

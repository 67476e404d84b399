"""The checker of steps. Whatever it returns is a consequence of the hypotheses it was given."""

import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import sympy as sp

from proofs_checks.kernel import arithmetic, steps
from proofs_checks.kernel.algebra import even_powers_of_magnitudes, guards
from proofs_checks.kernel.certificates import Application, Rule, replay
from proofs_checks.kernel.domains import Terms, asserted_terms, domain, doubtful_bases, implied
from proofs_checks.kernel.evident import above_zero
from proofs_checks.kernel.failures import FalseAt, Malformed, Rejected
from proofs_checks.kernel.goals import Condition, Goal
from proofs_checks.kernel.identities import check_identity
from proofs_checks.kernel.instances import (
    axes_in,
    check_roles,
    checked_values,
    kind_conditions,
    shifted_conditions,
)
from proofs_checks.kernel.piecewise import Cased
from proofs_checks.kernel.rewriting import at_point, free_axes, substitute, unfold
from proofs_checks.kernel.statements import (
    Assignment,
    Instance,
    Premise,
    Relation,
    Statement,
    as_expression,
    between,
    eq,
    ge,
    gt,
    le,
)
from proofs_checks.kernel.steps import Step
from proofs_checks.kernel.terms import Aggregate, Axis, Family, Variable, table
from theory.functions import expand_named

KINDS = {steps.Identity: "identity", steps.Evaluation: "finite", steps.OnBox: "inequality"}


class Certified(NamedTuple):
    """The proof of a step on a box, and what each variable of it stands for."""

    proof: Application
    quantities: Mapping[sp.Symbol, sp.Expr]


@dataclass
class Derivation:
    """`lookup` gives the statement of a cited or proved result; `find` proposes certificates."""

    lookup: Callable[[Any], Statement]
    find: Callable[[Goal], Sequence[Rule] | None]
    rng: random.Random
    known: list[Relation] = field(default_factory=list)
    premises: list[Premise] = field(default_factory=list)
    checked: list[Step] = field(default_factory=list)
    attempted: Step | None = None
    taken: list[sp.Expr] = field(default_factory=list)
    instances: dict[Instance, list[Relation]] = field(default_factory=dict)
    defined: Terms = frozenset()
    set_aside: list[Relation] = field(default_factory=list)
    certified: dict[Step, Certified] = field(default_factory=dict)

    def assume(self, hypotheses: Iterable[Relation | Premise]) -> None:
        """A hypothesis also says that its own terms have values."""
        lines = list(hypotheses)
        self.premises += [line.map(unfold) for line in lines if isinstance(line, Premise)]
        self.set_aside += [line for line in lines if isinstance(line, Relation)]
        while usable := [line for line in self.set_aside if self._has_one_reading(line)]:
            self.set_aside = [line for line in self.set_aside if line not in usable]
            facts = [*self.known, *(line.map(unfold) for line in usable)]
            for line in usable:
                terms = asserted_terms(line.parts, facts)
                self.known += [*implied(terms), line.map(unfold)]
                self.defined |= set(terms)

    def _has_one_reading(self, line: Relation) -> bool:
        bases = doubtful_bases(line.parts)
        return all(arithmetic.follows(ge(base, 0), (), self.known) for base in bases)

    def require(self, goal: Relation, named: Sequence[Relation] = ()) -> None:
        goal = goal.map(unfold)
        if goal not in self.known and not arithmetic.follows(goal, named, self.known):
            unused = "".join(
                f"; {line} is not used, since a base in it may be negative"
                for line in self.set_aside
            )
            raise Rejected(f"{goal} does not follow{unused}")

    def require_defined(self, expressions: Iterable[sp.Expr]) -> None:
        self._require_each(domain(expressions, self.defined))

    def _require_each(self, conditions: Iterable[Relation]) -> None:
        for condition in conditions:
            evident = above_zero(condition.lhs) and not condition.lhs.has(sp.log, sp.Pow)
            if not evident:
                self.require(condition)

    def establish(self, step: Step) -> Relation:
        if type(step) is not Step:
            raise Malformed(f"{step!r} is not a step")
        relation = step.relation.map(unfold)
        if step not in self.checked:
            self._justify(step, relation)
            self.checked.append(step)
            self.known.append(relation)
        return relation

    def _justify(self, step: Step, relation: Relation) -> None:
        reason = step.reason
        if type(reason) is steps.Links:
            return self._connect(step.relation, reason.steps)
        self.attempted = step
        named = self._consequences(reason.sources) if type(reason) is steps.By else []
        self.attempted = step
        self.require_defined(step.relation.parts)
        if type(reason) is steps.By:
            self.require(relation, named)
        elif type(reason) is steps.Identity and relation.op == "=":
            check_identity(relation.lhs - relation.rhs, self._follows_positive, self.rng)
        elif type(reason) is steps.Evaluation and arithmetic.is_closed(relation):
            if not arithmetic.holds(relation):
                raise FalseAt(f"{relation} is false", {})
        elif type(reason) is steps.OnBox and relation.op in ("<", "<=", ">=", ">"):
            self.certified[step] = self._certify(relation, reason)
        else:
            raise Malformed(f"{reason!r} cannot justify {relation}")
        return None

    def _follows_positive(self, base: sp.Expr) -> bool:
        return arithmetic.follows(gt(base, 0), (), self.known)

    def _connect(self, ends: Relation, links: Sequence[Step]) -> None:
        joints = [ends.lhs, *(part for link in links for part in link.relation.parts), ends.rhs]
        if not links or joints[::2] != joints[1::2]:
            raise Malformed("a link of the chain does not start where the last one ended")
        if steps.composed([link.relation.op for link in links]) != ends.op:
            raise Malformed("the links of the chain do not add up to its relation")
        for link in links:
            self.establish(link)

    def _certify(self, relation: Relation, reason: steps.OnBox) -> Certified:
        names: dict[sp.Expr, sp.Symbol] = {}
        box: dict[sp.Symbol, Any] = {}
        for quantity, ends in reason.ranges.items():
            x = names[unfold(as_expression(quantity))] = sp.Symbol(f"x{len(box)}")
            box[x] = self._range(as_expression(quantity), *map(as_expression, ends))
        quantities = {x: quantity for quantity, x in names.items()}
        names |= {even_powers_of_magnitudes(quantity): x for quantity, x in names.items()}

        def condition(line: Relation) -> Condition:
            if line.op in ("=", "!="):
                raise Malformed("a certified step is given only inequalities")
            difference = (line.lhs - line.rhs) * (1 if ">" in line.op else -1)
            g = expand_named(even_powers_of_magnitudes(difference).xreplace(names))
            rough = g.has(Aggregate, Family, table, sp.floor, sp.ceiling)
            if rough or not g.free_symbols <= set(box):
                raise Malformed("every quantity in a certified step needs a range")
            return Condition(g, "=" not in line.op)

        given = [condition(line) for each in reason.given for line in self._evident(each)]
        whole = frozenset(
            x for x, q in quantities.items() if type(q) is Variable and q.sort == "count"
        )
        goal = Goal(sp.S.Zero, box, whole=whole).assuming(given).about(*condition(relation))
        # A certificate speaks only of the points where these very formulas are defined.
        for f in (*(g for g, _ in goal.given), goal.f):
            self._require_each(Relation(g.xreplace(quantities), op, 0) for g, op in guards(f))
        try:
            certificate = self.find(goal) if reason.certificate is None else reason.certificate
        except FalseAt as failure:
            point = ", ".join(f"{quantities[x]} = {v}" for x, v in failure.point.items())
            raise FalseAt(f"{relation} is false on its box, at {point}", failure.point) from None
        if certificate is None:
            raise Rejected(f"no certificate was found for {relation}")
        as_written = dict(zip(box, map(as_expression, reason.ranges), strict=True))
        return Certified(replay(goal, certificate)[0], as_written)

    def _range(self, quantity: sp.Expr, lo: sp.Expr, hi: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
        if not ((lo.is_Rational or lo == -sp.oo) and (hi.is_Rational or hi == sp.oo) and lo <= hi):
            raise Malformed("the ends of a box must be rational or infinite, and in order")
        # As a variable, the 3 of x³ would make the power undefined for negative x.
        if unfold(quantity).is_number:
            raise Malformed(f"{quantity} is a constant, and takes no range")
        for end, bound in zip((lo, hi), between(lo, quantity, hi), strict=True):
            if end.is_Rational:
                self.require(bound)
        return lo, hi

    def _consequences(self, sources: Iterable[Any]) -> list[Relation]:
        rules: dict[type, Callable[[Any], list[Relation]]] = {
            Step: lambda step: [self.establish(step)],
            Relation: self._evident,
            Instance: self._instantiate,
            steps.Termwise: self._termwise,
            steps.OneTerm: self._one_term,
            steps.Telescope: self._telescope,
            steps.Taylor: self._taylor,
        }
        if any(type(source) not in rules for source in sources):
            raise Malformed("a source must be a step, a relation, a rule, or a result with .at()")
        return [relation for source in sources for relation in rules[type(source)](source)]

    def _evident(self, relation: Relation) -> list[Relation]:
        self.require_defined(relation.parts)
        self.require(relation)
        return [relation.map(unfold)]

    def _instantiate(self, instance: Instance) -> list[Relation]:
        if instance not in self.instances:
            self.instances[instance] = self._apply(self.lookup(instance.result), instance.values)
        return self.instances[instance]

    def _in_use(self) -> list[sp.Expr]:
        lines: list[Relation | Premise] = [*self.known, *self.premises]
        return [*self.taken, *(part for line in lines for part in line.parts)]

    def _introduce(self, statement: Statement, values: Assignment) -> None:
        """What a theorem says to exist must be new here, and is chosen once for all axes."""
        seen = [*self._in_use(), *values, *values.values()]
        for thing in statement.introduces:
            if any(part.has(thing.func if thing.args else thing) for part in seen):
                raise Malformed(f"{thing} is introduced by a theorem, but is already in use")
        if statement.introduces and axes_in(values.values()) - axes_in(statement.expressions()):
            raise Malformed("a theorem that introduces something cannot take on further axes")
        self.taken += statement.introduces

    def _apply(self, statement: Statement, given: Assignment) -> list[Relation]:
        values = checked_values(statement, given)
        self._introduce(statement, values)
        self.require_defined(as_expression(value) for value in given.values())
        for condition in (*shifted_conditions(statement, values), *kind_conditions(values)):
            self.require(condition)

        def here(expression: sp.Expr) -> sp.Expr:
            return substitute(unfold(expression), values)

        for hypothesis in statement.hypotheses:
            if isinstance(hypothesis, Relation):
                for condition in (*domain(hypothesis.parts), hypothesis):
                    self.require(condition.map(here))
            else:
                check_roles(hypothesis, values)
                if hypothesis.map(here) not in self.premises:
                    raise Rejected(f"it is not among the hypotheses that {hypothesis.map(here)}")
        return [conclusion.map(here) for conclusion in statement.conclusions]

    def _termwise(self, rule: steps.Termwise) -> list[Relation]:
        relations = [r for r in self._consequences([rule.source]) if r.op != "!="]
        for axis in rule.axes:
            relations = [Relation(*_over(r.lhs, r.op, r.rhs, axis)) for r in relations]
        return relations

    def _one_term(self, rule: steps.OneTerm) -> list[Relation]:
        (nonnegative,) = self._evident(ge(rule.body, 0))
        return [le(nonnegative.lhs, unfold(Aggregate(nonnegative.lhs, _index(rule.axis))))]

    def _telescope(self, rule: steps.Telescope) -> list[Relation]:
        t, partial = _index(rule.axis), unfold(as_expression(rule.partial))
        for condition in domain([partial]):
            self.require(condition)
            self.require(condition.map(lambda part: at_point(part, {t: sp.S.Zero})))
        before, first, last = (at_point(partial, {t: at}) for at in (t - 1, sp.S.Zero, t.size))
        self._require_each(domain([first]))
        return [eq(Aggregate(partial - before, t), last - first)]

    def _taylor(self, rule: steps.Taylor) -> list[Relation]:
        u, f = rule.variable, unfold(as_expression(rule.f))
        start, end, lo, hi = (
            unfold(as_expression(x)) for x in (rule.start, rule.end, *rule.within)
        )
        fresh = not any(part.has(u) for part in (*self._in_use(), start, end, lo, hi))
        rough = f.atoms(Cased, Aggregate, Family, table, sp.floor, sp.ceiling)
        if not (type(u) is Variable and u.sort == "real" and fresh and rule.order in (1, 2)):
            raise Malformed("a derivative needs a fresh real variable, and order 1 or 2")
        if any(node.has(u) for node in rough):
            raise Malformed(f"{f} is not smooth in {u}")
        # Sources could sum over the axis, with the variable held still while its range moves.
        if rule.sources and free_axes(lo) | free_axes(hi):
            raise Malformed("a derivative with sources needs an interval that varies on no axis")
        self.require_defined([start, end, lo, hi])
        for bound in (*between(lo, start, hi), *between(lo, end, hi)):
            self.require(bound)
        if rule.order == 1:
            self.require(le(start, end))
        inside = replace(
            self, known=[*self.known, *between(lo, u, hi)], checked=[*self.checked], instances={}
        )
        for condition in domain([f]):
            smooth = condition.op == ">=" and condition.lhs.has(u)
            inside.require(gt(condition.lhs, 0) if smooth else condition)
        frozen = {node: sp.Dummy() for node in rough}
        thawed = {dummy: node for node, dummy in frozen.items()}
        slopes = [f.xreplace(frozen).diff(u, n).xreplace(thawed) for n in range(rule.order + 1)]
        inside._require_each(domain(slopes[1:]))
        inside.require(ge(slopes[-1], 0), inside._consequences(rule.sources))
        tangent = sum(
            at_point(slopes[n], {u: start}) * (end - start) ** n for n in range(rule.order)
        )
        return [ge(at_point(f, {u: end}), tangent)]


def _over(lhs: sp.Expr, op: str, rhs: sp.Expr, axis: Axis) -> tuple[sp.Expr, str, sp.Expr]:
    return unfold(Aggregate(lhs, axis)), op, unfold(Aggregate(rhs, axis))


def _index(axis: Axis) -> Axis:
    if type(axis) is not Axis or axis.size is None:
        raise Malformed(f"{axis} is not an index")
    return axis

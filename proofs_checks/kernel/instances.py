"""When a substitution into a statement is legal, and what a finite example makes of it."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import sympy as sp

from proofs_checks.kernel.domains import domain
from proofs_checks.kernel.evident import is_whole
from proofs_checks.kernel.failures import Malformed
from proofs_checks.kernel.rewriting import at_point, free_axes, substitute, unfold
from proofs_checks.kernel.statements import (
    Assignment,
    Premise,
    Relation,
    Statement,
    as_expression,
    eq,
    gt,
)
from proofs_checks.kernel.terms import Aggregate, Axis, Family, Variable

MAX_POINTS = 100_000


def axes_in(expressions: Iterable[sp.Expr]) -> set[Axis]:
    return set().union(*(unfold(expression).atoms(Axis) for expression in expressions))


def checked_values(statement: Statement, given: Assignment, finite: bool = False) -> dict:
    """The substitution, unfolded, with sizes following their axes. Malformed if it is illegal.

    A value may vary on axes that the statement does not mention: the statement then applies at
    each of their points. It may vary on the statement's own axes only as the family it replaces.
    """
    values = {key: unfold(as_expression(value)) for key, value in given.items()}
    axes = axes_in(statement.expressions())
    renamed = {axis: values.get(axis, axis) for axis in axes}
    for axis, new in renamed.items():
        if type(new) is not Axis or (axis.size is None) != (new.size is None):
            raise Malformed(f"{axis} can be replaced only by an axis of its own kind")
        size = values.setdefault(axis.size, new.size) if axis.size is not None else None
        if size != new.size and not (finite and size is not None and size.is_Integer):
            raise Malformed(f"the size of {axis} must follow it")
    if len(set(renamed.values())) < len(renamed):
        raise Malformed("two axes cannot become one")
    for key, value in values.items():
        usable = key.atoms(Axis) if finite else axes
        if isinstance(key, Family) and len(set(key.args) & usable) == len(key.args):
            allowed = {renamed.get(axis, axis) for axis in key.args}
        elif type(key) is Variable or key in axes:
            allowed = {value} if key in axes else set()
        else:
            raise Malformed(f"{key} is not a variable, axis or applied family of the statement")
        if (free_axes(value) & set(renamed.values())) - allowed:
            raise Malformed(f"the value of {key} varies on an axis that {key} does not")
        if type(key) is Variable and key.sort == "count" and not is_whole(value):
            raise Malformed(f"{key} must be a whole number")
    if len({key.func for key in values if key.args}) < sum(1 for key in values if key.args):
        raise Malformed("a family is given two values")
    return values


def kind_conditions(values: Assignment) -> Iterator[Relation]:
    return (gt(v, 0) for key, v in values.items() if type(key) is Variable and key.sort != "real")


def shifted_conditions(statement: Statement, values: Assignment) -> Iterator[Relation]:
    """A family's value must be defined wherever the statement reads it, as at t − 1 or 0."""
    applied = set().union(*(unfold(part).atoms(Family) for part in statement.expressions()))
    for node, key in itertools.product(sorted(applied, key=sp.count_ops), values):
        if node.func == key.func and node != key:
            names = [values.get(axis, axis) for axis in key.args]
            point = dict(zip(names, (substitute(a, values) for a in node.args), strict=True))
            for condition in domain([values[key]]):
                yield Relation(at_point(condition.lhs, point), condition.op, 0)
            # A power that is whole on the axis may not be so off it.
            yield from domain([at_point(values[key], point)])


def check_roles(premise: Premise, values: Assignment) -> None:
    """Words such as "independent" speak of the theorem's own axes, which the page does not name.

    So the premise keeps each of its indices, takes no outcome beside its own, and no part of it
    trades one axis for another. It may take further indices, and then holds at each of their
    points.
    """
    before = [free_axes(unfold(part)) for part in premise.parts]
    after = [free_axes(substitute(unfold(part), values)) for part in premise.parts]
    own, used = set().union(*before), set().union(*after)
    own_outcomes, new_outcomes = ({a for a in axes if a.size is None} for axes in (own, used - own))
    if any(values.get(axis, axis) != axis for axis in own):
        raise Malformed(f"the axes of a hypothesis in words cannot be replaced: {premise}")
    if own_outcomes and new_outcomes:
        raise Malformed(f"a hypothesis in words cannot take on further outcomes: {premise}")
    traded = (old - new for old, new in zip(before, after, strict=True) if new - old)
    for axis in sorted((own - own_outcomes - used).union(*traded), key=str):
        raise Malformed(f"the families must run over the theorem's own axis {axis}: {premise}")


@dataclass(frozen=True)
class Valuation:
    """Values for some of a statement's symbols. Axes that become finite are written out."""

    values: Assignment
    laws: dict[Axis, tuple[sp.Expr, ...]]

    @staticmethod
    def of(statement: Statement, given: Assignment) -> "Valuation":
        laws = {k: tuple(map(as_expression, v)) for k, v in given.items() if isinstance(k, Axis)}
        if any(axis.size is not None for axis in laws):
            raise Malformed("an index takes no law; give its size instead")
        if any(free_axes(unfold(weight)) for law in laws.values() for weight in law):
            raise Malformed("a probability cannot vary on an axis")
        values = {key: value for key, value in given.items() if key not in laws}
        return Valuation(checked_values(statement, values, finite=True), laws)

    def weights(self, axis: Axis) -> tuple[sp.Expr, ...] | None:
        size = self.values.get(axis.size, axis.size)
        if size is not None and size.is_Integer and size <= MAX_POINTS:
            return (sp.S.One,) * int(size)
        if size != axis.size:
            raise Malformed(f"the size of {axis} must be a small number, or be left alone")
        return self.laws.get(axis)

    def conditions(self, statement: Statement) -> Iterator[Relation]:
        """All that makes this an instance of the statement's relations, in order."""
        for law in self.laws.values():
            yield from (*domain(law), *(gt(weight, 0) for weight in law), eq(sum(law), 1))
        shifted = shifted_conditions(statement, self.values)
        for condition in (*domain(self.values.values()), *shifted):
            yield from self.cases(condition, substituted=True)
        yield from kind_conditions(self.values)
        for hypothesis in statement.hypotheses:
            if isinstance(hypothesis, Relation):
                for condition in (*domain(hypothesis.parts), hypothesis):
                    yield from self.cases(condition)

    def cases(self, relation: Relation, substituted: bool = False) -> Iterator[Relation]:
        """The relation at each point of its free finite axes."""
        relation = relation if substituted else relation.map(self.substituted)
        free = sorted(free_axes(relation.lhs) | free_axes(relation.rhs), key=str)
        points = {a: range(1, len(w) + 1) for a in free if (w := self.weights(a)) is not None}
        for positions in itertools.product(*points.values()):
            point = dict(zip(points, map(sp.Integer, positions), strict=True))
            lhs, rhs = (self.written_out(at_point(part, point)) for part in relation.parts)
            yield Relation(lhs, relation.op, rhs)

    def substituted(self, expression: sp.Expr) -> sp.Expr:
        return substitute(unfold(expression), self.values)

    def written_out(self, node: sp.Expr) -> sp.Expr:
        if not node.has(Aggregate):
            return node
        weights = self.weights(node.axis) if isinstance(node, Aggregate) else None
        if weights is None:
            return as_expression(node.func(*map(self.written_out, node.args)))
        terms = (at_point(node.body, {node.axis: sp.Integer(n + 1)}) for n in range(len(weights)))
        return sp.Add(*(w * self.written_out(term) for w, term in zip(weights, terms, strict=True)))

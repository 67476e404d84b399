"""A statement, its ranges and its assumptions, as goals for the kernel."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import lark
import sympy as sp

from proofs_checks.kernel.goals import Condition, Goal
from proofs_checks.prover import syntax
from proofs_checks.prover.formulas import Builder, Guard
from proofs_checks.prover.questions import Question
from proofs_checks.prover.ranges import Range, read_ends
from theory.errors import require

MAX_VARIABLES, MAX_ASSUMPTIONS = 6, 12
READING_SECONDS = 3


@dataclass(frozen=True)
class Inequality:
    """Each link of a chain is a goal. Each guard comes with the region on which it must hold."""

    region: Goal
    goals: tuple[Goal, ...]
    guards: tuple[tuple[Guard, Goal], ...]
    statement: lark.Tree
    ranges: tuple[Range, ...]
    assumptions: tuple[str, ...]
    # Those of the ranges and then the assumptions, put in the `order` in which they are taken.
    conditions: tuple[lark.Tree, ...]
    order: tuple[int, ...]
    # For each guard, the position of the condition that it is for; past the last, the statement.
    owners: tuple[int, ...]

    def question(self) -> Question:
        return Question(**self.as_data())

    def as_data(self) -> dict[str, Any]:
        """In plain text that reads back as the same problem."""
        return {
            "statement": syntax.written(self.statement),
            "domain": {each.name: each.stored() for each in self.ranges},
            "integer": [x.name for x in self.region.box if x in self.region.whole],
            "assume": list(self.assumptions),
        }


def _links(tree: lark.Tree, builder: Builder) -> Iterator[Condition]:
    sides = [builder.build(side) for side in tree.children[::2]]
    for left, sign, right in zip(sides, tree.children[1::2], sides[1:], strict=False):
        g = -(left - right) if "<" in str(sign) else left - right
        if sign == "=":
            yield from (Condition(g), Condition(-g))
        else:
            yield Condition(g**2 if sign == "!=" else g, sign in ("<", ">", "!="))


def _box(ranges: Sequence[Range], integer: Sequence[str]) -> Goal:
    require(len(ranges) <= MAX_VARIABLES, f"at most {MAX_VARIABLES} variables are supported")
    for name in integer:
        require(name in [r.name for r in ranges], f"{name} has no range: give it with --for")
    box = {}
    for each in ranges:
        usable = re.fullmatch(syntax.NAME, each.name) and each.name not in syntax.RESERVED
        require(bool(usable), f"{each.name!r} cannot name a variable")
        lo, hi = each.hull
        if each.name in integer:
            lo = sp.floor(lo) + 1 if each.is_open[0] else sp.ceiling(lo)
            hi = sp.ceiling(hi) - 1 if each.is_open[1] else sp.floor(hi)
            require(bool(lo <= hi), f"the range of {each.name} holds no whole number")
        box[sp.Symbol(each.name)] = lo, hi
    return Goal(sp.S.Zero, box, whole=frozenset(x for x in box if x.name in integer))


def read_problem(
    question: Question, order: Sequence[int] | None = None, stored: bool = False
) -> Inequality:
    """The terms of each condition must be defined wherever those before it in the `order` hold."""
    statement, domain, integer, assume, latex = question
    integer, assume = ([texts] if isinstance(texts, str) else texts for texts in (integer, assume))
    require(len(assume) <= MAX_ASSUMPTIONS, f"at most {MAX_ASSUMPTIONS} assumptions are supported")
    ranges = tuple(read_ends(name, ends) for name, ends in domain.items())
    region = _box(ranges, integer)
    fixed = {x: lo for x, (lo, hi) in region.box.items() if lo == hi}
    builder = Builder(region)
    guards: dict[Guard, tuple[Goal, int]] = {}

    def parse(text: str, latex: bool = False) -> lark.Tree:
        if latex:
            from proofs_checks.prover.from_latex import plain_text

            text = plain_text(text, list(domain))
        tree = syntax.parse(text, list(domain), stored)
        require(len(tree.children) > 1, "the statement ends too soon; write LHS <= RHS")
        return tree

    def links(tree: lark.Tree, position: int) -> list[Condition]:
        """Its guards must hold under the conditions that came before it."""
        found = [Condition(g.xreplace(fixed), strict) for g, strict in _links(tree, builder)]
        for guard in builder.guards:
            there = replace(guard, expression=guard.expression.xreplace(fixed))
            guards.setdefault(there, (_with_index(region, guard), position))
        return found

    assumed = [parse(text, latex) for text in assume]
    # Plain ends come first, so that a formula for another end may rely on them.
    ends = sorted((text for r in ranges for text in r.conditions()), key=_has_formula)
    conditions = (*map(parse, ends), *assumed)
    order = range(len(conditions)) if order is None else order
    if sorted(order) != list(range(len(conditions))):
        raise ValueError("the order does not list each condition once")
    conditions = tuple(conditions[n] for n in order)
    for position, condition in enumerate(conditions):
        region = region.assuming(links(condition, position))
    tree = parse(statement, latex)
    signs = set(tree.children[1::2])
    require(not signs & {"=", "!="}, "cannot read = in the statement; prove <= and then >=")
    goals = tuple(region.about(*link) for link in links(tree, len(conditions)))
    texts = tuple(map(syntax.written, assumed))
    placed = tuple((guard, where) for guard, (where, _) in guards.items())
    owners = tuple(owner for _, owner in guards.values())
    return Inequality(region, goals, placed, tree, ranges, texts, conditions, tuple(order), owners)


def _with_index(region: Goal, guard: Guard) -> Goal:
    if guard.terms is None:
        return region
    index, first, last = guard.terms
    wider = replace(region, box={**region.box, index: (first, sp.oo)}, whole=region.whole | {index})
    return wider.assuming([Condition(last - index)])


def _has_formula(condition: str) -> bool:
    return not re.search(r"[<>]=? -?[0-9/]+$", condition)

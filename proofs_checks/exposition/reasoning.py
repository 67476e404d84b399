"""A checked certificate, told as a person would tell it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import sympy as sp

from proofs_checks.exposition.blocks import Formula, Line, Math, Reasoning, joined
from proofs_checks.kernel import certificates, discrete
from proofs_checks.kernel.algebra import factored
from proofs_checks.kernel.certificates import Application
from proofs_checks.kernel.derivatives import derivative, derivative_at
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.goals import Goal, formula_from
from proofs_checks.kernel.regions import defined
from proofs_checks.kernel.statements import Relation

Paragraphs = Iterator[tuple[int, Line]]
_ORDINALS = ("", "", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ")
_ALGEBRA = (
    "by algebra",
    "by algebra, since exp lies above its tangents and ln below",
    "by algebra, once the logarithms are taken apart",
)
MAX_SHOWN_OPERATIONS = 120


def reasoning(proof: Application, names: Mapping[sp.Symbol, sp.Expr], subject: str) -> Reasoning:
    """`names` says what each variable stands for, and `subject` what to call the formula."""
    teller = _Teller(proof, names)
    opening: Line = [f"{subject.capitalize()} is ", teller.math(proof.goal.f), ". "]
    (depth, first), *rest = teller.told()
    return Reasoning([(depth, [*opening, *first]), *rest])


def is_routine(step: Application) -> bool:
    return _Teller(step).reason() is not None


def _boxes(step: Application) -> list[Application] | None:
    """The leaves, if the proof only cuts a box and bounds the formula on each part."""
    leaves, pending = [], [step]
    while pending:
        name = (part := pending.pop()).rule[0]
        if name not in ("split", "interval", "series", "forget", "keep"):
            return None
        leaves += [part] * (not part.parts)
        pending += part.parts
    return leaves


def _ordinal(order: int) -> str:
    return _ORDINALS[order] if order < len(_ORDINALS) else f"order-{order} "


def _sign(strict: bool, side: int = 1) -> str:
    return ("positive", "negative")[side < 0] if strict else ("at least 0", "at most 0")[side < 0]


@dataclass(frozen=True)
class _Teller:
    step: Application
    names: Mapping[sp.Symbol, sp.Expr] = field(default_factory=dict)
    depth: int = 0

    @property
    def goal(self) -> Goal:
        return self.step.goal

    def shown(self, e: Any) -> sp.Expr:
        return sp.S(e).xreplace(self.names)

    def math(self, e: Any) -> Math | str:
        is_long = sp.count_ops(e) > MAX_SHOWN_OPERATIONS
        return "a formula too long to print" if is_long else Math(self.shown(e))

    def relation(self, a: Any, op: str, b: Any) -> Formula | str:
        if sp.count_ops(a) > MAX_SHOWN_OPERATIONS:
            return f"a formula too long to print is {_sign(op == '>')}"
        return Formula(Relation(self.shown(a), op, self.shown(b)))

    def part(self, index: int, deeper: int = 0) -> "_Teller":
        return replace(self, step=self.step.parts[index], depth=self.depth + deeper)

    def reason(self) -> Line | None:
        """A clause, where one is enough."""
        step = self.step
        while step.rule[0] in ("forget", "keep"):
            step = step.parts[0]
        if step.rule[0] == "exact":
            return ["by evaluation" if step.goal.f.is_number else "because it vanishes identically"]
        if step.rule[0] == "arithmetic":
            return self._as_a_product() or [_ALGEBRA[min(int(step.rule[1]), 2)]]
        if (leaves := _boxes(step)) is None:
            return None
        if step.goal.f.is_number:
            return ["by evaluation"]
        if [leaf.rule[0] for leaf in leaves] == ["interval"]:
            return ["by the ranges of its terms"]
        ranges = [
            [self.math(x), " from ", self.math(a), " to ", self.math(b)]
            for x, (a, b) in step.goal.box.items()
        ]
        boxes = "one box" if len(leaves) == 1 else f"{len(leaves):,} boxes"
        return [f"by interval arithmetic on {boxes}, with ", *joined(ranges, " and ")]

    def _as_a_product(self) -> Line | None:
        with suppress(Rejected):
            number, factors = factored(self.goal.f)
            whole = sp.Mul(number, *(base**n for base, n in factors))
            if (
                not whole.is_Add
                and sp.count_ops(whole) <= 2 * sp.count_ops(self.goal.f)
                and whole != self.goal.f
            ):
                return ["because it equals ", self.math(whole)]
        return None

    def told(self) -> Paragraphs:
        if self.goal.f.is_Rational and self.goal.f >= int(self.goal.strict):
            yield self.depth, []
        elif (reason := self.reason()) is not None:
            yield self.depth, [f"It is {_sign(self.goal.strict)} ", *reason, "."]
        else:
            yield from _RULES[self.step.rule[0]](self, *self.step.rule[1:])

    def after(self, *opening: Any) -> Paragraphs:
        """The proof, run on from these words."""
        (depth, first), *rest = self.told()
        yield from [(depth, [*opening, *first]), *rest]

    def then(self, *words: Any, sides: Sequence[int] | None = None) -> Paragraphs:
        """The words, the side conditions that are not routine, and the proof of the last part."""
        last = self.part(-1)
        sides = range(len(self.step.parts) - 1) if sides is None else sides
        asides = [line for index in sides for line in self.aside(index)]
        if asides:
            yield from [(self.depth, words), *asides]
        yield from last.after(
            *words * (not asides),
            " " * (not asides),
            f"It is enough that the following is {_sign(last.goal.strict)}: ",
            last.math(last.goal.f),
            ". ",
        )

    def aside(self, index: int) -> Paragraphs:
        part = self.part(index, deeper=1)
        leaves = _boxes(part.step)
        is_plain = leaves is not None and [leaf.rule[0] for leaf in leaves] == ["interval"]
        is_given = any(g == part.goal.f for g, _ in part.goal.given)
        if not (is_plain or is_given or part.goal.f.is_number or part.step.rule[0] == "exact"):
            yield from part.after("This uses the sign of ", part.math(part.goal.f), ". ")

    def cases(self, *cases: tuple[Line, int], first: int = 0) -> Paragraphs:
        yield (
            self.depth,
            [f"There are {('two', 'three')[len(cases) - 2]} cases."]
            if len(cases) > 1
            else ["Only one case can arise."],
        )
        yield from (line for index in range(first) for line in self.aside(index))
        for words, index in cases:
            part = self.part(index, deeper=1)
            changed: Line = [", it equals ", part.math(part.goal.f)] * (part.goal.f != self.goal.f)
            yield from part.after("If " if changed else "Let ", *words, *changed, ". ")


def _unchanged(teller: _Teller, *_: Any) -> Paragraphs:
    return teller.part(0).told()


def _split(teller: _Teller, name: str, where: str) -> Paragraphs:
    x, cut = teller.goal.variable(name), sp.Rational(where)
    return teller.cases(([teller.relation(x, "<=", cut)], 0), ([teller.relation(x, ">=", cut)], 1))


def _cases(teller: _Teller, tree: Any) -> Paragraphs:
    g, first = formula_from(tree, teller.goal), len(teller.step.parts) - 2
    options = (([teller.relation(g, op, 0)], first + n) for n, op in enumerate((">", "<=")))
    return teller.cases(*options, first=first)


def _around(teller: _Teller, name: str, tree: Any) -> Paragraphs:
    x, c = teller.goal.variable(name), formula_from(tree, teller.goal)
    first, options = len(defined(teller.goal, c)), []
    for index, part in list(enumerate(teller.step.parts))[first:]:
        below = x in part.goal.box and (
            part.goal.box[x][1] <= c if c.is_Rational else index + 1 < len(teller.step.parts)
        )
        op = "=" if x not in part.goal.box else "<" if below else ">"
        options.append(([teller.relation(x, op, c)], index))
    return teller.cases(*options, first=first)


def _kink(teller: _Teller, index: int, side: int) -> Paragraphs:
    node = certificates.kinks(teller.goal.f)[index]
    _, above, below = node.cases()
    if side:
        return teller.then("Here ", teller.relation(node, "=", above if side > 0 else below), ".")
    return teller.cases(
        *(([teller.relation(node, "=", v)], n) for n, v in enumerate((above, below)))
    )


def _factor(teller: _Teller, signs: Sequence[int]) -> Paragraphs:
    number, factors = factored(teller.goal.f)
    whole = sp.Mul(number, *(base**n for base, n in factors))
    yield (
        teller.depth,
        [
            "It factors as ",
            teller.math(whole),
            ", and the factors have signs that make this ",
            f"{_sign(teller.goal.strict)}.",
        ],
    )
    yield from (
        line for index in range(len(signs) - signs.count(0)) for line in teller.aside(index)
    )


def _expansion(teller: _Teller, x: sp.Symbol, centre: sp.Expr, order: int, side: int) -> Paragraphs:
    goal = teller.goal
    values = [_plainer(derivative_at(goal.f, x, j, centre)) for j in range(order)]
    zeros = next((j for j, value in enumerate(values) if value != 0), order)
    words: list[Any] = ["At ", teller.relation(x, "=", centre), " it "]
    further = ("", ", as does its derivative", f", as do its first {zeros - 1} derivatives")
    words += [f"vanishes{further[min(zeros, 3) - 1]}"] if zeros else ["is ", teller.math(values[0])]
    for j in range(max(zeros, 1), order):
        words += [f", its {_ordinal(j)}derivative is ", teller.math(values[j])]
    variable: Line = [" in ", teller.math(x)] * (len(goal.f.free_symbols) > 1)
    words += [
        f". Its {_ordinal(order)}derivative",
        *variable,
        " is ",
        teller.math(derivative(goal.f, x, order)),
    ]
    last, facing = teller.part(-1), side**order if side else 1
    sign = _sign(last.goal.strict, facing) if side or order % 2 == 0 else "0"
    where: Line = [" for ", teller.relation(x, ">" if side > 0 else "<", centre)] * abs(side)
    ending = "So it grows away from that point" if order == 1 else "Taylor's theorem does the rest"
    asides = [line for n in range(len(teller.step.parts) - 1) for line in teller.aside(n)]
    if (reason := last.reason()) is not None:
        lead = f": its negative is {_sign(last.goal.strict)} " if facing < 0 else " "
        yield teller.depth, [*words, f", which is {sign}", *where, lead, *reason, f". {ending}."]
        yield from asides
        return
    yield teller.depth, [*words, f", which is {sign}", *where, f" as is shown next. {ending}."]
    yield from asides
    turned = "the negative of that derivative" if facing < 0 else "that derivative"
    yield from replace(last, depth=teller.depth + 1).after(f"Consider {turned}. ")


def _plainer(value: sp.Expr) -> sp.Expr:
    with suppress(Rejected):
        return sp.S.Zero if factored(value)[0] == 0 else value
    return value


def _segment(
    teller: _Teller, name: str, tree: Any, side: int, _: Any, order: int, __: int
) -> Paragraphs:
    return _expansion(
        teller, teller.goal.variable(name), formula_from(tree, teller.goal), order, side
    )


def _taylor(teller: _Teller, name: str, tree: Any, order: int, side: int, _: Any) -> Paragraphs:
    return _expansion(
        teller, teller.goal.variable(name), formula_from(tree, teller.goal), order, side
    )


def _limit(teller: _Teller, name: str, tree: Any, side: int, _: Any) -> Paragraphs:
    x = teller.goal.variable(name)
    end = -side * sp.oo if tree is None else formula_from(tree, teller.goal)
    limit, slope = teller.step.parts[-2].goal.f, derivative(teller.goal.f, x, 1)
    return teller.then(
        *("As ", teller.math(x), " tends to ", teller.math(end), ", it tends to "),
        *(teller.math(limit), ". It falls towards that limit if its derivative, "),
        *(teller.math(slope), f", is {_sign(teller.goal.strict, side)}."),
    )


def _substitute(teller: _Teller, name: str, new: Any, *_: Any) -> Paragraphs:
    x = teller.goal.variable(name)
    u = sp.Symbol(
        next(
            f"u_{n}"
            for n in range(1, 99)
            if not any(str(v) == f"u_{n}" for v in (*teller.names.values(), *teller.goal.box))
        )
    )
    words = "Put ", Formula(Relation(u, "=", teller.shown(formula_from(new, teller.goal)))), "."
    return replace(teller, names={**teller.names, x: u}).then(*words, sides=())


def _rewrite(teller: _Teller, factor: Any, _: Any) -> Paragraphs:
    m = formula_from(factor, teller.goal)
    words = ["Simplify."] if m == 1 else ["Divide by ", teller.math(m), ", which is positive."]
    return teller.then(*words)


def _logarithms(teller: _Teller, *_: Any) -> Paragraphs:
    a, b = (teller.math(part.goal.f) for part in teller.step.parts[-3:-1])
    return teller.then("Both ", a, " and ", b, " are positive, so compare their logarithms.")


def _combine(teller: _Teller, index: int, factor: Any) -> Paragraphs:
    m, g = formula_from(factor, teller.goal), teller.goal.given[index].g
    return teller.then(
        "Subtract ",
        teller.math(m),
        " times ",
        teller.math(g),
        ", which by a condition is at least 0.",
    )


def _weaken(teller: _Teller, index: int, tree: Any) -> Paragraphs:
    (g, strict), h = teller.goal.given[index], formula_from(tree, teller.goal)
    op = ">" if strict else ">="
    return teller.then(
        "The condition ", teller.relation(g, op, 0), " gives ", teller.relation(h, op, 0), "."
    )


def _round(teller: _Teller, index: int) -> Paragraphs:
    node, k = discrete.roundings(teller.goal)[index], discrete.new_whole(teller.goal)
    return teller.then(
        "Let ",
        teller.relation(k, "=", node),
        ", a whole number within 1 of ",
        teller.math(node.args[0]),
        ".",
    )


def _whole(teller: _Teller, index: int | None) -> Paragraphs:
    if index is None:
        return teller.then("It is a whole number.")
    return teller.then(
        "Since ",
        teller.math(teller.goal.given[index].g),
        " is whole and positive, it is at least 1.",
    )


def _induction(teller: _Teller, name: str, factor: Any, margin: Any) -> Paragraphs:
    n = teller.goal.variable(name)
    m, slack = (formula_from(tree, teller.goal) for tree in (factor, margin))
    first, value = teller.goal.box[n][0], teller.step.parts[-2].goal.f
    return teller.then(
        *("Use induction on ", teller.math(n)),
        *(", with ", teller.math(slack), " taken off") * (slack != 0),
        *(". At ", teller.relation(n, "=", first), " the value is ", teller.math(value)),
        *(". From the value at ", teller.math(n + 1), " subtract "),
        *(teller.math(m), " times ") * (m != 1),
        *("that at ", teller.math(n), "."),
    )


def _saying(words: str) -> Callable[..., Paragraphs]:
    return lambda teller, *_: teller.then(words)


_RULES: dict[str, Callable[..., Paragraphs]] = {
    "forget": _unchanged, "keep": _unchanged, "split": _split, "cases": _cases, "around": _around,
    "kink": _kink, "factor": _factor, "segment": _segment, "taylor": _taylor, "limit": _limit,
    "substitute": _substitute, "rewrite": _rewrite, "logarithm": _logarithms,
    "logarithms": _logarithms, "combine": _combine, "weaken": _weaken, "round": _round,
    "whole": _whole, "induction": _induction,
    "square": _saying("One term holds a square root, so compare its square with that of the rest."),
    "exponential": _saying("Move the logarithm to one side, and take exponentials."),
    "quadratic": _saying("It is a quadratic, and neither outer coefficient is negative."),
}  # fmt: skip

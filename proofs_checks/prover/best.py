"""The best constant of an inequality, between a proof and a counterexample."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, Context, Decimal
from typing import Any

import sympy as sp

from proofs_checks.kernel.algebra import factored, sign_of
from proofs_checks.kernel.failures import Rejected
from proofs_checks.kernel.piecewise import Cased
from proofs_checks.prover import sampling
from proofs_checks.prover.answers import after_reading, answer_to, budget_of
from proofs_checks.prover.counterexamples import landmarks, plainest, refutes
from proofs_checks.prover.definedness import shown
from proofs_checks.prover.emptiness import has_a_point
from proofs_checks.prover.points import Point, simplest
from proofs_checks.prover.problems import Inequality, read_problem
from proofs_checks.prover.questions import Question, RangeLike
from proofs_checks.prover.search import Budget, OutOfBudget
from proofs_checks.prover.sharpness import Approach, exact_bounds, fails_below
from proofs_checks.prover.thresholds import GoalFamily
from theory.errors import InputError, require

DIGITS, ROUNDS, CELLS = (10, 7), 3, 10**6
GENEROUS = sp.Integer(10) ** 9
UNKNOWN = {"verdict": "unknown"} | dict.fromkeys(
    ("low", "high", "holds_at", "fails_at", "closed_form", "witness", "reason", "certificate")
)


def findings(question: Question, constant: str, seconds: float) -> Iterator[dict[str, Any]]:
    with budget_of(CELLS, seconds) as budget, contextlib.suppress(OutOfBudget):
        problem = _read(question, constant)
        yield UNKNOWN | {"constant": constant, "understood": problem.as_data()}
        after_reading(budget)
        has_a_point(problem, budget)
        yield from _Search(problem, _family(problem, constant), budget).findings()


def _read(question: Question, constant: str) -> Inequality:
    """A constant with no range is real, or positive if a term could be undefined for its sake."""

    def ranging_over(ends: RangeLike) -> Inequality:
        return read_problem(question._replace(domain={**question.domain, constant: ends}))

    problem = ranging_over(question.domain.get(constant, "-inf:inf"))
    guarded = {x.name for guard, _ in problem.guards for x in guard.expression.free_symbols}
    return ranging_over("(0,inf)") if constant in guarded - set(question.domain) else problem


def _family(problem: Inequality, name: str) -> GoalFamily:
    constant = problem.region.variable(name)
    goals = [goal for goal in problem.goals if goal.f.has(constant)]
    require(bool(goals), f"the statement does not depend on {name}")
    require(len(goals) == 1, f"{name} stands in more than one link of the chain; ask of each")
    require(constant not in problem.region.whole, f"{name} must be real, not whole")
    tied = any(g.has(constant) and g.free_symbols != {constant} for g, _ in problem.region.given)
    require(not tied, f"a condition ties {name} to a variable")
    (goal,), step = goals, sp.Rational(1, 1000)
    direction = sampling.sign_on(goal, goal.f.xreplace({constant: constant + step}) - goal.f)
    if not direction:
        raise InputError(
            f"a larger {name} helps at some points and hurts at others, so that none is best; "
            "narrow the ranges, its own too"
        )
    return GoalFamily(goal, constant, direction)


def _brackets(value: sp.Rational, strict: bool) -> Iterator[tuple[Decimal, Decimal]]:
    """Neighbouring decimals around the value. A strict inequality may fail at the value itself."""
    for digits in DIGITS:
        smooth = Context(prec=digits + 10).divide(value.p, value.q)
        smooth = smooth if abs(smooth) > 1e-20 else Decimal(0)
        step = Decimal(1).scaleb((smooth.adjusted() + 1 if smooth else 0) - digits)
        high = smooth.quantize(step, ROUND_CEILING)
        yield high - step, high
        yield from [(high, high + step)] * (strict and high == smooth)


def _written(number: Decimal) -> str:
    return f"{number.normalize() + 0:f}"


def _branch(constant: Cased) -> sp.Expr:
    """The value of an abs, min or max of constants."""
    test, above, below = constant.cases()
    try:
        return above if sign_of(test) > 0 else below
    except Rejected:
        return constant


def _shortest(constant: sp.Expr, estimate: sp.Rational) -> sp.Expr:
    """A limit comes as it was expanded, and may be a long way to write 1."""
    reach, forms = max(abs(estimate), sp.S.One) / 10**12, [constant]
    with contextlib.suppress(Rejected):
        if sign_of(constant - (fraction := simplest(estimate - reach, estimate + reach))) == 0:
            return fraction
        number, factors = factored(constant)
        forms.append(sp.Mul(number, *(base**power for base, power in factors)))
    return min(forms, key=sp.count_ops)


@dataclass
class _Search:
    problem: Inequality
    family: GoalFamily
    budget: Budget
    hints: list[Point] = field(default_factory=list)

    def findings(self) -> Iterator[dict[str, Any]]:
        """Each adds to the answer, so that what is found stands if time runs out."""
        family = self.family
        for _ in range(ROUNDS):
            if (point := family.hardest(self.hints)) is None:
                return
            if (approach := self.hopeless(point)) is not None:
                reason = f"every {self.candidates()} fails {approach}"
                yield {"verdict": "none", "reason": reason.strip()}
                return
            asked, known = family.asked(point), len(self.hints)
            enclosures = (self.enclosure(point, *b) for b in _brackets(asked, family.goal.strict))
            if enclosure := next(filter(None, enclosures), None):
                yield enclosure
                if "low" in enclosure:
                    estimate, proved = family.direction * asked, enclosure["holds_at"]
                    yield {"closed_form": self.closed_form(point, estimate, proved)}
            if enclosure or len(self.hints) == known:
                return

    def candidates(self) -> str:
        """The constants that were considered: one outside its range may still do."""
        name = self.family.constant.name
        span = next(str(each) for each in self.problem.ranges if each.name == name)
        is_assumed = self.problem.assumptions and self.family.range.given
        limits = f" in {span}" * (span != "(-inf, inf)")
        return name + limits + " that the assumptions allow" * bool(is_assumed)

    def hopeless(self, hardest: Point) -> Approach | None:
        """A point at which every constant fails, or one towards which each does in the end."""
        family = self.family
        lo, hi = family.goal.box[family.constant]
        easiest = min(max(family.direction * GENEROUS, lo), hi)
        generous = family.at(easiest - (not family.allows(easiest)) * family.direction / GENEROUS)
        for point in (p for p in (*landmarks(family.region), hardest) if refutes(generous, p)):
            if fails_below(family, at := Approach(plainest(generous, point)), None, self.budget):
                return at
        endless = exact_bounds(family, hardest, family.direction * sp.oo, self.budget)
        return next((approach for _, approach in endless), None)

    def enclosure(self, point: Point, *bracket: Decimal) -> dict[str, Any] | None:
        fails, holds = (_written(self.family.direction * end) for end in bracket)
        if not all(self.family.allows(sp.Rational(end)) for end in (fails, holds)):
            return {"reason": f"it seems to be {holds}, which is not well inside its range"}
        if (witness := self.witness(point, sp.Rational(fails))) is None:
            return None
        answer = self.answer_at(holds)
        if found := answer["witness"]:
            self.hints.append({x: sp.Rational(found[x.name]) for x in self.family.region.box})
        low, high = sorted((fails, holds), key=Decimal)
        return answer["certificate"] and {
            "verdict": "enclosed", "low": low, "high": high, "holds_at": holds, "fails_at": fails,
            "witness": witness, "certificate": answer["certificate"],
        }  # fmt: skip

    def witness(self, point: Point, value: sp.Rational) -> dict[str, str] | None:
        """A point that refutes this value of the constant, and every harder one."""
        family, goal = self.family, self.family.at(value)
        if not refutes(goal, point):
            return None
        point = plainest(goal, point)
        if not fails_below(family, Approach(point), value, self.budget):
            return None
        witness = shown(point | {family.constant: value}, self.problem.region)
        return {x: at for x, at in witness.items() if x != family.constant.name}

    def answer_at(self, value: str) -> dict[str, Any]:
        data = self.problem.as_data()
        data["domain"][self.family.constant.name] = [value, value]
        problem = read_problem(Question(**data))
        return answer_to(problem, self.budget.part(CELLS, share=0.4))

    def closed_form(self, point: Point, estimate: sp.Rational, proved: str) -> str | None:
        """One at which the statement is proved, and short of which it provably fails."""
        for bound, _ in exact_bounds(self.family, point, estimate, self.budget):
            plain = _shortest(
                bound.replace(lambda node: isinstance(node, Cased), _branch), estimate
            )
            text = str(plain.xreplace({sp.E: sp.Symbol("exp(1)")})).replace("**", "^")
            if text == proved or self.answer_at(text)["verdict"] == "proved":
                return text
        return None
